"""What can be done at a table. The JSON API and the sockets both come through `run`."""

import logging
import time
from collections.abc import Callable

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.invitations import invitees
from turnery.site.server import metrics
from turnery.site.services import Services
from turnery.site.table.access import Caller, checked_id, viewable_table
from turnery.site.web import limits
from turnery.site.web.payload import Body, optional, required, whole_numbers
from turnery.storage.accounts import User
from turnery.tables import Table

log = logging.getLogger(__name__)


def run(services: Services, name: str, caller: Caller, table_id: str, body: Body) -> Body:
    """Carry out one of COMMANDS. It is committed when this returns; a Refusal changes nothing."""
    began = time.perf_counter()
    services.limits.check(limits.COMMAND, caller.key)
    user = caller.require_user()
    if name == "act":
        checked_id(table_id)  # needs a seat, so no other check, and no read, is called for
    elif services.tables.cache.cached(checked_id(table_id)).seat_of(user.id) is None:
        viewable_table(services, table_id, user)
    answer = COMMANDS[name](services, table_id, user, body)
    _TIMERS[name].observe(time.perf_counter() - began)
    level = logging.DEBUG if name in ("act", "chat") else logging.INFO
    if log.isEnabledFor(level):
        details = {"table": table_id, "move": answer.get("version"), "user": user.id}
        log.log(level, name, extra=details)
    return answer


def create_table(services: Services, caller: Caller, body: Body) -> Body:
    user = caller.require_user()
    services.limits.check(limits.CREATE_TABLE, user.id)
    game, order = required(body, "game", str), optional(body, "order", str)
    if order not in (None, "joining", "random"):
        raise Refusal("malformed", _("“order” must be “random” or “joining”."))
    table = services.tables.lobby.create(
        user.id,
        game,
        required(body, "players", int),
        optional(body, "options", dict),
        private=optional(body, "private", bool) is True,
        spectators=optional(body, "spectators", bool) is not False,
        invite=invitees.counted(services, user, whole_numbers(body, "invite")),
        auto_start=optional(body, "auto_start", bool) is True,
        random_order=order == "random",
    )
    log.info("create", extra={"table": table.id, "game": game, "user": user.id})
    return {"table": table.id}


def _act(services: Services, table_id: str, user: User, body: Body) -> Body:
    action, action_id = required(body, "action", str), required(body, "id", str)
    args = optional(body, "args", dict) or {}
    # Null is what a seat with no decision is shown: it matches none, and the refusal says why.
    prompt = "" if body.get("prompt", "") is None else required(body, "prompt", str)
    return {"version": services.tables.play.act(table_id, user.id, action, args, action_id, prompt)}


def _undo(services: Services, table_id: str, user: User, body: Body) -> Body:
    return {"version": services.tables.play.undo(table_id, user.id, *_guards(body))}


def _restart(services: Services, table_id: str, user: User, body: Body) -> Body:
    return {"version": services.tables.play.restart(table_id, user.id, *_guards(body))}


def _guards(body: Body) -> tuple[str | None, str | None, int | None]:
    """What keeps a repeated or outdated request from taking back more than was meant."""
    return optional(body, "id", str), optional(body, "prompt", str), optional(body, "version", int)


def _standing(services: Services, table_id: str, user: User, body: Body) -> Body:
    state, answer = required(body, "state", str), required(body, "answer", str)
    play, action_id = services.tables.play, optional(body, "id", str)
    return {"version": play.set_standing(table_id, user.id, state, answer, action_id)}


def _join(services: Services, table_id: str, user: User, body: Body) -> Body:
    team = optional(body, "team", int)
    return outcome(services.tables.lobby.join(table_id, user.id, team), user)


def _invite(services: Services, table_id: str, user: User, body: Body) -> Body:
    users, team = whole_numbers(body, "users"), optional(body, "team", int)
    if not users:
        raise Refusal("malformed", _("“{name}” is missing.", name="users"))
    counted = invitees.counted(services, user, users)
    return outcome(services.tables.invitations.invite(table_id, user.id, counted, team), user)


def _decline(services: Services, table_id: str, user: User, body: Body) -> Body:
    return outcome(services.tables.invitations.decline(table_id, user.id), user)


def _remove(services: Services, table_id: str, user: User, body: Body) -> Body:
    other = required(body, "user", int)
    return outcome(services.tables.lobby.remove(table_id, user.id, other), user)


def _auto_start(services: Services, table_id: str, user: User, body: Body) -> Body:
    enabled = optional(body, "enabled", bool) is not False
    return outcome(services.tables.lobby.set_auto_start(table_id, user.id, enabled), user)


def _add_bot(services: Services, table_id: str, user: User, body: Body) -> Body:
    team = optional(body, "team", int)
    return outcome(
        services.tables.lobby.add_bot(table_id, user.id, team, optional(body, "level", str)), user
    )


def _swap(services: Services, table_id: str, user: User, body: Body) -> Body:
    seat, other = body.get("seat"), body.get("with")
    return outcome(services.tables.lobby.swap(table_id, user.id, seat, other), user)


def _shuffle(services: Services, table_id: str, user: User, body: Body) -> Body:
    return outcome(services.tables.lobby.shuffle(table_id, user.id), user)


def _start(services: Services, table_id: str, user: User, body: Body) -> Body:
    return outcome(services.tables.lobby.start(table_id, user.id), user)


def _leave(services: Services, table_id: str, user: User, body: Body) -> Body:
    return outcome(services.tables.departures.leave(table_id, user.id), user)


def _resign(services: Services, table_id: str, user: User, body: Body) -> Body:
    return outcome(services.tables.departures.resign(table_id, user.id), user)


def _abandon(services: Services, table_id: str, user: User, body: Body) -> Body:
    agree = optional(body, "agree", bool) is not False
    return outcome(services.tables.departures.vote_abandon(table_id, user.id, agree), user)


def _replace(services: Services, table_id: str, user: User, body: Body) -> Body:
    late_seat = required(body, "seat", int)
    return outcome(services.tables.departures.replace_late(table_id, user.id, late_seat), user)


def _rematch(services: Services, table_id: str, user: User, body: Body) -> Body:
    return outcome(services.tables.lobby.rematch(table_id, user.id), user)


def _chat(services: Services, table_id: str, user: User, body: Body) -> Body:
    services.limits.check(limits.CHAT, user.id)
    text, line_id = required(body, "text", str), optional(body, "id", str)
    channel = body.get("channel")
    return {"id": services.tables.chat.say(table_id, user.id, text, line_id, channel).id}


def outcome(table: Table, user: User) -> Body:
    return {
        "table": table.id,
        "version": table.version,
        "status": table.status,
        "seat": table.seat_of(user.id),
    }


COMMANDS: dict[str, Callable[[Services, str, User, Body], Body]] = {
    "act": _act,
    "undo": _undo,
    "restart": _restart,
    "standing": _standing,
    "join": _join,
    "invite": _invite,
    "decline": _decline,
    "remove": _remove,
    "auto_start": _auto_start,
    "bots": _add_bot,
    "swap": _swap,
    "shuffle": _shuffle,
    "start": _start,
    "leave": _leave,
    "resign": _resign,
    "abandon": _abandon,
    "replace": _replace,
    "rematch": _rematch,
    "chat": _chat,
}
_TIMERS = {name: metrics.COMMAND_SECONDS.labels(name) for name in COMMANDS}
