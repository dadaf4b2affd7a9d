"""What every site template can use."""

import time
import zlib
from datetime import UTC, datetime, timedelta

from babel.dates import format_date, format_timedelta
from flask import Flask

from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.accounts.appearance import current_theme
from turnery.site.accounts.identity import current_language, current_user, translate, way_back
from turnery.site.accounts.names import LONGEST_NAME
from turnery.site.services import services
from turnery.site.web import assets
from turnery.site.web.security import csrf_field, csrf_token
from turnery.tables.bots.levels import LEVELS
from turnery.views.i18n import translations


def install(app: Flask) -> None:
    environment = app.jinja_env
    environment.trim_blocks = environment.lstrip_blocks = True
    translations.install(environment, lambda: translations.translator(current_language()))
    environment.globals.update(
        LANGUAGES=translations.LANGUAGES,
        BOT_LEVELS=LEVELS,
        LONGEST_NAME=LONGEST_NAME,
        box_url=assets.box_url,
        csrf_field=csrf_field,
        csrf_token=csrf_token,
        current_language=current_language,
        current_theme=current_theme,
        current_user=current_user,
        game_asset_url=assets.game_asset_url,
        game_text=game_text,
        manages_games=lambda: services().game_access.manages_games(current_user()),
        static_url=assets.static_url,
        static_version=assets.static_version,
        way_back=way_back,
    )
    environment.filters.update(ago=_ago, date=_date, hue=_hue)


def game_text(module: GameModule, text: str) -> str:
    """A text from the game's JSON files, in the request's language."""
    return text and translations.translator(current_language(), module.folder).gettext(text)


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    if seconds < 60:
        return translate(_("just now"))
    delta = timedelta(seconds=-seconds)
    return format_timedelta(delta, threshold=1, add_direction=True, locale=current_language())


def _date(moment: float) -> str:
    return format_date(datetime.fromtimestamp(moment, UTC), locale=current_language())


def _hue(name: str) -> int:
    return zlib.crc32(name.encode()) % 360
