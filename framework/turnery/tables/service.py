"""Puts together the parts that run tables, for pages, the API, sockets and bots."""

from collections.abc import Callable
from typing import Any

from turnery.modules import Catalog
from turnery.storage.database import Database
from turnery.storage.retention import Retention
from turnery.storage.tables import read_stamps, touch_tables_of
from turnery.storage.uptime import Uptime
from turnery.tables.archive import Archive
from turnery.tables.autoplay import Autoplay
from turnery.tables.backfill import Backfill
from turnery.tables.background import spawn
from turnery.tables.bots.thinking import BOT_CORES, Thinking
from turnery.tables.bus import LOBBY, RESYNC, Bus, table_topic
from turnery.tables.cache import TableCache
from turnery.tables.chat import Chat
from turnery.tables.clock_stops import ClockStops
from turnery.tables.departures import Departures
from turnery.tables.export import export_table
from turnery.tables.failures import Failures
from turnery.tables.invitations import Invitations
from turnery.tables.lists import Lists
from turnery.tables.lobby import Lobby
from turnery.tables.matchmaking import Matchmaking
from turnery.tables.notices import TableNotices
from turnery.tables.play import Play
from turnery.tables.refusals import check_access
from turnery.tables.scorer import Scorer
from turnery.tables.seat_transfer import SeatTransfer
from turnery.tables.table import Listing, Table
from turnery.tables.upkeep import Upkeep
from turnery.tables.writer import TableWriter


class TableService:
    """All the tables of a site, as one worker serves them. Its attributes are the parts.

    An operation raises Refusal if it is not allowed, GameFault if the game's code crashed, and
    DatabaseUnavailable if it cannot tell whether it was stored. Without `limits`, users may sit at
    any number of tables and bots do not pause. `require_playable(game, user)` forbids a game to a
    user by raising a Refusal.
    """

    def __init__(
        self,
        database: Database,
        catalog: Catalog,
        bus: Bus,
        limits: bool = True,
        require_playable: Callable[[str, int], object] = lambda game, user: None,
        bot_cores: float = BOT_CORES,
    ) -> None:
        self._database = database
        self._bus = bus
        self.uptime = uptime = Uptime(database)
        self.failures = failures = Failures(database, uptime)
        self.cache = cache = TableCache(database, catalog, bus, failures)
        self.writer = writer = TableWriter(database, bus, uptime)
        scorer = Scorer(database, catalog)
        writer.on_finish(scorer.record)
        writer.on_abandon(scorer.record_forfeits)
        self.backfill = Backfill(database, catalog, scorer)
        self.play = play = Play(database, cache, writer, failures)
        self.invitations = Invitations(database, cache, writer, require_playable, limits)
        self.lobby = Lobby(
            database, catalog, cache, writer, failures, self.invitations, require_playable, limits
        )
        self.matchmaking = Matchmaking(database, cache, self.lobby)
        self.departures = departures = Departures(database, cache, writer, play, uptime)
        self.seat_transfer = SeatTransfer(database, cache, writer, departures)
        thinking = Thinking(database, failures, bot_cores)
        self.autoplay = Autoplay(cache, writer, play, departures, failures, thinking, pause=limits)
        self.clock_stops = ClockStops(database, catalog, cache, writer, failures, uptime)
        self.upkeep = Upkeep(database, cache, self.autoplay, departures, self.clock_stops, uptime)
        self.archive = Archive(database, failures)
        self.chat = Chat(database, cache, bus)
        self.lists = Lists(database)
        self.notices = TableNotices(database, uptime, writer.take_changed)
        self._unsubscribe = bus.subscribe(RESYNC, lambda message: spawn(cache.heal))

    def open(self, keep_replays: float | None = None) -> None:
        """Start a serving worker's background work. Clocks run only while some worker serves."""
        self.upkeep.start(
            Retention(self._database, keep_replays).remove_some, self.backfill.fill_some
        )
        self.notices.start()

    def close(self) -> None:
        """Stop all background work, once the moves in hand are committed."""
        self._unsubscribe()
        self.upkeep.stop()
        self.notices.stop()
        self.autoplay.close()
        self.writer.close()

    def view(self, table_id: str, user: int | None, admin: bool = False) -> Table:
        """The table as it is now, if the user may see it."""
        table = self.cache.get(table_id)
        if not admin:
            check_access(table, user)
        return table

    def clocks(self, table: Listing) -> list[dict[str, Any]]:
        """Each seat's `remaining` seconds, and whether its clock is `running` and it is `late`."""
        now, speed = self.uptime.now(), table.speed
        clocks = [table.turn.clock(seat.number, now, speed) for seat in table.seats]
        for seat, clock in zip(table.seats, clocks, strict=True):
            if clock["late"] and (seat.is_bot or seat.left):
                clock["late"] = False
        return clocks

    def refresh_user(self, user: int) -> None:
        """Show a user's new name or standing at their unfinished tables."""
        with self._database.write() as conn:
            stamps = read_stamps(conn, touch_tables_of(conn, user))
        for table_id, (revision, version) in stamps.items():
            self._bus.publish(table_topic(table_id), {"version": version, "revision": revision})
            self._bus.publish(LOBBY, {"table": table_id})

    def export(self, table_id: str) -> dict[str, Any]:
        """The whole game as JSON, without names. It holds every secret, so it is for admins."""
        return export_table(self._database, self.cache.get(table_id))
