"""Finds the running tables whose notices are behind their game."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from turnery.storage.schema.notices import notified_tables as notified
from turnery.storage.schema.tables import moves, seats, tables
from turnery.storage.tables import IS_LAST_MOVE

_now = sa.bindparam("now", type_=sa.Double)
_has_moved = moves.c.number != notified.c.version
_BEHIND = (
    sa.select(tables.c.id)
    .select_from(notified.join(tables, tables.c.id == notified.c.table_id))
    .join(moves, IS_LAST_MOVE)
    .where(
        (tables.c.revision != notified.c.revision)
        | (~_has_moved & (notified.c.check_at <= _now))
        | (_has_moved & ((notified.c.wait == 0) | (moves.c.uptime + notified.c.wait <= _now)))
    )
)
_WANTED = notified.c.table_id.in_(sa.bindparam("ids", expanding=True))
_BEHIND_AMONG = _BEHIND.where(_WANTED)
_BEHIND_FOR_USER = _BEHIND.join(seats, seats.c.table_id == tables.c.id).where(
    seats.c.user_id == sa.bindparam("user")
)
_LOCK = sa.select(notified.c.table_id).where(_WANTED).order_by(notified.c.table_id)
_LAST_MOVERS = sa.select(tables.c.id, moves.c.seat).join_from(tables, moves, IS_LAST_MOVE)
_UPDATE = notified.update().where(notified.c.table_id == sa.bindparam("table"))


def add(conn: sa.Connection, table_id: str, revision: int, wait: float) -> None:
    row = {"table_id": table_id, "version": 0, "revision": revision, "wait": wait}
    conn.execute(notified.insert(), row)


def behind(
    conn: sa.Connection, now: float, among: Collection[str] | None = None, user: int | None = None
) -> list[str]:
    """Of all tables, of those named, or of the user's."""
    if among is not None:
        return list(conn.scalars(_BEHIND_AMONG, {"now": now, "ids": list(among)}))
    if user is not None:
        return list(conn.scalars(_BEHIND_FOR_USER, {"now": now, "user": user}))
    return list(conn.scalars(_BEHIND, {"now": now}))


def lock(conn: sa.Connection, ids: Collection[str]) -> list[str]:
    """Keep other workers off these tables' notices. Gives those that are still followed."""
    return list(conn.scalars(_LOCK.with_for_update(), {"ids": list(ids)}))


def last_movers(conn: sa.Connection, ids: Collection[str]) -> dict[str, int | None]:
    return {row.id: row.seat for row in conn.execute(_LAST_MOVERS.where(tables.c.id.in_(ids)))}


def update(conn: sa.Connection, rows: list[dict[str, Any]]) -> None:
    """Each row names its `table`."""
    if rows:
        conn.execute(_UPDATE, rows)


def remove(conn: sa.Connection, ids: Collection[str]) -> None:
    if ids:
        conn.execute(notified.delete().where(_WANTED), {"ids": list(ids)})
