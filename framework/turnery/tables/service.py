"""The one path to a table, for pages, the API, sockets and bots."""

from collections.abc import Callable
from typing import Any

from turnery.modules import Catalog
from turnery.storage.database import Database
from turnery.storage.tables import read_stamps, touch_tables_of
from turnery.storage.uptime import Uptime
from turnery.tables.archive import Archive, export_table
from turnery.tables.autoplay import Autoplay
from turnery.tables.background import spawn
from turnery.tables.bus import RESYNC, Bus
from turnery.tables.cache import TableCache
from turnery.tables.chat import Chat
from turnery.tables.departures import Departures
from turnery.tables.failures import Failures
from turnery.tables.lists import Lists
from turnery.tables.lobby import Lobby
from turnery.tables.play import Play
from turnery.tables.refusals import check_access
from turnery.tables.table import Listing, Table
from turnery.tables.upkeep import Upkeep
from turnery.tables.writer import TableWriter


class TableService:
    """All the tables of a site, as one worker serves them.

    An operation raises Refusal if it is not allowed, GameFault if the game's code crashed, and
    DatabaseUnavailable if it cannot tell whether it was stored. Without `limits`, users may sit at
    any number of tables and bots do not pause.
    """

    def __init__(self, database: Database, catalog: Catalog, bus: Bus, limits: bool = True) -> None:
        self.vet: Callable[[str, int], object] = lambda game, user: None
        """Called with a game and a user before they play it. Raises a Refusal to forbid that."""

        self._database = database
        self._bus = bus
        self._uptime = uptime = Uptime(database)
        failures = Failures(database)
        self._cache = cache = TableCache(database, catalog, failures)
        self._writer = writer = TableWriter(database, bus, uptime)
        play = Play(database, cache, writer, failures)
        lobby = Lobby(database, catalog, cache, writer, failures, self._vet, limits)
        departures = Departures(database, cache, writer, play, uptime)
        self._autoplay = Autoplay(cache, play, departures, failures, pause=limits)
        self._upkeep = Upkeep(database, cache, self._autoplay, departures, uptime)
        archive, chat, lists = (
            Archive(database, failures),
            Chat(database, cache, bus),
            Lists(database),
        )
        writer.on_automatic_turn = self._autoplay.wake
        self._subscriptions = [
            bus.subscribe("table", cache.hear),
            bus.subscribe(RESYNC, lambda message: spawn(cache.heal)),
        ]

        self.get = cache.get
        self.cached = cache.cached
        self.watch = cache.watch

        self.create = lobby.create
        self.join = lobby.join
        self.add_bot = lobby.add_bot
        self.remove_bot = lobby.remove_bot
        self.start = lobby.start
        self.rematch = lobby.rematch

        self.act = play.act
        self.undo = play.undo
        self.on_finish = writer.on_finish

        self.leave = departures.leave
        self.resign = departures.resign
        self.replace_late = departures.replace_late
        self.vote_abandon = departures.vote_abandon
        self.end = departures.end
        self.remove_user = departures.remove_user

        self.say = chat.say
        self.chat = chat.lines
        self.log = archive.log
        self.history = archive.history
        self.statistics = archive.statistics
        self.failures = failures.newest
        self.record_failure = failures.record

        self.my_tables = lists.my_tables
        self.open_tables = lists.open_tables
        self.running_tables = lists.running_tables
        self.finished_tables = lists.finished_tables

    def open(self) -> None:
        """Start a serving worker's background work. Clocks run only while some worker serves."""
        self._upkeep.start()

    def close(self) -> None:
        """Stop all background work, once the moves in hand are committed."""
        while self._subscriptions:
            self._subscriptions.pop()()
        self._upkeep.stop()
        self._autoplay.close()
        self._writer.close()

    def view(self, table_id: str, user: int | None, admin: bool = False) -> Table:
        """The table as it is now, if the user may see it."""
        table = self.get(table_id)
        if not admin:
            check_access(table, user)
        return table

    def clocks(self, table: Listing) -> list[dict[str, Any]]:
        """Each seat's `remaining` seconds, and whether its clock is `running` and it is `late`."""
        now, speed = self._uptime.now(), table.speed
        clocks = [table.turn.clock(seat.number, now, speed) for seat in table.seats]
        for seat, clock in zip(table.seats, clocks, strict=True):
            clock["late"] &= not (seat.is_bot or seat.left)
        return clocks

    def refresh_user(self, user: int) -> None:
        """Show a user's new name or standing at their unfinished tables."""
        with self._database.write() as conn:
            stamps = read_stamps(conn, touch_tables_of(conn, user))
        for table_id, (revision, version) in stamps.items():
            news = {"table": table_id, "version": version, "revision": revision, "users": []}
            self._bus.publish("table", news)
            self._bus.publish("lobby", {"table": table_id})

    def export(self, table_id: str) -> dict[str, Any]:
        """The whole game as JSON, without names. It holds every secret, so it is for admins."""
        return export_table(self._database, self.get(table_id))

    def _vet(self, game: str, user: int) -> None:
        self.vet(game, user)
