"""Who gets which seat at an open table."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.storage.tables import Seat
from turnery.tables.sides import sides_of
from turnery.tables.table import Table


def in_order(seats: Iterable[Seat]) -> tuple[Seat, ...]:
    return tuple(sorted(seats, key=lambda seat: seat.number))


def seats_of(table: Table, team: int | None) -> list[int]:
    """The numbers of a team's seats, or of all."""
    if team is None:
        return list(range(1, table.players + 1))
    sides = sides_of(table)
    if sides.are_drawn:
        raise Refusal("malformed", _("This game draws its teams when it starts."))
    if sides.teams is None or not 1 <= team <= len(sides.teams.seats):
        raise Refusal("malformed", _("This table has no team {n}.", n=team))
    return sorted(sides.teams.seats[team - 1])


def free_seats(table: Table, team: int | None = None) -> list[int]:
    """At least one."""
    taken = {seat.number for seat in table.seats}
    if free := [number for number in seats_of(table, team) if number not in taken]:
        return free
    if team is None:
        raise Refusal("full", _("Every seat at this table is taken."))
    raise Refusal("full", _("Every seat in that team is taken."))


def swapped(table: Table, one: object, other: object) -> tuple[Seat, ...]:
    """The seats once these two, taken or free, have changed places."""
    if type(one) is not int or type(other) is not int:
        raise Refusal("malformed", _("“seat” and “with” must be seat numbers."))
    for number in (one, other):
        if not 1 <= number <= table.players:
            raise Refusal("malformed", _("This table has no seat {n}.", n=number))
    return _moved(table, {one: other, other: one})


def shuffled(table: Table) -> tuple[Seat, ...]:
    numbers = seats_of(table, None)
    secrets.SystemRandom().shuffle(numbers)
    return _moved(table, dict(enumerate(numbers, 1)))


def rematch_seats(old: Table, seat: int) -> list[int]:
    """Where a player may sit in a rematch, best first.

    Everyone moves up one seat and the first goes last; in a team game, within their own team.
    """
    circle = sorted(old.teams.with_seat(seat)) if old.teams else seats_of(old, None)
    stays = old.module and old.module.info.disable_player_order_swap_on_rematch
    return [seat if stays else circle[circle.index(seat) - 1], *circle]


def _moved(table: Table, moves: Mapping[int, int]) -> tuple[Seat, ...]:
    return in_order(replace(s, number=moves.get(s.number, s.number)) for s in table.seats)
