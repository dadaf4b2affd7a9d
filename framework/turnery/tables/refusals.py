"""Checks that several of the table service's operations share."""

import re

from turnery.engine.errors import Refusal, already_over, no_seat, seat_left
from turnery.engine.match import Match
from turnery.engine.text import _
from turnery.storage.tables import Seat
from turnery.tables.table import Table

LONGEST_ID = 200
_TABLE_ID = re.compile(r"[a-z0-9]{1,16}")


def not_found() -> Refusal:
    return Refusal("not_found", _("There is no such table."))


def check_table_id(table_id: object) -> None:
    """What cannot be an id never reaches the database."""
    if not (isinstance(table_id, str) and _TABLE_ID.fullmatch(table_id)):
        raise not_found()


def check_access(table: Table, user: int | None) -> None:
    if not table.may_view(user):
        raise Refusal("forbidden", _("This table is for its players only."))


def check_request_id(request_id: object) -> None:
    """An id that a client made up, so that its request counts once however often it is sent."""
    if request_id is None:
        return
    if not (
        isinstance(request_id, str)
        and 0 < len(request_id) <= LONGEST_ID
        and request_id.isprintable()
    ):
        raise Refusal(
            "malformed",
            _("The id must be a text of 1 to {most} printable characters.", most=LONGEST_ID),
        )


def check_open(table: Table) -> None:
    if table.status == "playing":
        raise Refusal("started", _("This game has already started."))
    if table.status != "open":
        raise already_over()


def check_host(table: Table, user: int) -> None:
    if user != table.host:
        raise Refusal("not_host", _("Only the table's host can do that."))
    check_open(table)


def own_seat(table: Table, user: int | None) -> Seat:
    if user is not None:
        for seat in table.seats:
            if seat.user == user:
                return seat
    raise no_seat()


def playing_seat(table: Table, user: int | None) -> Seat:
    """The user's seat, if the game is running and they are still in it."""
    seat = own_seat(table, user)
    if table.status == "open":
        raise Refusal("not_started", _("The game has not started yet."))
    if table.status != "playing":
        raise already_over()
    if seat.departure == "late":
        raise Refusal("seat_left", _("Your time ran out, and a stand-in has taken your seat."))
    if seat.left:
        raise seat_left()
    return seat


def working_copy(table: Table) -> Match:
    """A match to move on, which nobody else sees until the move is committed."""
    if table.match is None:
        raise Refusal("broken", _("This game cannot be loaded at the moment."))
    return table.match.fork()


def replay_removed() -> Refusal:
    return Refusal(
        "replay_removed",
        _("This game's replay was removed because of its age. Its result and statistics remain."),
    )
