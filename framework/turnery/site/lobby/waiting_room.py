"""A table before its game: inviting, joining, choosing sides and starting. Also the rematch."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from turnery.config import ConfigError, Option, OptionValue, resolve_options
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.accounts.identity import current_language, current_user, require_user
from turnery.site.accounts.pages import user_or_new_guest
from turnery.site.services import services
from turnery.site.web import limits, payload
from turnery.site.web.errors import tell
from turnery.tables import Table
from turnery.tables.sides import sides_of
from turnery.views.i18n.translations import translator
from turnery.views.render.teams import name_teams

blueprint = Blueprint("room", __name__, url_prefix="/tables/<table_id>")


def render_waiting_room(table_id: str) -> str:
    """The page of a table that is still open."""
    context = _room(services().tables.cache.get(table_id))
    site = (services().settings.public_url or request.host_url).rstrip("/")
    return render_template("lobby/room.html", link=f"{site}/tables/{table_id}", **context)


@blueprint.get("/seats")
def seats(table_id: str) -> ResponseReturnValue:
    """The part of the room that changes by itself. 205 tells the page that the wait is over."""
    table = services().tables.cache.get(table_id)
    if table.status != "open":
        return "", 205
    return render_template("lobby/seats.html", **_room(table))


@blueprint.post("/join")
def join(table_id: str) -> ResponseReturnValue:
    services().game_access.require_playable(
        current_user(), services().tables.cache.get(table_id).game
    )
    user_or_new_guest()
    return _to(services().tables.lobby.join(table_id, _actor(), _team()))


@blueprint.post("/bots")
def add_bot(table_id: str) -> ResponseReturnValue:
    level = request.form.get("level")
    return _to(services().tables.lobby.add_bot(table_id, _actor(), _team(), level))


@blueprint.post("/bots/remove")
def remove_bot(table_id: str) -> ResponseReturnValue:
    return _to(services().tables.lobby.remove_bot(table_id, _actor(), _seat("seat")))


@blueprint.post("/swap")
def swap(table_id: str) -> ResponseReturnValue:
    return _to(services().tables.lobby.swap(table_id, _actor(), _seat("seat"), _seat("with")))


@blueprint.post("/shuffle")
def shuffle(table_id: str) -> ResponseReturnValue:
    return _to(services().tables.lobby.shuffle(table_id, _actor()))


@blueprint.post("/start")
def start(table_id: str) -> ResponseReturnValue:
    return _to(services().tables.lobby.start(table_id, _actor()))


@blueprint.post("/stand-up")
def stand_up(table_id: str) -> ResponseReturnValue:
    """Gives up a seat. A click that comes just after the start must not give up the game."""
    services().tables.departures.leave(table_id, _actor(), only_open=True)
    tell(_("You have left the table."))
    return redirect("/", 303)


@blueprint.post("/rematch")
def rematch(table_id: str) -> ResponseReturnValue:
    services().limits.check(limits.CREATE_TABLE, require_user().id)
    return _to(services().tables.lobby.rematch(table_id, _actor()))


def _actor() -> int:
    user = require_user()
    services().limits.check(limits.COMMAND, user.id)
    return user.id


def _seat(field: str) -> int:
    seat = request.form.get(field, type=int)
    if seat is None:
        abort(400)
    return seat


def _team() -> int | None:
    text = request.form.get("team")
    return payload.whole_number(text, "team") if text else None


def _to(table: Table) -> ResponseReturnValue:
    return redirect(f"/tables/{table.id}", 303)


def _room(table: Table) -> dict[str, Any]:
    user = current_user()
    seat = table.seat_of(user.id) if user else None
    module = services().catalog.games.get(table.game)
    if seat is None:
        module = services().game_access.require_visible(user, table.game)
    sides, reader = (
        sides_of(table),
        translator(current_language(), module.folder if module else None),
    )
    return {
        "teams": name_teams(sides.teams, reader, {each.number: each.name for each in table.seats}),
        "teams_drawn": sides.are_drawn,
        "table": table,
        "module": module,
        "status": services().game_access.status(table.game) if module else "removed",
        "my_seat": seat,
        "is_host": user is not None and user.id == table.host,
        "taken": {seat.number: seat for seat in table.seats},
        "options": _shown_options(module, table) if module else [],
    }


def _shown_options(module: GameModule, table: Table) -> list[tuple[Option, OptionValue]]:
    try:
        resolved = resolve_options(module.options, table.players, table.options)
    except ConfigError:  # the game's options have changed since the table was made
        return []
    return [
        (option, value)
        for option in module.options
        if option.id in resolved.visible and (value := option.find(resolved.effective[option.id]))
    ]
