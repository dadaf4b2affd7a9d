"""Reads a user's notices, and takes fresh ones off for announcing."""

from collections.abc import Collection

import sqlalchemy as sa

from turnery.storage.notices import NOTICE_COLUMNS, Kind, Notice
from turnery.storage.schema.notices import notices
from turnery.storage.schema.tables import tables

_NOTICES = sa.select(*NOTICE_COLUMNS)
_IS_USERS = (notices.c.user_id == sa.bindparam("user")) & ~notices.c.is_void
_UNREAD = sa.select(notices.c.table_id, notices.c.tournament).where(_IS_USERS, ~notices.c.is_read)
_REMATCH = (
    sa.select(tables.c.id)
    .join_from(notices, tables, tables.c.id == notices.c.table_id)
    .where(_IS_USERS, notices.c.kind == Kind.REMATCH.value)
    .where(tables.c.rematch_of == sa.bindparam("table"))
)
# Spelt out, because SQLite uses no index for a bare boolean column.
_FRESH = _NOTICES.where(notices.c.is_fresh == sa.true())
_ANY_FRESH = _FRESH.limit(1)


def newest(conn: sa.Connection, user: int, limit: int) -> list[Notice]:
    query = _NOTICES.where(_IS_USERS).order_by(notices.c.id.desc()).limit(limit)
    return [Notice(*row) for row in conn.execute(query, {"user": user})]


def unread_subjects(conn: sa.Connection, user: int) -> list[tuple[str | None, str | None]]:
    """The table and the tournament of each unread notice."""
    return [(row.table_id, row.tournament) for row in conn.execute(_UNREAD, {"user": user})]


def has_rematch_offer(conn: sa.Connection, user: int, table_id: str) -> bool:
    return conn.scalar(_REMATCH, {"user": user, "table": table_id}) is not None


def still_unread(conn: sa.Connection, ids: Collection[int]) -> list[Notice]:
    """Those of the notices that are neither read nor void, oldest first."""
    query = _NOTICES.where(notices.c.id.in_(ids), ~notices.c.is_read, ~notices.c.is_void)
    return [Notice(*row) for row in conn.execute(query.order_by(notices.c.id))]


def mark_read(
    conn: sa.Connection,
    users: Collection[int],
    ids: Collection[int] | None = None,
    subject: str | None = None,
) -> bool:
    """All of the users' notices, or those with these ids, or about this table or tournament."""
    wanted = sa.select(notices.c.id).where(notices.c.user_id.in_(users), ~notices.c.is_read)
    if ids is not None:
        wanted = wanted.where(notices.c.id.in_(ids))
    if subject is not None:
        wanted = wanted.where((notices.c.table_id == subject) | (notices.c.tournament == subject))
    query = notices.update().where(notices.c.id.in_(wanted)).values(is_read=True)
    return bool(conn.execute(query).rowcount)


def any_fresh(conn: sa.Connection) -> bool:
    return conn.execute(_ANY_FRESH).first() is not None


def take_fresh(conn: sa.Connection, limit: int) -> list[Notice]:
    """Notices that were added or voided, each given to one worker. The void ones are deleted."""
    query = _FRESH.order_by(notices.c.id).limit(limit).with_for_update(skip_locked=True)
    fresh = [Notice(*row) for row in conn.execute(query)]
    taken = notices.c.id.in_([notice.id for notice in fresh])
    conn.execute(notices.delete().where(taken, notices.c.is_void))
    conn.execute(notices.update().where(taken).values(is_fresh=False))
    return fresh
