"""Sees to it that each table of a round comes to a result."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from turnery.engine.errors import GameFault, Refusal
from turnery.storage.tables import Seat
from turnery.storage.tournaments import Tournament
from turnery.tables import Listing, TableService
from turnery.tables.cache import CachedTable
from turnery.tables.retry import with_locked_table

_LOOK_SECONDS = (0.5, 15.0)  # the least and the most between two looks at a round's clocks
_TURN_BASED_LOOK_SECONDS = 60.0


class Referee:
    """Ends the tables that their players will not. Any number of workers may do so at once."""

    def __init__(self, tables: TableService) -> None:
        self._tables = tables
        self._cache = tables.cache

    def time_left(self, tournament: Tournament) -> float:
        """Seconds until the round runs over. Like the clocks, it stands still in an outage."""
        played = self._tables.uptime.now() - (tournament.round_uptime or 0)
        return 60 * tournament.round_minutes - played

    def next_look(self, tournament: Tournament, running: list[Listing]) -> float:
        """Seconds before which nobody's time can run out."""
        soonest, latest = _LOOK_SECONDS
        if not any(table.speed.real_time for table in running):
            latest = _TURN_BASED_LOOK_SECONDS
        left = [
            clock["remaining"]
            for table in running
            for seat, clock in zip(table.seats, self._tables.clocks(table), strict=True)
            if not (seat.left or clock["remaining"] is None or table.turn.stopped is not None)
        ]
        return max(soonest, min(latest, self.time_left(tournament), *left))

    def no_shows(self, tournament: Tournament, table: Listing) -> list[int]:
        """Those who have made no move, and used up their clock or most of the round waiting."""
        seats = self._late(table)
        waited = table.turn.spent(self._tables.uptime.now())
        is_over = self.time_left(tournament) <= 0 and table.turn.stopped is None
        if is_over and waited > 30 * tournament.round_minutes:
            seats = [seat for seat in table.people if seat.number in table.active]
        return [s.user for s in seats if s.user and not table.turn.decisions[s.number - 1]]

    def enforce(self, tournament: Tournament, table: Listing) -> bool:
        """Make those resign who are late or withdrew; end it if it runs over. True if it acted."""
        late = self._late(table)
        gone = {user for user, entrant in tournament.entrants.items() if entrant.withdrawn}
        losing = [s.user for s in table.people if s.user and (s in late or s.user in gone)]
        departures, people = self._tables.departures, table.people
        if losing and len(losing) == len(people):
            self.close(table.id, "deserted")  # nobody may win by being the last to be resigned
            return True
        conclusions = [self._conclude(departures.resign, table, user) for user in losing]
        if len(people) == 1 and people[0].user:
            # A lone player's vote wins the game, and spares the round a wait for stand-ins.
            conclusions.append(self._conclude(departures.vote_abandon, table, people[0].user))
        if not any(conclusions) and self.time_left(tournament) <= 0:
            self.close(table.id, "overtime" if table.turn.stopped is None else "fault")
            return True
        return any(conclusions)

    @with_locked_table
    def close(self, cached: CachedTable, reason: str) -> None:
        """End a table, unrated, unless it has ended already."""
        table = cached.table
        if table.ended_at is None:
            gone = reason == "deserted"
            seats = tuple(replace(seat, left=seat.left or gone) for seat in table.seats)
            self._tables.departures.abandon(cached, reason, seats=seats)

    def _conclude(self, depart: Callable[[str, int], object], table: Listing, user: int) -> bool:
        try:
            depart(table.id, user)
        except Refusal:  # they have left or are out, or the game has ended
            return False
        except GameFault:
            self.close(table.id, "fault")
        return True

    def _late(self, table: Listing) -> list[Seat]:
        clocks = self._tables.clocks(table)
        return [seat for seat, clock in zip(table.seats, clocks, strict=True) if clock["late"]]


def teams_at(table: Listing) -> list[int] | None:
    """Each seat's team."""
    return [table.teams.number_of(seat.number) for seat in table.seats] if table.teams else None


def result_of(table: Listing) -> dict[str, Any]:
    """What an ended table gives its pairing. If the game has no result, those who left forfeit."""
    teams = teams_at(table)
    if table.status == "finished":
        by_seat = {entry["seat"]: entry["rank"] for entry in table.result or ()}
        ranks = [by_seat[seat.number] for seat in table.seats]
        return {"decided": "played", "ranks": ranks, "teams": teams}
    is_overtime = table.end_reason == "overtime"
    sides = teams or [seat.number for seat in table.seats]
    slowest = dict.fromkeys(sides, 0.0)
    if is_overtime:
        for side, seconds in zip(sides, table.turn.thought, strict=True):
            slowest[side] = max(slowest[side], seconds)
    present = {side for side, seat in zip(sides, table.seats, strict=True) if not seat.left}
    ranks = [
        None if seat.left else 1 + sum(slowest[other] < slowest[side] for other in present)
        for side, seat in zip(sides, table.seats, strict=True)
    ]
    return {"decided": "overtime" if is_overtime else "abandoned", "ranks": ranks, "teams": teams}
