"""Deletes what a site need not keep, a little at a time. Several workers may do so at once."""

import logging
import time
from contextlib import suppress

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.errors import DatabaseError, DatabaseUnavailable
from turnery.storage.moves import keep_only
from turnery.storage.notices import Kind
from turnery.storage.schema import full_metadata
from turnery.storage.schema.accounts import logins, preferences, users
from turnery.storage.schema.notices import notices, outbox
from turnery.storage.schema.tables import tables
from turnery.storage.tables import read_stamp

log = logging.getLogger("turnery.storage")

DAY = 24 * 3600
UNUSED_GUEST_DAYS = 30
NOTICE_DAYS = 30
_OUTBOX_DAYS = 4
_TABLES_PER_BATCH = 10
_ROWS_PER_BATCH = 200
_GO_WITH_THEIR_USER = (logins, preferences)


class Retention:
    """`keep_replays` is in days after a game's end; None is for ever."""

    def __init__(self, database: Database, keep_replays: float | None = None) -> None:
        self._database = database
        self._keep_replays = keep_replays
        self._guests_seen_up_to = 0
        self._damaged: set[str] = set()

    def remove_some(self) -> bool:
        """One batch of each kind. True if more may be due."""
        now = time.time()
        # A notice of a turn goes when it is void, however long that takes.
        is_past = notices.c.kind.not_in([Kind.TURN.value, Kind.TIME_LOW.value])
        old_notices = is_past & (notices.c.created_at < now - NOTICE_DAYS * DAY)
        return any(
            [
                self._remove_replays(),
                self._remove_rows(logins, logins.c.expires_at < now),
                self._remove_rows(notices, old_notices),
                self._remove_rows(outbox, outbox.c.created_at < now - _OUTBOX_DAYS * DAY),
                self._remove_guests(),
            ]
        )

    def _remove_replays(self) -> bool:
        if self._keep_replays is None:
            return False
        is_due = tables.c.ended_at < time.time() - self._keep_replays * DAY
        query = sa.select(tables.c.id).where(tables.c.replay_removed == sa.false(), is_due)
        query = query.where(tables.c.id.not_in(self._damaged)).order_by(tables.c.ended_at)
        with self._database.read() as conn:
            due = list(conn.scalars(query.limit(_TABLES_PER_BATCH)))
        for table_id in due:
            try:
                self._remove_replay(table_id)
            except DatabaseUnavailable:
                raise
            except DatabaseError as error:
                self._damaged.add(table_id)
                log.error("%s", error, extra={"table": table_id})
        return len(due) == _TABLES_PER_BATCH

    def _remove_replay(self, table_id: str) -> None:
        """The last position stays, since the table's page and its end screen are drawn from it."""
        claim = tables.update().where(tables.c.id == table_id, ~tables.c.replay_removed)
        claim = claim.values(replay_removed=True, revision=tables.c.revision + 1)
        with self._database.write() as conn:
            if conn.execute(claim).rowcount and (version := read_stamp(conn, table_id)[1]):
                keep_only(conn, table_id, version)

    def _remove_rows(self, table: sa.Table, is_due: sa.ColumnElement[bool]) -> bool:
        query = sa.select(table.c.id).where(is_due)
        with self._database.read() as conn:
            expired = list(conn.scalars(query.limit(_ROWS_PER_BATCH)))
        if expired:
            with self._database.write() as conn:
                conn.execute(table.delete().where(table.c.id.in_(expired)))
        return len(expired) == _ROWS_PER_BATCH

    def _remove_guests(self) -> bool:
        """Walks the users once, oldest first, and then only follows as they come of age."""
        cutoff = time.time() - UNUSED_GUEST_DAYS * DAY
        query = sa.select(users.c.id, users.c.created_at).order_by(users.c.id)
        query = query.where(users.c.id > self._guests_seen_up_to).limit(_ROWS_PER_BATCH + 1)
        with self._database.read() as conn:
            # Never the newest user, whose id SQLite would give to the next one.
            batch = conn.execute(query).all()[:-1]
            if not (old := [row.id for row in batch if row.created_at < cutoff]):
                return False
            unused = sa.select(users.c.id).where(users.c.id.in_(old), *_is_unused_guest())
            any_unused = conn.scalar(unused.limit(1))
        if any_unused:
            # One who sits down at this very moment is saved by the seat's foreign key.
            with suppress(sa.exc.IntegrityError), self._database.write() as conn:
                ids = list(conn.scalars(unused.with_for_update()))
                for table in _GO_WITH_THEIR_USER:
                    conn.execute(table.delete().where(table.c.user_id.in_(ids)))
                conn.execute(users.delete().where(users.c.id.in_(ids)))
        self._guests_seen_up_to = old[-1]
        return len(old) == _ROWS_PER_BATCH


def references_to_users() -> list[sa.Column[int]]:
    """Every column that names a user. Each needs an index, or deleting a user reads its table."""
    return [
        key.parent
        for table in full_metadata().tables.values()
        for key in table.foreign_keys
        if key.references(users)
    ]


def _is_unused_guest() -> list[sa.ColumnElement[bool]]:
    return [users.c.is_guest, ~users.c.banned] + [
        ~sa.exists().where(column == users.c.id)
        for column in references_to_users()
        if column.table not in _GO_WITH_THEIR_USER
    ]
