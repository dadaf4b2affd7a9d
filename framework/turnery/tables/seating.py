"""Who gets which seat at an open table."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from turnery.engine.errors import Refusal
from turnery.engine.teams import Teams
from turnery.engine.text import _
from turnery.storage.invitations import Invitation
from turnery.storage.tables import Seat
from turnery.tables.sides import sides_of
from turnery.tables.table import Table

T = TypeVar("T")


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
    """Those that are neither taken nor kept. At least one."""
    empty = _empty_seats(table, team)
    if free := [number for number in empty if number not in table.kept]:
        return free
    if empty:
        raise Refusal("full", _("The remaining seats are kept for invited players."))
    if team is None:
        raise Refusal("full", _("Every seat at this table is taken."))
    raise Refusal("full", _("Every seat in that team is taken."))


def seated(table: Table, seat: Seat, team: int | None, due: Sequence[int] = ()) -> Table:
    """The table with a newcomer, whose seat gets its number here. `due` has those to prefer."""
    if own := table.invitation_of(seat.user):
        due = [own.seat or 0]
    table = table.but(invitations=uninvited(table, seat.user))
    free = free_seats(table, team)
    number = next((number for number in due if number in free), free[0])
    if table.rematch_of is None and (own or table.kept) and sides_of(table).teams is None:
        # Where no seat is special they go in joining order, and a kept one makes way.
        first = _empty_seats(table, None)[0]
        table, number = _moved(table, {first: number}), first
    return table.but(seats=in_order([*table.seats, replace(seat, number=number)]))


def uninvited(table: Table, user: int | None) -> tuple[Invitation, ...]:
    return tuple(each for each in table.invitations if each.user != user)


def declined(table: Table, user: int) -> tuple[Invitation, ...]:
    return tuple(replace(i, seat=None) if i.user == user else i for i in table.invitations)


def swapped(table: Table, one: object, other: object) -> Table:
    """The table once these two seats, taken, kept or free, have changed places."""
    if type(one) is not int or type(other) is not int:
        raise Refusal("malformed", _("“seat” and “with” must be seat numbers."))
    for number in (one, other):
        if not 1 <= number <= table.players:
            raise Refusal("malformed", _("This table has no seat {n}.", n=number))
    return _moved(table, {one: other, other: one})


def shuffled(table: Table) -> Table:
    return _moved(table, dict(enumerate(_drawn(seats_of(table, None)), 1)))


def in_drawn_order(table: Table) -> Table:
    """The order of play by lot. Partners stay together, and on their side if it has a name."""
    teams = sides_of(table).teams
    if teams is None:
        return shuffled(table)
    sides = [list(team) for team in teams.seats]
    numbered = teams.names == Teams.of(sides, (), teams.has_chat, table.players).names
    places = _drawn(sides) if numbered else list(sides)
    moves: dict[int, int] = {}
    for side in sides:
        place = next(each for each in places if len(each) == len(side))
        places.remove(place)
        moves.update(zip(side, _drawn(place), strict=True))
    return _moved(table, moves)


def rematch_seats(old: Table, seat: int) -> list[int]:
    """Where a player may sit in a rematch, best first.

    Everyone moves up one seat and the first goes last; in a team game, within their own team.
    """
    circle = sorted(old.teams.with_seat(seat)) if old.teams else seats_of(old, None)
    stays = old.module and old.module.info.disable_player_order_swap_on_rematch
    return [seat if stays else circle[circle.index(seat) - 1], *circle]


def _empty_seats(table: Table, team: int | None) -> list[int]:
    taken = {seat.number for seat in table.seats}
    return [number for number in seats_of(table, team) if number not in taken]


def _drawn(things: Sequence[T]) -> list[T]:
    return secrets.SystemRandom().sample(things, len(things))


def _moved(table: Table, moves: Mapping[int, int]) -> Table:
    return table.but(
        seats=in_order(replace(s, number=moves.get(s.number, s.number)) for s in table.seats),
        invitations=tuple(
            replace(each, seat=each.seat and moves.get(each.seat, each.seat))
            for each in table.invitations
        ),
    )
