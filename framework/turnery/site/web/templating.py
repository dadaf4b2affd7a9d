"""What every site template can use."""

import zlib

from flask import Flask

from turnery.modules import GameModule
from turnery.site.accounts.appearance import current_theme
from turnery.site.accounts.identity import current_language, current_user, is_banned, way_back
from turnery.site.accounts.names import LONGEST_NAME
from turnery.site.services import services
from turnery.site.table.seat_names import seat_names
from turnery.site.web import assets, times
from turnery.site.web.security import csrf_field, csrf_token, this_page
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
        is_banned=is_banned,
        manages_games=lambda: services().game_access.manages_games(current_user()),
        seat_names=lambda table: seat_names(table, current_language()),
        static_url=assets.static_url,
        static_version=assets.static_version,
        this_page=this_page,
        way_back=way_back,
    )
    environment.filters.update(
        ago=times.relative, date=times.date, datetime=times.date_and_time, hue=_hue
    )


def game_text(module: GameModule, text: str) -> str:
    """A text from the game's JSON files, in the request's language."""
    return text and translations.translator(current_language(), module.folder).gettext(text)


def _hue(name: str) -> int:
    return zlib.crc32(name.encode()) % 360
