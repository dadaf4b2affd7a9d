"""The tables that this worker has in memory, and who watches them.

Memory is only a cache. A change made from an outdated copy collides in the database, and a
refusal stands only once the copy is known to be current.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Step
from turnery.engine.text import _
from turnery.modules import Catalog
from turnery.storage.database import DB_TIMEOUT, Database
from turnery.storage.errors import Conflict, DatabaseUnavailable
from turnery.storage.tables import read_stamp, read_stamps
from turnery.tables.background import attempt, spawn
from turnery.tables.failures import Failures
from turnery.tables.loader import load_match, read_table, read_versions
from turnery.tables.refusals import check_table_id
from turnery.tables.table import Table

T = TypeVar("T")
Watcher = Callable[[Table, Step | None], object]

CAPACITY = 2000  # tables that nobody is watching are dropped beyond this
_LONGEST_CATCH_UP = 30  # versions; watchers who are further behind start afresh
_RETRIES = 50
_STAMPS_PER_QUERY = 500


class CachedTable:
    """One table in memory. Whoever holds `lock` may replace `table`."""

    __slots__ = ("announcing", "holders", "id", "loaded", "lock", "table", "watchers")
    table: Table

    def __init__(self, table_id: str) -> None:
        self.id = table_id
        self.lock = threading.RLock()
        self.holders = 0
        self.loaded = False
        self.announcing = False
        self.watchers: list[Watcher] = []

    def advance(self, table: Table, step: Step | None) -> None:
        """Show a committed change to readers and watchers."""
        self.table, self.loaded, self.announcing = table, True, True
        try:
            for watcher in tuple(self.watchers):
                attempt(watcher, table, step)
        finally:
            self.announcing = False


class TableCache:
    """Hands out tables, and runs the changes to each one at a time."""

    def __init__(self, database: Database, catalog: Catalog, failures: Failures) -> None:
        self._database = database
        self._catalog = catalog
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
        return self._holding(table_id, self._refresh)

    def cached(self, table_id: str) -> Table:
        """The table from memory if it is there. It may be behind another worker's move."""
        cached = self._find(table_id)
        return cached.table if cached and self._is_usable(cached) else self.get(table_id)

    def watch(self, table_id: str, watcher: Watcher) -> tuple[Table, Callable[[], None]]:
        """The table now, and the function that ends the watch.

        `watcher(table, step)` then hears of every version in order, whichever worker made it.
        Without a step, something else changed or versions were skipped. It must not block.
        """

        def begin(cached: CachedTable) -> tuple[Table, Callable[[], None]]:
            def end() -> None:
                with suppress(ValueError):
                    cached.watchers.remove(watcher)
                    self._release(cached)

            table = self._refresh(cached)
            self._hold(table_id).watchers.append(watcher)
            return table, end

        return self._holding(table_id, begin)

    def change(
        self, table_id: str, work: Callable[[CachedTable], T], *, hopeful: bool = False
    ) -> T:
        """Run `work` on the table, again after each race that it loses.

        A `hopeful` change starts from memory, without first asking the database.
        """

        def persist(cached: CachedTable) -> T:
            if not (hopeful and self._is_usable(cached)):
                self._refresh(cached)
            for _attempt in range(_RETRIES):
                try:
                    return work(cached)
                except Conflict:
                    self._refresh(cached)
                except (Refusal, GameFault):
                    judged = cached.table
                    if self._refresh(cached) is judged:
                        raise
            raise Refusal("busy", _("This table is busy. Please try again."))

        return self._holding(table_id, persist)

    def hear(self, news: dict[str, Any]) -> None:
        """Follow a change that was announced on the bus."""
        cached = self._entries.get(news["table"])
        if cached is None:
            return
        known = cached.table if cached.loaded else None
        if known and news["version"] <= known.version and news["revision"] <= known.revision:
            return
        with self._guard:
            if not cached.holders:
                self._entries.pop(cached.id, None)
                return
        heard = news["revision"], news["version"]
        spawn(self._holding, cached.id, lambda held: self._refresh(held, heard))

    def heal(self) -> None:
        """Bring watched tables up to date, in case a message was lost or a game was reloaded."""
        with self._guard:
            watched = [cached for cached in self._entries.values() if cached.watchers]
        for start in range(0, len(watched), _STAMPS_PER_QUERY):
            batch = watched[start : start + _STAMPS_PER_QUERY]
            with self._database.read() as conn:
                stamps = read_stamps(conn, [cached.id for cached in batch])
            for cached in batch:
                revision, version = stamps.get(cached.id, (0, 0))
                behind = revision > cached.table.revision or version > cached.table.version
                if behind or not self._is_usable(cached):
                    spawn(self._holding, cached.id, self._refresh)

    def _find(self, table_id: object) -> CachedTable | None:
        return self._entries.get(table_id) if isinstance(table_id, str) else None

    def _holding(self, table_id: str, work: Callable[[CachedTable], T]) -> T:
        cached = self._hold(table_id)
        try:
            if not cached.lock.acquire(timeout=2 * DB_TIMEOUT):
                raise DatabaseUnavailable("the table is waiting for the database")
            try:
                return work(cached)
            finally:
                cached.lock.release()
        finally:
            self._release(cached)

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

    def _refresh(self, cached: CachedTable, heard: tuple[int, int] | None = None) -> Table:
        """Catch up with the database, step by step if anyone is watching.

        Having `heard` the revision and version of the very next move saves asking for them.
        """
        known = cached.table if cached.loaded else None
        if known and cached.announcing:  # a watcher is asking
            return known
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
        stepwise = bool(cached.watchers) and 0 < missed <= _LONGEST_CATCH_UP
        first = table.version - missed + 1 if stepwise else table.version
        for then, step in read_versions(self._database, table, first, table.version):
            table_then = then.but(match=self._try_to_load(table, step))
            cached.advance(table_then, step if stepwise else None)
        return cached.table

    def _try_to_load(self, table: Table, step: Step) -> Match | None:
        try:
            return load_match(table, step)
        except Exception as error:
            self._failures.record(table, "load", error)
            return None
