"""A table before its game: inviting, joining, choosing sides and starting. Also the rematch."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import current_language, current_user, require_user
from turnery.site.accounts.pages import user_or_new_guest
from turnery.site.invitations import invitees
from turnery.site.lobby.table_labels import shown_options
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
    return render_template("lobby/room.html", **_room(services().tables.cache.get(table_id)))


@blueprint.get("/seats")
def seats(table_id: str) -> ResponseReturnValue:
    """The part of the room that changes by itself. 205 tells the page that the wait is over."""
    table = services().tables.cache.get(table_id)
    if table.status != "open":
        return "", 205
    return render_template("lobby/room_sides.html", **_room(table))


@blueprint.post("/join")
def join(table_id: str) -> ResponseReturnValue:
    services().game_access.require_playable(
        current_user(), services().tables.cache.get(table_id).game
    )
    user_or_new_guest()
    return _to(services().tables.lobby.join(table_id, _actor(), _team()))


@blueprint.post("/invite")
def invite(table_id: str) -> ResponseReturnValue:
    host, name = _actor(), request.form.get("invite_name", "").strip()
    if "user" in request.form:
        user = _number("user")
    elif name:
        user = invitees.named(services(), name).id
    else:
        raise Refusal("bad_name", _("Please type a name."))
    users = invitees.counted(services(), require_user(), [user])
    return _to(services().tables.invitations.invite(table_id, host, users, _team()))


@blueprint.post("/decline")
def decline(table_id: str) -> ResponseReturnValue:
    services().tables.invitations.decline(table_id, _actor())
    tell(_("You have declined the invitation."))
    return redirect("/", 303)


@blueprint.post("/remove")
def remove(table_id: str) -> ResponseReturnValue:
    return _to(services().tables.lobby.remove(table_id, _actor(), _number("user")))


@blueprint.post("/auto-start")
def set_auto_start(table_id: str) -> ResponseReturnValue:
    return _to(services().tables.lobby.set_auto_start(table_id, _actor(), bool(_number("enabled"))))


@blueprint.post("/bots")
def add_bot(table_id: str) -> ResponseReturnValue:
    level = request.form.get("level")
    return _to(services().tables.lobby.add_bot(table_id, _actor(), _team(), level))


@blueprint.post("/bots/remove")
def remove_bot(table_id: str) -> ResponseReturnValue:
    return _to(services().tables.lobby.remove_bot(table_id, _actor(), _number("seat")))


@blueprint.post("/swap")
def swap(table_id: str) -> ResponseReturnValue:
    return _to(services().tables.lobby.swap(table_id, _actor(), _number("seat"), _number("with")))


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


def _number(field: str) -> int:
    number = request.form.get(field, type=int)
    if number is None:
        abort(400)
    return number


def _team() -> int | None:
    text = request.form.get("team")
    return payload.whole_number(text, "team") if text else None


def _to(table: Table) -> ResponseReturnValue:
    return redirect(f"/tables/{table.id}", 303)


def _room(table: Table) -> dict[str, Any]:
    user = current_user()
    seat = table.seat_of(user.id) if user else None
    module = services().catalog.games.get(table.game)
    invitation = table.invitation_of(user.id) if user else None
    is_host = user is not None and user.id == table.host
    if seat is None and invitation is None:
        module = services().game_access.require_visible(user, table.game)
    sides, reader = (
        sides_of(table),
        translator(current_language(), module.folder if module else None),
    )
    site = (services().settings.public_url or request.host_url).rstrip("/")
    return {
        "link": f"{site}/tables/{table.id}",
        "teams": name_teams(sides.teams, reader, {each.number: each.name for each in table.seats}),
        "teams_drawn": sides.are_drawn,
        "table": table,
        "module": module,
        "status": services().game_access.status(table.game) if module else "removed",
        "my_seat": seat,
        "is_host": is_host,
        "invitation": invitation,
        "sender": invitation and services().accounts.user(invitation.sender),
        "is_admitted": _is_admitted(table),
        "can_start": services().game_access.may_play(
            services().accounts.user(table.host), table.game
        ),
        "opponents": invitees.opponents(services(), user, table.named_users)
        if user and is_host and table.free
        else [],
        "taken": {seat.number: seat for seat in table.seats},
        "options": shown_options(module, table.players, table.options) if module else [],
    }


def _is_admitted(table: Table) -> bool:
    """A rematch's free seats are for its own players."""
    if table.rematch_of is None:
        return True
    user = current_user()
    old = services().tables.cache.get(table.rematch_of)
    return user is not None and old.seat_of(user.id) is not None
