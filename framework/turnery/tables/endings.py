"""What each way out of a running table leads to. The rules and the dialog both ask here."""

from dataclasses import replace
from enum import Enum, auto

from turnery.storage.tables import Seat
from turnery.tables.table import Table


class Ending(Enum):
    PLAYS_ON = auto()
    CLAIMED = auto()
    """The player's own side wins, as no other is left."""
    WALKOVER = auto()
    """The one other side wins."""
    CONCEDED = auto()
    """Only bots would be left, so they rank as they stand."""
    AGREED = auto()
    DESERTED = auto()
    FAULT = auto()


def if_leaving(table: Table, leaver: Seat, resigning: bool) -> Ending:
    if table.broken:
        return Ending.FAULT
    if leaver.number in table.eliminated:
        return Ending.PLAYS_ON
    if has_sole_survivor(table) and table.people_in_play == [leaver]:
        return Ending.CLAIMED
    after = with_seat(table, replace(leaver, left=True))
    votes = [seat.wants_abandon for seat in after.people_in_play]
    if (resigning or any(votes) or (table.teams and votes)) and has_sole_survivor(after):
        return Ending.WALKOVER
    if votes:
        return Ending.AGREED if all(votes) else Ending.PLAYS_ON
    return Ending.CONCEDED if resigning and _is_contest(table) else Ending.DESERTED


def has_sole_survivor(table: Table) -> bool:
    """Leavers and the eliminated rank last, so the last player or team in a contest has won."""
    staying = {seat.number for seat in table.seats if not seat.left} - set(table.eliminated)
    if table.teams:
        staying = set(map(table.teams.number_of, staying))
    return len(staying) == 1 and _is_contest(table)


def with_seat(table: Table, changed: Seat) -> Table:
    seats = tuple(changed if seat.number == changed.number else seat for seat in table.seats)
    return replace(table, seats=seats)


def _is_contest(table: Table) -> bool:
    return table.players > 1 and not (table.broken or table.is_coop)
