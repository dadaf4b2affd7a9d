"""The chores that keep tables moving when nobody asks. Every worker does them all."""

import threading
import time
from collections.abc import Callable
from functools import partial

from turnery.storage import table_lists
from turnery.storage.database import Database
from turnery.storage.tables import read_summaries
from turnery.storage.uptime import BEAT_SECONDS, Uptime
from turnery.tables.autoplay import Autoplay
from turnery.tables.background import attempt, repeat, spawn
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.clock_stops import ClockStops
from turnery.tables.departures import Departures
from turnery.tables.retry import with_locked_table
from turnery.tables.speeds import DAY, SPEEDS
from turnery.tables.table import Listing

EXAMINE_SECONDS = 0.5
HEAL_SECONDS = 3.0
ORPHAN_SECONDS = 5.0  # an automatic move that is this overdue has lost its worker
TIDY_SECONDS = 60.0
STOPPED_FOR = 30 * DAY  # the time to mend a game before its stopped tables expire
BATCH_PAUSE_SECONDS = 0.5


class Upkeep:
    """Runs the clocks, heals lost messages, takes over dead workers' bots, expires idle tables."""

    def __init__(
        self,
        database: Database,
        cache: TableCache,
        autoplay: Autoplay,
        departures: Departures,
        clock_stops: ClockStops,
        uptime: Uptime,
    ) -> None:
        self._database = database
        self._cache = cache
        self._autoplay = autoplay
        self._departures = departures
        self._clock_stops = clock_stops
        self._uptime = uptime
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def start(self, *batches: Callable[[], bool]) -> None:
        """Each of `batches` does some work on old data, and says whether more may be left."""
        attempt(self._uptime.beat)
        self._threads = [
            spawn(self.adopt_orphans, float("-inf")),
            *(spawn(self._work_in_batches, batch) for batch in batches),
            repeat(self._uptime.beat, BEAT_SECONDS, self._stop),
            repeat(
                partial(self._clock_stops.survey, self._stop),
                EXAMINE_SECONDS,
                self._stop,
                at_once=True,
            ),
            repeat(self._clock_stops.examine_failed, EXAMINE_SECONDS, self._stop),
            repeat(self._cache.heal, HEAL_SECONDS, self._stop),
            repeat(lambda: self.adopt_orphans(ORPHAN_SECONDS), ORPHAN_SECONDS, self._stop),
            repeat(self.tidy, TIDY_SECONDS, self._stop, at_once=True),
        ]

    def stop(self) -> None:
        self._stop.set()
        give_up = time.monotonic() + 5
        for thread in self._threads:
            thread.join(max(0, give_up - time.monotonic()))

    def adopt_orphans(self, overdue: float) -> None:
        """Take on the automatic moves that have been due for this many seconds."""
        with self._database.read() as conn:
            table_ids = table_lists.awaiting_automatic_move(conn, self._uptime.now() - overdue)
        for table_id in table_ids:
            self._autoplay.wake(table_id)

    def tidy(self) -> None:
        """Expire forgotten tables, and unseat any removed user whom a crash left seated."""
        soonest_open = min(speed.open_for for speed in SPEEDS.values())
        soonest_idle = min(speed.idle_for for speed in SPEEDS.values())
        with self._database.read() as conn:
            suspects = table_lists.open_since(conn, time.time() - soonest_open)
            suspects += table_lists.idle(conn, self._uptime.now() - soonest_idle)
            removed = table_lists.removed_but_seated(conn)
        for user in removed:
            self._departures.remove_user(user)
        for table_id in suspects:
            if self._stop.is_set():
                return
            with self._database.read() as conn:
                [table] = map(Listing.from_summary, read_summaries(conn, [table_id]))
            if self._is_forgotten(table):
                attempt(self._expire, table_id)

    def _work_in_batches(self, batch: Callable[[], bool]) -> None:
        """A backlog is worked off in batches, with pauses that leave the database to moves."""

        def work_off() -> None:
            while batch() and not self._stop.wait(BATCH_PAUSE_SECONDS):
                pass

        attempt(work_off)
        while not self._stop.wait(TIDY_SECONDS):
            attempt(work_off)

    def _is_forgotten(self, table: Listing) -> bool:
        if table.status == "open":
            return time.time() - table.created_at > table.speed.open_for
        idle = self._uptime.now() - table.turn.since
        allowed = table.speed.idle_for if table.turn.stopped is None else STOPPED_FOR
        return table.status == "playing" and idle > allowed

    @with_locked_table
    def _expire(self, cached: CachedTable) -> None:
        if self._is_forgotten(cached.table):
            self._departures.abandon(cached, "expired")
