"""Plays the seats of bots and stand-ins.

The worker that commits a move plays on from it. If it dies first, the move's row still says that
an automatic move is due, and any worker takes over; the unique key lets only one of them count.
"""

import random
import threading
import time
from functools import partial
from typing import Any

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match
from turnery.tables.background import spawn
from turnery.tables.bots.reactions import asked_bots, choose_together
from turnery.tables.bots.thinking import Thinking
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.departures import Departures
from turnery.tables.failures import Failures
from turnery.tables.play import Play
from turnery.tables.retry import with_locked_table
from turnery.tables.table import Table
from turnery.tables.writer import TableWriter, is_automatic_turn

BOT_PAUSE = (0.6, 1.1)  # seconds, so that people can follow
UNDO_PAUSE = 3.0  # while a person could take their move back, which an answer would prevent
LONGEST_RUN = 10_000  # automatic moves in a row, after which the game is taken to be endless
_CRASHES_PER_TURN = 3


class Autoplay:
    """At most one runner for each table in this worker."""

    def __init__(
        self,
        cache: TableCache,
        writer: TableWriter,
        play: Play,
        departures: Departures,
        failures: Failures,
        thinking: Thinking,
        pause: bool,
    ) -> None:
        self._cache = cache
        self._writer = writer
        self._play = play
        self._departures = departures
        self._failures = failures
        self._pause = pause
        self._thinking = thinking
        self._random = random.Random()
        self._woken: dict[str, bool] = {}  # the tables with a runner, and whether to look again
        self._guard = threading.Lock()
        self._closed = threading.Event()
        spawn(self._wake_due)

    def wake(self, table_id: str) -> None:
        """See to it that the table's due automatic moves are made."""
        with self._guard:
            has_runner = table_id in self._woken
            self._woken[table_id] = True
        if not has_runner:
            spawn(self._run, table_id)

    def close(self) -> None:
        """Stop after the moves in hand. The next worker to start makes the rest."""
        self._closed.set()
        self._writer.automatic_turns.put(None)
        self._thinking.close()
        give_up = time.monotonic() + 5
        while self._woken and time.monotonic() < give_up:
            time.sleep(0.01)

    def _wake_due(self) -> None:
        while table_id := self._writer.automatic_turns.get():
            self.wake(table_id)

    def _run(self, table_id: str) -> None:
        try:
            while True:
                with self._guard:
                    if self._closed.is_set() or not self._woken[table_id]:
                        del self._woken[table_id]
                        return
                    self._woken[table_id] = False
                self._play_on(table_id)
        except BaseException:
            del self._woken[table_id]
            raise

    def _play_on(self, table_id: str) -> None:
        table = self._cache.get(table_id)
        for _move in range(LONGEST_RUN):
            if self._closed.is_set() or table.match is None or not is_automatic_turn(table):
                return
            try:
                if seat := next((n for n in table.active if table.seats[n - 1].left), None):
                    self._closed.wait(self._undo_pause(table))
                    self._stand_in(table_id, table.version, seat)
                elif asked := asked_bots(table):
                    self._react(table, asked)
                else:
                    self._bot_turn(table)
            except (GameFault, Refusal) as fault:
                self._give_up(table_id, table.version, fault)
            table = self._cache.cached(table_id)
        endless = GameFault(f"bots and stand-ins made {LONGEST_RUN} moves in a row")
        self._give_up(table_id, table.version, endless)

    @with_locked_table
    def _stand_in(self, cached: CachedTable, version: int, seat: int) -> None:
        """Play the game's own stand-in; if that fails, a random move."""
        table = cached.table
        if table.version != version:
            return
        try:
            match, step = self._play.judge(table, seat, "stand-in", Match.stand_in, seat)
        except (GameFault, Refusal):
            at_random = partial(Match.stand_in, at_random=True)
            match, step = self._play.judge(table, seat, "random", at_random, seat)
        self._writer.record(cached, match, step)

    def _bot_turn(self, table: Table) -> None:
        seat = next(seat for seat in table.active if table.seats[seat - 1].is_bot)
        ready_at = time.monotonic() + max(self._usual_pause(), self._undo_pause(table))
        moves = table.moves(seat)
        choice = self._thinking.choose(table, seat, moves) if len(moves) > 1 else None
        if not self._closed.wait(max(0, ready_at - time.monotonic())):
            self._play_choice(table, seat, moves, choice)

    def _react(self, table: Table, seats: list[int]) -> None:
        """Bots may have to think, so they all take as long as a player's page does."""
        seconds = table.pass_after(seats[0]) or 0
        moves = {seat: table.moves(seat) for seat in seats}
        choices = choose_together(
            moves, partial(self._thinking.choose, table), seconds, self._closed
        )
        for seat in seats:
            if not self._closed.is_set():
                self._play_choice(table, seat, moves[seat], choices.get(seat))

    def _usual_pause(self) -> float:
        return self._random.uniform(*BOT_PAUSE) if self._pause else 0

    def _undo_pause(self, table: Table) -> float:
        people = (seat.number for seat in table.seats if not (seat.is_bot or seat.left))
        return UNDO_PAUSE if self._pause and any(map(table.can_undo, people)) else 0

    def _play_choice(
        self, table: Table, seat: int, moves: list[dict[str, Any]], choice: Any
    ) -> None:
        """Play the bot's choice; if the game will not have it, any other legal move."""
        candidates = self._random.sample(moves, len(moves))
        crashes = 0
        for move in [choice, *candidates] if choice else candidates:
            try:
                self._bot_move(table.id, seat, table.prompt(seat), move)
                return
            except Refusal:
                continue
            except GameFault:
                crashes += 1
                if crashes == _CRASHES_PER_TURN:
                    raise
        raise GameFault(f"the game accepted none of the moves that it offered to seat {seat}")

    @with_locked_table
    def _bot_move(
        self, cached: CachedTable, seat: int, prompt: str | None, move: dict[str, Any]
    ) -> None:
        table, action, args = cached.table, move["action"], move["args"]
        if table.prompt(seat) == prompt:
            match, step = self._play.judge(
                table, seat, action, Match.act, seat, action, args, args=args
            )
            self._writer.record(cached, match, step)

    @with_locked_table
    def _give_up(self, cached: CachedTable, version: int, fault: Exception) -> None:
        """Nobody else can make this move, so the table ends rather than waits for ever."""
        if cached.table.version == version:
            self._failures.record(cached.table, "automatic play", fault)
            self._departures.abandon(cached, "fault")
