"""What has happened at a table: its log, its earlier positions, its statistics and its export."""

from typing import Any

from turnery.engine.errors import Refusal
from turnery.engine.match import Match, Step
from turnery.engine.notify import visible
from turnery.engine.step import is_own_move
from turnery.engine.text import _
from turnery.storage.database import Database
from turnery.storage.moves import StoredMove, read_moves
from turnery.storage.tables import Statistics, read_statistics
from turnery.tables.failures import Failures
from turnery.tables.loader import load_match, read_steps
from turnery.tables.refusals import replay_removed
from turnery.tables.table import Listing, Table


class Archive:
    """Reads stored moves. Callers check that the viewer may see the table, and from that seat."""

    def __init__(self, database: Database, failures: Failures) -> None:
        self._database = database
        self._failures = failures

    def log(
        self, table: Listing, seat: int | None, before: int | None = None, limit: int = 50
    ) -> list[dict[str, Any]]:
        """What the seat may know of the last `limit` versions below `before`, oldest first."""
        return [
            {"version": move.row.number, "at": move.row.at, **entry}
            for move in self._moves(table, before, limit)
            for entry in visible(move.notifications, seat)
        ]

    def page_log(
        self, table: Listing, seat: int | None, before: int | None = None, limit: int = 50
    ) -> list[dict[str, Any]]:
        """The same for a page. The seat's own moves are flagged `own`, and none lacks an entry."""
        log = []
        for move in self._moves(table, before, limit):
            entries = visible(move.notifications, seat)
            own = is_own_move(move.row.kind, move.row.seat, seat)
            if own and not entries:
                entries = [{"type": "", "message": None, "args": {}}]
            log += [{"version": move.row.number, "own": own, **entry} for entry in entries]
        return log

    def _moves(self, table: Listing, before: int | None, limit: int) -> list[StoredMove]:
        last = table.version if before is None else min(before - 1, table.version)
        if last < 1:
            return []
        with self._database.read() as conn:
            return read_moves(conn, table.id, max(1, last - limit + 1), last)

    def history(self, table: Table, version: int) -> tuple[Match, Step]:
        """The match as it stood at a version, and the step that led there."""
        if type(version) is not int or not 1 <= version <= table.version:
            raise Refusal("not_found", _("This game has no such move."))
        if table.replay_removed:
            raise replay_removed()
        [(step, _turn)] = read_steps(self._database, table, version, version)
        try:
            return load_match(table, step), step
        except Exception as error:
            self._failures.record(table, "history", error)
            raise Refusal("broken", _("This game cannot be loaded at the moment.")) from error

    def statistics(self, table: Listing) -> tuple[Statistics, Statistics]:
        """A finished game's own statistics and the site's common ones, limited ones included."""
        with self._database.read() as conn:
            return read_statistics(conn, table.id)
