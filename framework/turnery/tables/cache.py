"""The tables that this worker has in memory, and the lock of each.

Memory is only a cache, and only watched tables hear of other workers' changes. A change made from
an outdated copy collides in the database, and a refusal stands only once the copy is current.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any

from turnery.engine.match import Match, Step
from turnery.modules import Catalog
from turnery.storage.database import DB_TIMEOUT, Database
from turnery.storage.errors import DatabaseUnavailable
from turnery.storage.tables import read_stamp, read_stamps
from turnery.tables.background import attempt, spawn
from turnery.tables.bus import Bus, table_topic
from turnery.tables.failures import Failures
from turnery.tables.loader import load_match, read_table, read_versions
from turnery.tables.refusals import check_table_id
from turnery.tables.table import Table

Listener = Callable[[Table, Step | None], object]

CAPACITY = 2000  # tables that nobody is watching are dropped beyond this
UNUSED_SECONDS = 300.0  # or after this, since they may have ended on another worker
_LONGEST_CATCH_UP = 30  # versions; listeners who are further behind start afresh
_STAMPS_PER_QUERY = 500


class CachedTable:
    """One table in memory. Whoever holds `lock` may replace `table`."""

    __slots__ = ("holders", "id", "listeners", "loaded", "lock", "table", "used_at")
    table: Table

    def __init__(self, table_id: str) -> None:
        self.id = table_id
        self.lock = threading.RLock()
        self.holders = 0
        self.used_at = 0.0
        self.loaded = False
        self.listeners: list[Listener] = []

    def advance(self, table: Table, step: Step | None) -> None:
        """Show a committed change to readers and listeners."""
        self.table, self.loaded = table, True
        for listener in tuple(self.listeners):
            attempt(listener, table, step)


class TableCache:
    """Hands out tables, and lets one change at a time be made to each."""

    def __init__(self, database: Database, catalog: Catalog, bus: Bus, failures: Failures) -> None:
        self._database = database
        self._catalog = catalog
        self._bus = bus
        self._failures = failures
        self._entries: OrderedDict[str, CachedTable] = OrderedDict()
        self._guard = threading.Lock()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, table_id: str) -> Table:
        """The table as the database has it now. Checks nobody's right to see it."""
        cached = self._find(table_id)
        if cached and self._is_usable(cached):
            table = cached.table
            if self._stamp(table_id) == (table.revision, table.version):
                return table  # without waiting behind a move that is being committed
        return self._catch_up(table_id)

    def cached(self, table_id: str) -> Table:
        """The table from memory if it is there. It may be behind another worker's move."""
        cached = self._find(table_id)
        return cached.table if cached and self._is_usable(cached) else self.get(table_id)

    def add(self, table: Table) -> None:
        """Keep a table that was just stored, since it is about to be used."""
        cached = self._hold(table.id)
        if cached.lock.acquire(blocking=False):
            if not cached.loaded:
                cached.advance(table, None)
            cached.lock.release()
        self._release(cached)

    @contextmanager
    def lock(self, table_id: str, load: bool = True) -> Iterator[CachedTable]:
        """The table for the caller alone, from memory if it is there."""
        cached = self._hold(table_id)
        try:
            # Trying first spares a timer, which costs more than the lock.
            if not (cached.lock.acquire(False) or cached.lock.acquire(timeout=2 * DB_TIMEOUT)):
                raise DatabaseUnavailable("the table is waiting for the database")
            try:
                if load and not self._is_usable(cached):
                    self.refresh(cached)
                yield cached
            finally:
                cached.lock.release()
        finally:
            self._release(cached)

    def watch(self, table_id: str, listener: Listener) -> tuple[Table, Callable[[], None]]:
        """The table now, and the function that ends the watch.

        `listener(table, step)` then hears of every version in order, whichever worker made it.
        Without a step, something else changed or versions were skipped. It is called under the
        table's lock, so it should only queue what it hears.
        """
        check_table_id(table_id)
        unsubscribe = self._bus.subscribe(table_topic(table_id), partial(self._hear, table_id))
        try:
            with self.lock(table_id, load=False) as cached:
                table = self.refresh(cached)
                self._hold(table_id).listeners.append(listener)
        except BaseException:
            unsubscribe()
            raise

        def end() -> None:
            with suppress(ValueError):
                cached.listeners.remove(listener)
                unsubscribe()
                self._release(cached)

        return table, end

    def heal(self) -> None:
        """Bring watched tables up to date, in case a message was lost or a game was reloaded."""
        long_ago = time.monotonic() - UNUSED_SECONDS
        with self._guard:
            entries = list(self._entries.values())
            for cached in entries:
                if not cached.holders and cached.used_at < long_ago:
                    del self._entries[cached.id]
        watched = [cached for cached in entries if cached.listeners]
        for start in range(0, len(watched), _STAMPS_PER_QUERY):
            batch = watched[start : start + _STAMPS_PER_QUERY]
            with self._database.read() as conn:
                stamps = read_stamps(conn, [cached.id for cached in batch])
            for cached in batch:
                revision, version = stamps.get(cached.id, (0, 0))
                behind = revision > cached.table.revision or version > cached.table.version
                if behind or not self._is_usable(cached):
                    spawn(self._catch_up, cached.id)

    def refresh(self, cached: CachedTable, heard: tuple[int, int] | None = None) -> Table:
        """Bring a locked table up to the database, step by step if anyone is watching.

        Having `heard` the revision and version of the very next move saves asking for them.
        """
        known = cached.table if cached.loaded else None
        revision = version = 0
        if known and self._is_usable(cached):
            next_move = known.revision, known.version + 1
            revision, version = next_move if heard == next_move else self._stamp(cached.id)
        if known and revision == known.revision:
            if version == known.version:
                return known
            table = known.but(version=version)  # only ordinary moves were made
        else:
            table = read_table(self._database, self._catalog.games, cached.id)
        if not table.version:
            cached.advance(table, None)
            return table
        missed = table.version - known.version if known and known.module is table.module else 0
        stepwise = bool(cached.listeners) and 0 < missed <= _LONGEST_CATCH_UP
        first = table.version - missed + 1 if stepwise else table.version
        for then, step in read_versions(self._database, table, first, table.version):
            table_then = then.but(match=self._try_to_load(table, step))
            cached.advance(table_then, step if stepwise else None)
        return cached.table

    def _hear(self, table_id: str, news: dict[str, Any]) -> None:
        if (cached := self._entries.get(table_id)) is None:
            return
        known = cached.table if cached.loaded else None
        if not known or news["version"] > known.version or news["revision"] > known.revision:
            spawn(self._catch_up, table_id, (news["revision"], news["version"]))

    def _catch_up(self, table_id: str, heard: tuple[int, int] | None = None) -> Table:
        with self.lock(table_id, load=False) as cached:
            return self.refresh(cached, heard)

    def _find(self, table_id: object) -> CachedTable | None:
        return self._entries.get(table_id) if isinstance(table_id, str) else None

    def _hold(self, table_id: str) -> CachedTable:
        with self._guard:
            cached = self._find(table_id)
            if cached is None:
                check_table_id(table_id)
                self._make_room()
                cached = self._entries[table_id] = CachedTable(table_id)
            self._entries.move_to_end(table_id)
            cached.holders += 1
            return cached

    def _release(self, cached: CachedTable) -> None:
        with self._guard:
            cached.holders -= 1
            cached.used_at = time.monotonic()
            if not cached.holders and not (cached.loaded and cached.table.ended_at is None):
                del self._entries[cached.id]

    def _make_room(self) -> None:
        unheld = (table_id for table_id, cached in self._entries.items() if not cached.holders)
        for table_id in list(islice(unheld, max(0, len(self._entries) + 1 - CAPACITY))):
            del self._entries[table_id]

    def _is_usable(self, cached: CachedTable) -> bool:
        return cached.loaded and cached.table.module is self._catalog.games.get(cached.table.game)

    def _stamp(self, table_id: str) -> tuple[int, int]:
        with self._database.read() as conn:
            return read_stamp(conn, table_id)

    def _try_to_load(self, table: Table, step: Step) -> Match | None:
        try:
            return load_match(table, step)
        except Exception as error:
            self._failures.record(table, "load", error)
            return None
