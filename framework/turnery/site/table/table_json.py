"""A table as JSON, for one viewer. Nothing of a game gets here except through a seat's view."""

from collections.abc import Iterable, Mapping
from typing import Any

import gevent

from turnery.engine.match import Match, Step
from turnery.engine.notify import visible
from turnery.engine.text import _
from turnery.site.table.seat_names import say, seat_names
from turnery.site.web.payload import Body
from turnery.tables import Table, TableService, watchdog
from turnery.tables.background import attempt
from turnery.tables.sides import sides_of
from turnery.views.i18n.translations import translator
from turnery.views.render.teams import name_teams

LOG_VERSIONS = 100
"""How many versions back a table's JSON log reaches."""


def summary(service: TableService, table: Table, seat: int | None, language: str) -> Body:
    """All about a table but its position: the `table` event."""
    names = seat_names(table, language)
    return {
        "table": table.id,
        "game": table.game,
        "status": table.status,
        "seat": seat,
        "players": table.players,
        "options": dict(table.options),
        "private": table.private,
        "spectators": table.spectators,
        "host": table.seat_of(table.host),
        "seats": [
            {
                "seat": taken.number,
                "name": names[taken.number],
                "user": taken.user,
                "bot": taken.is_bot,
                **({"level": taken.level} if taken.level else {}),
                "guest": taken.is_guest,
                "left": taken.left,
                **({"departure": taken.departure} if taken.departure else {}),
            }
            for taken in table.seats
        ],
        "clocks": clocks(service, table),
        "late": [clock["seat"] for clock in service.clocks(table) if clock["late"]],
        "abandon": [taken.number for taken in table.seats if taken.wants_abandon],
        "end_reason": table.end_reason,
        "end_message": say(table.end_message, language) if table.end_message else None,
        "rematch": table.rematch,
        "broken": table.broken,
        **_teams(table, names, language),
        **(_while_open(table) if table.status == "open" else {}),
    }


def _while_open(table: Table) -> Body:
    return {
        "invited": [
            {"seat": seat, "user": each.user, "name": each.name}
            for seat, each in sorted(table.kept.items())
        ],
        "declined": sorted(each.user for each in table.invitations if each.seat is None),
        "auto_start": table.auto_start,
        "order": "random" if table.random_order else "joining",
    }


def _teams(table: Table, names: Mapping[int, str], language: str) -> Body:
    """Nothing, for a game without teams."""
    sides = sides_of(table)
    if sides.teams is None:
        return {"teams": None, "teams_drawn": True} if sides.are_drawn else {}
    reader = translator(language, table.module.folder if table.module else None)
    return {
        "teams": [team._asdict() for team in name_teams(sides.teams, reader, names)],
        "team_chat": sides.teams.has_chat,
    }


def clocks(service: TableService, table: Table) -> Body | None:
    """Each seat's seconds as of now, and whose are running; None where nobody is timed."""
    left, running = {}, []
    for clock in service.clocks(table):
        if clock["remaining"] is not None:
            left[clock["seat"]] = clock["remaining"]
            if clock["running"]:
                running.append(clock["seat"])
    return {"left": left, "running": running} if left else None


def position(service: TableService, table: Table, seat: int | None) -> Body:
    """The game as the seat sees it now, and what the seat may do."""
    seen = {
        "table": table.id,
        "version": table.version,
        "status": table.status,
        "seat": seat,
        "active": table.active,
        "state": None,
        "view": None,
        "prompt": None,
        "moves": (),
        "can_undo": False,
        "can_restart": False,
    }
    if table.match is not None:
        try:
            seen["state"] = table.match.state_name(seat)
            seen["view"] = table.view(seat)
            if seat is not None:
                seen["can_undo"] = table.can_undo(seat)
                seen["can_restart"] = table.can_restart(seat)
                if seat in table.active:
                    seen["prompt"], seen["moves"] = table.prompt(seat), table.moves(seat)
            if table.match.rules.reactions:
                seen["standing"] = table.match.standing_answers(seat)
                seen["pass_after"] = table.pass_after(seat)
        except Exception as error:  # a game's fault must leave its table open, to be left or ended
            report(service, table, "view", error, seat)
    if table.result is not None:
        seen["result"] = table.result
    return seen


def past_position(table: Table, match: Match, step: Step, seat: int | None) -> Body:
    """An earlier version as the seat saw it then. Nobody can move in it."""
    with watchdog((table.id, "history")):
        view = match.view(seat)
    return {
        "table": table.id,
        "version": step.version,
        "status": table.status if step.version == table.version else "playing",
        "seat": seat,
        "active": match.active,
        "state": match.state_name(seat),
        "view": view,
        "prompt": None,
        "moves": (),
        "can_undo": False,
        "can_restart": False,
        "log": log_of(step, seat),
    }


def log_of(step: Step, seat: int | None) -> list[Body]:
    """The lines that one step adds to a seat's log."""
    return [{"version": step.version, **line} for line in visible(step.notifications, seat)]


def chat(table: Table, lines: Iterable[Mapping[str, Any]], language: str) -> Body:
    """Chat lines as the `chat` event."""
    return {
        "table": table.id,
        "lines": [
            {
                "id": line["id"],
                "channel": line["channel"].partition("-")[0],  # a reader has only one team
                "seat": table.seat_of(line["user"]),
                "name": line["name"] or say(_("Former player"), language),
                "user": line["user"],
                "guest": line.get("is_guest", False),
                "text": line["text"],
                "at": line["at"],
            }
            for line in lines
        ],
    }


def recent_chat(
    service: TableService, table: Table, user: int | None, language: str, after: int = 0
) -> Body:
    """The latest lines of the channels that this user may read."""
    return chat(
        table, (line.to_json() for line in service.chat.lines(table, user, after)), language
    )


def report(
    service: TableService, table: Table, what: str, error: Exception, seat: int | None
) -> None:
    """Record a fault in a game's code, without waiting: other viewers' updates come first."""
    gevent.spawn(attempt, service.failures.record, table, what, error, seat)
