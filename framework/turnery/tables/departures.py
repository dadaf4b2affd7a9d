"""Every way out of a table other than playing to the end."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from turnery.engine.errors import GameFault, Refusal, already_over
from turnery.engine.match import Match, Step
from turnery.engine.text import _
from turnery.storage.database import Database
from turnery.storage.invitations import invited_to
from turnery.storage.table_lists import unfinished_of
from turnery.storage.tables import Seat
from turnery.storage.uptime import Uptime
from turnery.tables.background import attempt
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.endings import Ending, has_sole_survivor, if_leaving, with_seat
from turnery.tables.loader import read_steps
from turnery.tables.play import Play
from turnery.tables.refusals import own_seat, playing_seat
from turnery.tables.retry import with_locked_table
from turnery.tables.seating import uninvited
from turnery.tables.table import Table
from turnery.tables.writer import TableWriter


class Departures:
    """Leaving, resigning, replacing a late player and abandoning. None needs working game code."""

    def __init__(
        self, database: Database, cache: TableCache, writer: TableWriter, play: Play, uptime: Uptime
    ) -> None:
        self._database = database
        self._cache = cache
        self._writer = writer
        self._play = play
        self._uptime = uptime

    @with_locked_table
    def leave(
        self, cached: CachedTable, user: int, only_open: bool = False, reason: str = "left"
    ) -> Table:
        """Free the user's seat at an open table, or hand it to a stand-in at a running one.

        `only_open` is for a user who may not know yet that the game has started.
        """
        if cached.table.invitation_of(user):
            return self._writer.amend(cached, invitations=uninvited(cached.table, user))
        if cached.table.status == "open":
            return self._free_seat(cached, own_seat(cached.table, user))
        leaver = playing_seat(cached.table, user)
        if only_open:
            raise Refusal("started", _("This game has already started."))
        return self._hand_over(cached, leaver, reason)

    @with_locked_table
    def resign(self, cached: CachedTable, user: int) -> Table:
        """Leave a running game. If only one player or team remains, they win at once."""
        return self._hand_over(cached, playing_seat(cached.table, user), "resigned")

    @with_locked_table
    def replace_late(self, cached: CachedTable, user: int, seat: int) -> Table:
        """A player puts a stand-in in another's seat, whose time has run out."""
        table = self._cache.refresh(cached)  # stopping its clocks collides with no move
        asker = _seat_in_play(table, user)
        late = next((s for s in table.people if s.number == seat and s is not asker), None)
        if late is None or type(seat) is not int:
            raise Refusal("not_late", _("No other player sits in that seat."))
        if not table.turn.clock(seat, self._uptime.now(), table.speed)["late"]:
            raise Refusal("not_late", _("That player still has time."))
        if table.broken:
            raise Refusal("broken", _("This game cannot be loaded at the moment."))
        return self._hand_over(cached, late, "late")

    @with_locked_table
    def vote_abandon(self, cached: CachedTable, user: int, agree: bool = True) -> Table:
        """Propose to end the game without a result, or withdraw. It takes everyone still there."""
        if not isinstance(agree, bool):
            raise Refusal("malformed", _("“agree” must be true or false."))
        voter = _seat_in_play(self._cache.refresh(cached), user)  # a vote collides with no move
        table = with_seat(cached.table, replace(voter, wants_abandon=agree))
        if all(seat.wants_abandon for seat in table.people_in_play):
            if has_sole_survivor(table):
                return self._claim(cached)
            return self.abandon(cached, "agreed", seats=table.seats)
        if voter.wants_abandon == agree:
            return cached.table
        return self._writer.amend(cached, seats=table.seats)

    @with_locked_table
    def end(self, cached: CachedTable) -> Table:
        """End a table without a result, as an admin. The caller checks the role."""
        return self.abandon(cached, "admin")

    def remove_user(self, user: int) -> None:
        """Make a banned or deleted user leave every table. What fails here, upkeep tries again."""
        with self._database.read() as conn:
            table_ids = [*unfinished_of(conn, user), *invited_to(conn, user)]
        for table_id in table_ids:
            attempt(self._leave_if_seated, table_id, user)

    def _leave_if_seated(self, table_id: str, user: int) -> None:
        try:
            self.leave(table_id, user, reason="removed")
        except Refusal as refusal:
            if refusal.code not in ("finished", "seat_left", "spectator"):
                raise

    def abandon(self, cached: CachedTable, reason: str, **changes: Any) -> Table:
        """End the table without a result. This is a step too, so it cannot cross with a move."""
        table = cached.table
        if table.ended_at is not None:
            raise already_over()
        changes |= {"status": "abandoned", "end_reason": reason}
        if table.status == "open":
            nobody: dict[str, Any] = {"seats": (), "invitations": ()}
            return self._writer.amend(cached, ended_at=time.time(), **nobody, **changes)
        if table.match:
            with suppress(GameFault):
                match, step = self._play.judge(table, None, "end", Match.end)
                return self._writer.record(cached, match, step, **changes)
        [(last, _turn)] = read_steps(self._database, table, table.version, table.version)
        return self._writer.record(cached, None, _ending_after(last), **changes)

    def _free_seat(self, cached: CachedTable, leaver: Seat) -> Table:
        table = cached.table
        staying = [seat.user for seat in table.people if seat is not leaver]
        if not staying:
            return self.abandon(cached, "closed")
        seats = tuple(seat for seat in table.seats if seat is not leaver)
        host = table.host if table.host in staying else staying[0]
        return self._writer.amend(cached, seats=seats, host=host)

    def _hand_over(self, cached: CachedTable, leaver: Seat, reason: str) -> Table:
        table, number = cached.table, leaver.number
        ending = if_leaving(table, leaver, resigning=reason == "resigned")
        if ending is Ending.CLAIMED:
            return self._claim(cached)
        departure = "out" if number in table.eliminated else reason
        gone = replace(leaver, left=True, wants_abandon=False, departure=departure)
        table = with_seat(table, gone)
        if ending in (Ending.AGREED, Ending.DESERTED, Ending.FAULT):
            return self.abandon(cached, ending.name.lower(), seats=table.seats)
        is_last = ending is not Ending.PLAYS_ON
        try:
            leaving = self._play.judge(table, number, "leave", Match.leave, number, reason, is_last)
        except GameFault:
            return self.abandon(cached, "fault", seats=table.seats)
        if not is_last:
            return self._writer.record(cached, *leaving, seats=table.seats)
        end = self._play.judge(replace(table, match=leaving[0]), None, "end", Match.end)
        end_reason = "conceded" if ending is Ending.CONCEDED else "resigned"
        return self._writer.record_walkover(cached, leaving, end, end_reason, seats=table.seats)

    def _claim(self, cached: CachedTable) -> Table:
        """No stand-in is owed the rest of the game."""
        match, step = self._play.judge(cached.table, None, "end", Match.end)
        return self._writer.record(cached, match, step, end_reason="resigned")


def _seat_in_play(table: Table, user: int) -> Seat:
    seat = playing_seat(table, user)
    if seat.number in table.eliminated:
        raise Refusal(
            "eliminated", _("You are out of this game, so this is for the others to decide.")
        )
    return seat


def _ending_after(last: Step) -> Step:
    """The last step of a table whose game does not load: the state stays as it is."""
    return Step(
        version=last.version + 1,
        kind="end",
        seat=None,
        action=None,
        args={},
        notifications=[],
        frames=[],
        state=last.state,
        extra_time={},
    )
