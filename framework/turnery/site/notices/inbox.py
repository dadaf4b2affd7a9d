"""A user's notices, as pages and the API show them."""

from collections.abc import Collection

from turnery.site.notices.wording import Worded, Wording
from turnery.storage import inbox
from turnery.storage.database import Database
from turnery.tables import TableService
from turnery.tables.bus import Bus

CHANGED = "notices"  # the bus topic that names the `users` whose inbox has changed
MOST_LISTED = 200


class Inbox:
    def __init__(
        self, database: Database, bus: Bus, tables: TableService, wording: Wording
    ) -> None:
        self._database = database
        self._bus = bus
        self._tables = tables
        self._wording = wording

    def newest(self, user: int, language: str) -> list[Worded]:
        self._tables.notices.catch_up(user=user)
        with self._database.read() as conn:
            notices = inbox.newest(conn, user, MOST_LISTED)
        return self._wording.word(notices, language)

    def count_unread(self, user: int, subject: str | None) -> tuple[int, int]:
        """How many are about something else, and how many about this table or tournament."""
        with self._database.read() as conn:
            unread = inbox.unread_subjects(conn, user)
        here = sum(subject in subjects for subjects in unread) if subject else 0
        return len(unread) - here, here

    def has_rematch_offer(self, user: int, table_id: str) -> bool:
        with self._database.read() as conn:
            return inbox.has_rematch_offer(conn, user, table_id)

    def mark_read(
        self, users: Collection[int], ids: Collection[int] | None = None, subject: str | None = None
    ) -> None:
        """What is read is no longer counted, pushed or mailed."""
        with self._database.write() as conn:
            has_changed = inbox.mark_read(conn, users, ids, subject)
        if has_changed:
            self._bus.publish(CHANGED, {"users": list(users)})
