"""Commits a table's changes, and only then lets anyone hear of them."""

import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import sqlalchemy as sa

from turnery.engine.match import Match, Step
from turnery.storage.database import Database
from turnery.storage.group_commit import GroupCommit
from turnery.storage.moves import MoveRow, insert_moves, step_columns
from turnery.storage.tables import insert_statistics, insert_table, update_table
from turnery.storage.uptime import Uptime
from turnery.tables.background import log
from turnery.tables.bus import Bus
from turnery.tables.cache import CachedTable
from turnery.tables.outcome import Outcome, outcome_of
from turnery.tables.table import Table

FinishHook = Callable[[sa.Connection, Outcome], object]


class TableWriter:
    """The only writer of tables and moves. Its methods raise Conflict when they lose a race."""

    def __init__(
        self, database: Database, bus: Bus, uptime: Uptime, bots_due: SimpleQueue[str | None]
    ) -> None:
        self._database = database
        self._bus = bus
        self._uptime = uptime
        self._moves = GroupCommit(database)
        self._finish_hooks: list[FinishHook] = []
        self._bots_due = bots_due

    def on_finish(self, hook: FinishHook) -> None:
        """Call `hook(conn, outcome)` inside the transaction of each game's last move."""
        self._finish_hooks.append(hook)

    def close(self) -> None:
        self._moves.close()

    def add(self, table: Table) -> None:
        """Store a new table."""
        with self._database.write() as conn:
            insert_table(conn, table)
        self._bus.publish("lobby", {"table": table.id})

    def amend(self, cached: CachedTable, *, creating: Table | None = None, **changes: Any) -> Table:
        """Store a change that is not a move, and with it perhaps a new table."""
        table = cached.table.but(revision=cached.table.revision + 1, **changes)
        with self._database.write() as conn:
            update_table(conn, table)
            if creating:
                insert_table(conn, creating)
        self._announce(cached, table, None)
        return table

    def record(
        self,
        cached: CachedTable,
        match: Match | None,
        step: Step,
        action_id: str | None = None,
        **changes: Any,
    ) -> Table:
        """Store a step, which left `match` behind, along with any `changes` to the table."""
        table, row = self._after(cached.table, match, step, action_id, **changes)
        if table.revision != cached.table.revision:
            with self._database.write() as conn:
                self._store_with_table(conn, table, row)
        else:
            self._moves.store(row)
        self._announce(cached, table, step)
        if row["automatic_next"]:
            self._bots_due.put(table.id)
        return table

    def record_walkover(
        self,
        cached: CachedTable,
        leaving: tuple[Match, Step],
        ending: tuple[Match, Step],
        **changes: Any,
    ) -> Table:
        """Store a departure and the win that it hands over: both, or after a crash neither."""
        left, leaving_row = self._after(cached.table, *leaving, None, **changes)
        ended, ending_row = self._after(left, *ending, None, end_reason="resigned")
        with self._database.write() as conn:
            self._store_with_table(conn, left, leaving_row)
            self._store_with_table(conn, ended, ending_row)
        self._announce(cached, left, leaving[1])
        self._announce(cached, ended, ending[1])
        return ended

    def _after(
        self, before: Table, match: Match | None, step: Step, action_id: str | None, **changes: Any
    ) -> tuple[Table, MoveRow]:
        now = time.time()
        if match and match.finished and changes.get("status") != "abandoned":
            changes |= {"status": "finished", "result": match.result()}
        ends = changes.get("status") in ("finished", "abandoned")
        if ends:
            changes["ended_at"] = now
        if changes:
            changes["revision"] = before.revision + 1
        active = match.active if match and not ends else ()
        info = before.module.info if before.module else None
        turn = before.turn.after(step, active, self._uptime.now(), before.speed, info)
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

    def _store_with_table(self, conn: sa.Connection, table: Table, row: MoveRow) -> None:
        finished = table.status == "finished"
        outcome = outcome_of(table, table.match) if finished and table.match else None
        setup = table.setup.to_json() if table.setup and table.version == 1 else None
        update_table(conn, table, setup)
        insert_moves(conn, [row])
        if outcome:
            insert_statistics(conn, table.id, outcome.statistics, outcome.common)
            for hook in self._finish_hooks:
                _run_hook(hook, conn, outcome)

    def _announce(self, cached: CachedTable, table: Table, step: Step | None) -> None:
        before = cached.table
        cached.advance(table, step)
        users = [
            seat.user
            for seat in table.seats
            if seat.user and (seat.number in before.active) != (seat.number in table.active)
        ]
        stamp = {"table": table.id, "version": table.version, "revision": table.revision}
        self._bus.publish("table", stamp | {"users": users})
        if table.revision != before.revision:
            self._bus.publish("lobby", {"table": table.id})


def is_automatic_turn(table: Table) -> bool:
    """Whether a bot or a stand-in is among those who must act."""
    seats = table.seats
    return any(seats[seat - 1].is_bot or seats[seat - 1].left for seat in table.active)


def _run_hook(hook: FinishHook, conn: sa.Connection, outcome: Outcome) -> None:
    """A faulty hook loses its own writes, but cannot keep a game from ending."""
    try:
        with conn.begin_nested():
            hook(conn, outcome)
    except Exception as error:
        if isinstance(error, sa.exc.OperationalError):
            raise
        log.exception("a finish hook failed", extra={"table": outcome.table_id})
