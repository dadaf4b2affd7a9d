"""Reports crashes of game code to the log and to admins."""

import time
import traceback
from collections import deque
from typing import Any

from turnery.storage.database import Database
from turnery.storage.failures import Failure, add_failure, read_failures
from turnery.storage.uptime import Uptime
from turnery.tables.background import attempt, log
from turnery.tables.table import Listing

_LONGEST_TRACEBACK = 20_000


class Failures:
    """Records each distinct failure once, however often a player retries."""

    def __init__(self, database: Database, uptime: Uptime) -> None:
        self._uptime = uptime
        self.unexamined: dict[str, float] = {}
        """Running tables whose code failed, and since when: their clocks may have to stop."""
        self._database = database
        self._recent: deque[tuple[object, ...]] = deque(maxlen=200)

    def record(
        self,
        table: Listing,
        what: str,
        error: BaseException,
        seat: int | None = None,
        args: Any = None,
    ) -> None:
        """Note that `what` (an action's name, or a part such as the view) failed. Never raises."""
        if table.status == "playing":
            self.unexamined.setdefault(table.id, self._uptime.now())
        key = (table.id, table.version, what, type(error.__cause__ or error))
        if key in self._recent:
            return
        self._recent.append(key)
        where = {"table": table.id, "game": table.game, "move": table.version, "seat": seat}
        log.error("%s failed", what, exc_info=error, extra=where)
        text = "".join(traceback.format_exception(error))[-_LONGEST_TRACEBACK:]
        attempt(
            lambda: add_failure(
                self._database,
                table_id=table.id,
                game=table.game,
                version=table.version,
                seat=seat,
                action=what,
                args=args,
                traceback=text,
                at=time.time(),
            )
        )

    def newest(self, limit: int = 50, offset: int = 0) -> list[Failure]:
        """Recorded failures, newest first. They can hold a game's secrets."""
        return read_failures(self._database, limit, offset)
