"""A user's ended tables, a page at a time. The thousandth page costs no more than the first."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from turnery.storage.schema.tables import seats, tables
from turnery.storage.tables import Summary, read_summaries


@dataclass(frozen=True)
class HistoryPage:
    """Tables, newest first, and whether there are more on either side."""

    tables: list[Summary]
    has_newer: bool
    has_older: bool


def has_finished(conn: sa.Connection, user: int, game: str) -> bool:
    """Whether the user has sat at a table of this game that was played to its end."""
    ended = sa.exists().where(seats.c.user_id == user, tables.c.id == seats.c.table_id)
    finished = ended.where(tables.c.game == game, tables.c.status == "finished")
    return bool(conn.scalar(sa.select(finished)))


def read_history(
    conn: sa.Connection,
    user: int,
    *,
    viewer: int | None,
    hidden_games: Collection[str],
    size: int,
    before: str | None = None,
    after: str | None = None,
) -> HistoryPage:
    """The tables that `viewer` may know of, which ended `before` or `after` a given one."""
    other = seats.alias("other")
    viewer_sat = sa.exists().where(other.c.table_id == tables.c.id, other.c.user_id == viewer)
    public = ~tables.c.private & tables.c.spectators
    # A subquery rather than a join, so that both databases walk the user's index in order.
    is_listed = (
        sa.select(tables.c.id)
        .where(tables.c.id == seats.c.table_id, tables.c.started_at.is_not(None))
        .where(tables.c.game.not_in(hidden_games))
        .where(public if viewer is None else public | viewer_sat)
        .scalar_subquery()
        .is_not(None)
    )
    ended, table_id = seats.c.ended_at, seats.c.table_id
    listed = sa.select(table_id).where(seats.c.user_id == user, ended.is_not(None), is_listed)
    query = listed.order_by(ended.desc(), table_id.desc())

    edge = before or after
    if edge:
        # Without the user, or SQLite would search all of their seats for this one.
        at = conn.scalar(sa.select(ended).where(table_id == edge, is_listed).limit(1))
        if at is None:
            return HistoryPage([], has_newer=False, has_older=False)
        if before:
            query = query.where(ended <= at, (ended < at) | (table_id < edge))
        else:
            query = listed.where(ended >= at, (ended > at) | (table_id > edge))
            query = query.order_by(ended, table_id)

    ids = list(conn.scalars(query.limit(size + 1)))
    found, more = read_summaries(conn, ids[:size]), len(ids) > size
    if edge and not before:
        return HistoryPage(found[::-1], has_newer=more, has_older=True)
    return HistoryPage(found, has_newer=bool(edge), has_older=more)
