"""Commits a table's changes, and only then lets anyone hear of them."""

import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any

import sqlalchemy as sa

from turnery.engine.match import Match, Step
from turnery.storage.clocks import update_clocks
from turnery.storage.database import Database
from turnery.storage.group_commit import GroupCommit
from turnery.storage.moves import MoveRow, insert_moves, step_columns
from turnery.storage.tables import insert_statistics, insert_table, update_table
from turnery.storage.uptime import Uptime
from turnery.tables.background import log
from turnery.tables.bus import LOBBY, Bus, table_topic, turn_topic
from turnery.tables.cache import CachedTable
from turnery.tables.notices import note_change
from turnery.tables.outcome import Outcome, outcome_of, shown_scores
from turnery.tables.table import Table

FinishHook = Callable[[sa.Connection, Outcome], object]
AbandonHook = Callable[[sa.Connection, Table], object]


class TableWriter:
    """The only writer of tables and moves. Its methods raise Conflict when they lose a race."""

    def __init__(self, database: Database, bus: Bus, uptime: Uptime) -> None:
        self._database = database
        self._bus = bus
        self._uptime = uptime
        self._moves = GroupCommit(database)
        self._finish_hooks: list[FinishHook] = []
        self._abandon_hooks: list[AbandonHook] = []
        self._changed: set[str] = set()
        self.automatic_turns: SimpleQueue[str | None] = SimpleQueue()
        """The ids of tables at which a bot or stand-in has become due."""

    def on_finish(self, hook: FinishHook) -> None:
        """Call `hook(conn, outcome)` inside the transaction of each game's last move."""
        self._finish_hooks.append(hook)

    def on_abandon(self, hook: AbandonHook) -> None:
        """Call `hook(conn, table)` inside the transaction that abandons a running game."""
        self._abandon_hooks.append(hook)

    def take_changed(self) -> list[str]:
        """The tables whose notices may be behind, since the last call."""
        return [self._changed.pop() for _each in range(len(self._changed))]

    def close(self) -> None:
        self._moves.close()

    def add(self, table: Table, check: Callable[[sa.Connection], None] | None = None) -> None:
        """Store a new table, unless `check` raises in the same transaction."""
        with self._database.write() as conn:
            if check:
                check(conn)
            insert_table(conn, table)
        self._bus.publish(LOBBY, {"table": table.id})

    def add_started(
        self,
        table: Table,
        match: Match,
        step: Step,
        along: Callable[[sa.Connection, Table], None] | None = None,
        **changes: Any,
    ) -> Table:
        """Store a new table together with its first step, unless `along` raises after them."""
        started, row = self._after(table, match, step, None, **changes)
        with self._database.write() as conn:
            insert_table(conn, table)
            self._store_with_table(conn, table, started, row)
            if along:
                along(conn, started)
        self._tell_others(table, started, step)
        return started

    def amend(self, cached: CachedTable, *, creating: Table | None = None, **changes: Any) -> Table:
        """Store a change that is not a move, and with it perhaps a new table."""
        table = cached.table.but(revision=cached.table.revision + 1, **changes)
        with self._database.write() as conn:
            update_table(conn, cached.table, table)
            note_change(conn, cached.table, table)
            if "turn" in changes:
                update_clocks(conn, table.id, table.version, table.turn.since, table.turn.to_json())
            if creating:
                insert_table(conn, creating)
        self.queue_news(cached, table, None)
        return table

    def commit(
        self,
        before: Table,
        match: Match | None,
        step: Step,
        action_id: str | None = None,
        **changes: Any,
    ) -> Table:
        """Store a step, which left `match` behind, along with any `changes` to the table."""
        table, row = self._after(before, match, step, action_id, **changes)
        if table.revision == before.revision:
            self._moves.store(row)
        else:
            with self._database.write() as conn:
                self._store_with_table(conn, before, table, row)
        return table

    def queue_news(self, cached: CachedTable, table: Table, step: Step | None) -> None:
        """Make a committed change the cached one, and queue it for viewers, workers and bots."""
        before = cached.table
        cached.advance(table, step)
        self._tell_others(before, table, step)

    def record(
        self,
        cached: CachedTable,
        match: Match | None,
        step: Step,
        action_id: str | None = None,
        **changes: Any,
    ) -> Table:
        """Commit a step and queue the news of it."""
        table = self.commit(cached.table, match, step, action_id, **changes)
        self.queue_news(cached, table, step)
        return table

    def record_walkover(
        self,
        cached: CachedTable,
        leaving: tuple[Match, Step],
        ending: tuple[Match, Step],
        end_reason: str,
        **changes: Any,
    ) -> Table:
        """Store a departure and the win that it hands over: both, or after a crash neither."""
        left, leaving_row = self._after(cached.table, *leaving, None, **changes)
        ended, ending_row = self._after(left, *ending, None, end_reason=end_reason)
        with self._database.write() as conn:
            self._store_with_table(conn, cached.table, left, leaving_row)
            self._store_with_table(conn, left, ended, ending_row)
        self.queue_news(cached, left, leaving[1])
        self.queue_news(cached, ended, ending[1])
        return ended

    def _after(
        self, before: Table, match: Match | None, step: Step, action_id: str | None, **changes: Any
    ) -> tuple[Table, MoveRow]:
        now = time.time()
        if match and match.finished and changes.get("status") != "abandoned":
            changes |= {"status": "finished", "result": match.result()}
            changes["shown_scores"] = shown_scores(before, match, changes["result"])
        ends = changes.get("status") in ("finished", "abandoned")
        if ends:
            changes["ended_at"] = now
        if changes:
            changes["revision"] = before.revision + 1
        active = match.active if match and not ends else ()
        info = before.module.info if before.module else None
        turn = before.turn
        if not _is_only_a_setting(before, match, step):
            turn = turn.after(step, active, self._uptime.now(), before.speed, info)
        columns, tail = step_columns(step, before.tail)
        table = before.but(version=step.version, turn=turn, match=match, tail=tail, **changes)
        return table, columns | {
            "table_id": table.id,
            "action_id": action_id,
            "at": now,
            "uptime": turn.since,
            "turn": turn.to_json(),
            "automatic_next": is_automatic_turn(table),
        }

    def _store_with_table(
        self, conn: sa.Connection, before: Table, table: Table, row: MoveRow
    ) -> None:
        finished = table.status == "finished"
        outcome = outcome_of(table, table.match.statistics()) if finished and table.match else None
        setup = table.setup.to_json() if table.setup and table.version == 1 else None
        update_table(conn, before, table, setup)
        insert_moves(conn, [row])
        note_change(conn, before, table)
        if outcome:
            insert_statistics(conn, table.id, outcome.statistics, outcome.common)
            for hook in self._finish_hooks:
                _run_hook(partial(hook, conn, outcome), conn, table.id)
        elif table.status == "abandoned":
            for on_abandon in self._abandon_hooks:
                _run_hook(partial(on_abandon, conn, table), conn, table.id)

    def _tell_others(self, before: Table, table: Table, step: Step | None) -> None:
        publish = self._bus.publish
        publish(table_topic(table.id), {"version": table.version, "revision": table.revision})
        for number in set(before.active).symmetric_difference(table.active):
            if user := table.seats[number - 1].user:
                publish(turn_topic(user), {})
        if table.revision != before.revision:
            publish(LOBBY, {"table": table.id})
        if table.revision != before.revision or not table.speed.real_time:
            self._changed.add(table.id)
        if step and is_automatic_turn(table):
            self.automatic_turns.put(table.id)


def is_automatic_turn(table: Table) -> bool:
    """Whether a bot or a stand-in is among those who must act."""
    seats = table.seats
    return any(seats[seat - 1].is_bot or seats[seat - 1].left for seat in table.active)


def _is_only_a_setting(before: Table, match: Match | None, step: Step) -> bool:
    """Whether the step changes a standing answer, and answers no waiting reaction with it."""
    if step.kind != "standing" or match is None:
        return False
    return match.prompt(step.seat) == before.prompt(step.seat)


def _run_hook(hook: Callable[[], object], conn: sa.Connection, table_id: str) -> None:
    """A faulty hook loses its own writes, but cannot keep a game from ending."""
    try:
        with conn.begin_nested():
            hook()
    except Exception as error:
        if isinstance(error, sa.exc.OperationalError):
            raise
        log.exception("a finish hook failed", extra={"table": table_id})
