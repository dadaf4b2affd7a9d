"""Which help pages this visitor may see, and which edition a request means."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import abort, current_app, request, url_for

from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.accounts.identity import current_language, current_user, translate
from turnery.site.help.wiki import Wiki
from turnery.site.services import services
from turnery.storage.table_lists import has_sat_at
from turnery.views.i18n.translations import LANGUAGES, translator

FAQ = "FAQ"  # in capitals, which no game's name has
_FAQ_FOLDER = Path(__file__).with_name("faq")
_MAX_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Page:
    """A game's page or, without a module, the FAQ."""

    name: str
    title: str
    module: GameModule | None = None

    def url(self, view: str = "reading.show", language: str | None = None, **query: Any) -> str:
        return url_for(f"help.{view}", name=self.name, language=language, **query)


def wiki() -> Wiki:
    return Wiki(services().database)


def visible_pages() -> dict[str, Page]:
    games = services().game_access.visible(current_user())
    return {page.name: page for page in map(_page_of, [*games, None])}


def find_page(name: str) -> Page:
    module = services().catalog.games.get(name)
    if module and (services().game_access.may_see(current_user(), name) or _is_player(name)):
        return _page_of(module)
    if name.upper() != FAQ:
        abort(404)
    return _page_of(None)


def _is_player(game: str) -> bool:
    """A game that turns alpha keeps its page for those who play it, and its Rules at old tables."""
    if (user := current_user()) is None:
        return False
    for_a_table = request.endpoint == "help.reading.show" and "fragment" in request.args
    with services().database.read() as conn:
        return has_sat_at(conn, user.id, game, only_unfinished=not for_a_table)


def _page_of(module: GameModule | None) -> Page:
    if module:
        title = translator(current_language(), module.folder).gettext(module.info.name)
        page = Page(module.name, title, module)
    else:
        page = Page(FAQ, translate(_("Frequently asked questions")))
    # Once for each load, or two workers on different releases would undo each other for ever.
    taken_in = current_app.extensions.setdefault("turnery.help", {})
    if page.name not in taken_in or taken_in[page.name] is not module:
        wiki().take_in(page.name, module.folder if module else _FAQ_FOLDER)
        taken_in[page.name] = module
    return page


def best_language(written: Collection[str]) -> str:
    """The reader's language if the page has it, else English, else whichever it has."""
    wishes = (current_language(), "en", *written)
    return next((code for code in wishes if code in written), current_language())


def requested_language(page: Page, among: Collection[str] = ()) -> str:
    """The edition that the address names, or else the best one for this reader."""
    language = request.args.get("language")
    if language is None:
        return best_language(among or wiki().store.written([page.name])[page.name])
    if language not in LANGUAGES:
        abort(404)
    return language


def number_in(values: Mapping[str, str], key: str, default: int | None = None) -> int:
    """A revision's number, from an address or a form."""
    if key not in values and default is not None:
        return default
    text = values.get(key, "")
    if not (text.isascii() and text.isdigit() and len(text) <= 10 and int(text) <= _MAX_NUMBER):
        abort(400)
    return int(text)
