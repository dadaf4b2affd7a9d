"""The front page and each game's page, where tables are found and made."""

import secrets
from collections.abc import Callable
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from turnery.config import LANGUAGE, SPEED
from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.accounts.identity import current_language, current_user, translate
from turnery.site.accounts.pages import user_or_new_guest
from turnery.site.invitations import invitees
from turnery.site.lobby.finding import find_game
from turnery.site.lobby.table_form import TableForm, usual_player_count
from turnery.site.lobby.table_labels import language_name, option_labels, player_counts
from turnery.site.services import services
from turnery.site.web import limits
from turnery.site.web.errors import status_of, tell
from turnery.storage.accounts import User
from turnery.tables import SPEEDS, Listing, Table
from turnery.tables.bots.levels import check_level
from turnery.tables.lobby import require_bots
from turnery.views.i18n.translations import translator

blueprint = Blueprint("lobby", __name__)
for _helper in (language_name, option_labels, player_counts, usual_player_count):
    blueprint.add_app_template_global(_helper)

LISTED_TABLES = 20
NO_CLOCK = 9
_LAST_PAGE = 1000


@blueprint.get("/")
def front() -> str:
    return render_template("lobby/front.html", **_tables(None))


@blueprint.get("/lobby/tables")
def table_lists() -> str:
    """The part of a lobby page that changes by itself."""
    user, only = current_user(), request.args.get("game")
    services().limits.check(limits.READ, user.id if user else request.remote_addr)
    return render_template("lobby/tables.html", **_tables(_visible(only) if only else None))


@blueprint.get("/games/<game>")
def game(game: str) -> str:
    module = _visible(game)
    return _game_page(module, TableForm.read(module, request.args))


@blueprint.get("/games/<game>/form")
def table_form(game: str) -> str:
    """The form's settings again, after a choice that may show, hide or forbid others."""
    module = _visible(game)
    form = TableForm.read(module, request.args)
    return render_template("lobby/settings.html", **_settings(module, form))


@blueprint.post("/games/<game>")
def create_table(game: str) -> ResponseReturnValue:
    module = services().game_access.require_playable(current_user(), game)
    form = TableForm.read(module, request.form)
    if not form.resolved.can_start:
        return _game_page(module, form), 400
    try:
        table = _create(user_or_new_guest(), module, form)
    except Refusal as refusal:
        return _game_page(module, form, translate(refusal, module.folder)), status_of(refusal)
    if table.is_full and table.status == "open":
        services().tables.lobby.start(table.id, table.host)
    return redirect(f"/tables/{table.id}", 303)


@blueprint.post("/games/<game>/bots")
def play_bots(game: str) -> ResponseReturnValue:
    """Straight into a game. A first-time visitor gets a name, which they can change later."""
    service = services().tables
    module = services().game_access.require_playable(current_user(), game)
    check_level(level := request.form.get("level"))
    form = TableForm.read(module, MultiDict({f"option-{SPEED}": str(NO_CLOCK)}))
    if form.players > 1:
        require_bots(module)
    if not form.resolved.can_start:
        return redirect(f"/games/{game}", 303)
    user = _user_or_nameless_guest()
    table = _create(user, module, form)
    while not table.is_full:
        table = service.lobby.add_bot(table.id, user.id, None, level)
    service.lobby.start(table.id, user.id)
    return redirect(f"/tables/{table.id}", 303)


@blueprint.post("/find")
def find() -> ResponseReturnValue:
    game, turn_based = request.form.get("game") or None, request.form.get("pace") == "turn_based"
    table = find_game(services(), _user_or_nameless_guest(), game, turn_based)
    if table.status == "open" and len(table.seats) == 1:
        tell(_("Nobody was waiting, so this table is yours. It starts as soon as it is full."))
    return redirect(f"/tables/{table.id}", 303)


@blueprint.app_template_test()
def solo_only(module: GameModule) -> bool:
    return module.info.players[-1] == 1


@blueprint.app_template_global()
def may_play(game: str) -> bool:
    return services().game_access.may_play(current_user(), game)


def _user_or_nameless_guest() -> User:
    return user_or_new_guest(translate(_("Guest {number}", number=1000 + secrets.randbelow(9000))))


def _visible(game: str) -> GameModule:
    return services().game_access.require_visible(current_user(), game)


def _create(user: User, module: GameModule, form: TableForm) -> Table:
    services().limits.check(limits.CREATE_TABLE, user.id)
    named = [invitees.named(services(), form.invite_name).id] if form.invite_name else []
    return services().tables.lobby.create(
        user.id,
        module.name,
        form.players,
        form.chosen,
        private=form.private,
        spectators=not form.closed,
        invite=invitees.counted(services(), user, list(dict.fromkeys(form.invite + named))),
        auto_start=form.auto_start,
        random_order=form.random_order,
    )


def _game_page(module: GameModule, form: TableForm, error: str | None = None) -> str:
    context = _tables(module) | _settings(module, form)
    return render_template("lobby/game.html", error=error, **context)


def _settings(module: GameModule, form: TableForm) -> dict[str, Any]:
    obstacle = form.resolved.explain(translator(current_language(), module.folder).gettext)
    return {
        "module": module,
        "form": form,
        "obstacle": obstacle,
        "speeds": SPEEDS,
        "candidates": _candidates(form),
        "SPEED": SPEED,
        "LANGUAGE": LANGUAGE,
    }


def _candidates(form: TableForm) -> list[User]:
    """Whom the form offers to invite: recent opponents, after anyone else who is chosen."""
    user = current_user()
    recent = invitees.opponents(services(), user) if user else []
    return [
        each for each in invitees.existing(services(), form.invite) if each not in recent
    ] + recent


def _tables(only: GameModule | None) -> dict[str, Any]:
    service, user = services().tables, current_user()
    statuses = services().game_access.statuses()
    shown = [only] if only else services().game_access.visible(user)
    playable = [module for module in shown if statuses[module.name] != "removed"]
    mine = service.lists.my_tables(user.id) if user else []
    mine = [table for table in mine if only is None or table.game == only.name]
    invited = service.lists.invited_to(user.id) if user else []
    invited = [table for table in invited if only is None or table.game == only.name]
    own = [table.id for table in mine + invited]
    senders = [each.sender for table in invited for each in table.invitations]
    return {
        "only": only,
        "modules": services().catalog.games,
        "playable": playable,
        "statuses": statuses,
        "mine": mine,
        "invited": invited,
        "senders": services().accounts.store.users(senders),
        "pages": {name: page for name in ("open", "running") if (page := _page(name)) > 1},
        "waiting": _listed("open", service.lists.open_tables, playable, own),
        "running": _listed("running", service.lists.running_tables, shown, own),
    }


def _page(name: str) -> int:
    return min(max(request.args.get(name, 1, type=int), 1), _LAST_PAGE)


def _listed(
    name: str, fetch: Callable[..., list[Listing]], modules: list[GameModule], own: list[str]
) -> dict[str, Any]:
    """The page of other people's tables that the query's `name` asks for."""
    page = _page(name)
    found = fetch(
        games=[module.name for module in modules],
        limit=LISTED_TABLES + 1,
        offset=(page - 1) * LISTED_TABLES,
        leave_out=own,
    )
    return {
        "name": name,
        "tables": found[:LISTED_TABLES],
        "page": page,
        "has_more": len(found) > LISTED_TABLES,
    }
