"""Stops a table's clocks while its game's code lets a player make no move.

A table is examined when its code fails, and all are when new code comes, whether or not anyone
looks at them. The stop is stored, so it holds on every worker and across restarts. A move ends it.
"""

import random
import threading
import time
from typing import Any

from turnery.engine.errors import GameFault, Refusal
from turnery.modules import Catalog, GameModule
from turnery.storage.clocks import running_clocks
from turnery.storage.database import Database
from turnery.storage.errors import DatabaseUnavailable
from turnery.storage.uptime import Uptime
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.failures import Failures
from turnery.tables.loader import load_match, read_steps, read_table
from turnery.tables.refusals import working_copy
from turnery.tables.retry import with_locked_table
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog
from turnery.tables.writer import TableWriter
from turnery.views.render.board import render_board

RECHECK_SECONDS = 60.0
_MOVES_PER_ACTION = 5
_REST_PER_WORK = 4  # so that a large site's survey leaves room for moves


class ClockStops:
    def __init__(
        self,
        database: Database,
        catalog: Catalog,
        cache: TableCache,
        writer: TableWriter,
        failures: Failures,
        uptime: Uptime,
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._cache = cache
        self._writer = writer
        self._failures = failures
        self._uptime = uptime
        self._surveyed: dict[str, GameModule] | None = None
        self._recheck_at: dict[str, float] = {}

    def survey(self, until: threading.Event) -> None:
        """Examine the running tables of each game whose code is new to this worker."""
        known, games, since = self._surveyed, dict(self._catalog.games), self._uptime.now()
        new = {
            name
            for name in (*games, *(known or ()))
            if games.get(name) is not (known or {}).get(name)
        }
        if known is not None and not new:
            return
        with self._database.read() as conn:
            running = running_clocks(conn)
        for table_id, game, turn in running:
            if known is None or game in new:
                began = time.process_time()
                if "stopped" in turn or not self._looks_sound(table_id):
                    self._examine(table_id, since)
                if until.wait(min(1, _REST_PER_WORK * (time.process_time() - began))):
                    return
        self._surveyed = games

    def examine_failed(self) -> None:
        """Examine the tables whose code has just failed, and now and then those stopped here."""
        now = time.monotonic()
        due = [table_id for table_id, at in list(self._recheck_at.items()) if at < now]
        failed = self._failures.unexamined
        for table_id, since in (dict.fromkeys(due, self._uptime.now()) | failed).items():
            self._examine(table_id, since)
            failed.pop(table_id, None)

    def _looks_sound(self, table_id: str) -> bool:
        """Not through the cache, which would fill with tables that nobody is using."""
        try:
            table = read_table(self._database, self._catalog.games, table_id)
            [(step, _turn)] = read_steps(self._database, table, table.version, table.version)
            return _everyone_can_move(table.but(match=load_match(table, step)))
        except DatabaseUnavailable:
            raise
        except Exception:
            return False

    @with_locked_table
    def _examine(self, cached: CachedTable, since: float) -> None:
        table = self._cache.refresh(cached)
        self._recheck_at.pop(table.id, None)
        if table.status != "playing":
            return
        if _everyone_can_move(table):
            if table.turn.stopped is not None:
                self._writer.amend(cached, turn=table.turn.resume(self._uptime.now()))
            return
        if table.turn.stopped is None:
            self._writer.amend(cached, turn=table.turn.stop(since))
        if not table.broken:  # the fault may pass with no new code, as when time ran out
            self._recheck_at[table.id] = time.monotonic() + RECHECK_SECONDS


def _everyone_can_move(table: Table) -> bool:
    if table.match is None or table.module is None:
        return False
    try:
        for seat in (seat.number for seat in table.people if seat.number in table.active):
            table.view(seat)
            with watchdog((table.id, "screen")):
                render_board(table.module, table.match, seat)
            if not _has_a_working_move(table, seat):
                return False
    except Exception:
        return False
    return True


def _has_a_working_move(table: Table, seat: int) -> bool:
    """One crashing move among others stops no clock, or a player could stall with it."""
    by_action: dict[str, list[dict[str, Any]]] = {}
    for move in table.moves(seat):
        by_action.setdefault(move["action"], []).append(move["args"])
    crashed = False
    for action, choices in by_action.items():
        for args in random.Random(0).sample(choices, min(len(choices), _MOVES_PER_ACTION)):
            try:
                with watchdog((table.id, seat, action)):
                    working_copy(table).act(seat, action, args)
            except GameFault:
                crashed = True
            except Refusal:
                continue
            else:
                return True
    return bool(by_action) and not crashed
