"""Queries that find tables. Each follows an index, and none reads the finished ones in bulk."""

from collections.abc import Collection
from typing import Any, TypeVar

import sqlalchemy as sa

from turnery.storage.schema.accounts import users
from turnery.storage.schema.tables import LACKS_SHOWN_SCORES, moves, seats, tables
from turnery.storage.tables import IS_LAST_MOVE

Query = TypeVar("Query", bound=sa.GenerativeSelect)

_LISTED_WHILE_OPEN = ~tables.c.private & tables.c.rematch_of.is_(None)
_OPEN_TO_SPECTATORS = ~tables.c.private & tables.c.spectators
_STILL_SEATED = seats.c.ended_at.is_(None) & ~seats.c.has_left
_MATCHMAKING_LOCK = 0x7475726E_00000002
_RECENT_GAMES = 30


def page(query: Query, limit: int, offset: int) -> Query:
    """Part of a query's rows. Any offset is safe, even one typed into an address."""
    return query.limit(limit).offset(max(0, min(offset, 2**31)))


def unfinished_of(conn: sa.Connection, user: int) -> list[str]:
    """The open and running tables at which the user sits."""
    query = sa.select(seats.c.table_id).where(seats.c.user_id == user, _STILL_SEATED)
    return list(conn.scalars(query))


def has_sat_at(conn: sa.Connection, user: int, game: str, only_unfinished: bool) -> bool:
    """Whether the user has a seat at some table of the game."""
    query = sa.select(1).select_from(seats.join(tables))
    query = query.where(seats.c.user_id == user, tables.c.game == game)
    if only_unfinished:
        query = query.where(seats.c.ended_at.is_(None))
    return conn.scalar(query.limit(1)) is not None


def recent_opponents(conn: sa.Connection, user: int) -> list[int]:
    """Who sat with the user in their running games and their last ended ones, latest first."""
    own = sa.select(seats.c.table_id).where(seats.c.user_id == user)
    ended = own.where(seats.c.ended_at.is_not(None)).order_by(seats.c.ended_at.desc())
    ids = [*unfinished_of(conn, user), *conn.scalars(ended.limit(_RECENT_GAMES))]
    query = (
        sa.select(seats.c.user_id)
        .join(tables)
        .where(tables.c.id.in_(ids), tables.c.started_at.is_not(None), seats.c.user_id != user)
        .order_by(sa.func.coalesce(tables.c.ended_at, tables.c.started_at).desc(), seats.c.seat)
    )
    return list(dict.fromkeys(conn.scalars(query)))


def lock_matchmaking(conn: sa.Connection) -> None:
    """Wait until no other transaction has this lock. On SQLite, writers take turns anyway."""
    if conn.dialect.name == "postgresql":
        conn.execute(sa.select(sa.func.pg_advisory_xact_lock(_MATCHMAKING_LOCK)))


def with_status(
    conn: sa.Connection,
    status: str,
    games: Collection[str] | None,
    everything: bool,
    limit: int,
    offset: int,
    leave_out: Collection[str] = (),
) -> list[str]:
    """Open or running tables, newest first: the public ones, or `everything`."""
    query = sa.select(tables.c.id).where(tables.c.status == status)
    if not everything:
        query = query.where(_LISTED_WHILE_OPEN if status == "open" else _OPEN_TO_SPECTATORS)
    if games is not None:
        query = query.where(tables.c.game.in_(list(games)))
    if leave_out:
        query = query.where(tables.c.id.not_in(list(leave_out)))
    return list(conn.scalars(page(query.order_by(tables.c.created_at.desc()), limit, offset)))


def ended_of(
    conn: sa.Connection, user: int, game: str | None, viewer: int | None, limit: int, offset: int
) -> list[str]:
    """The user's ended games that the viewer may see, newest first."""
    other = seats.alias("other")
    viewer_sat = sa.exists().where(other.c.table_id == tables.c.id, other.c.user_id == viewer)
    query = (
        sa.select(tables.c.id)
        .select_from(seats.join(tables))
        .where(seats.c.user_id == user, seats.c.ended_at.is_not(None))
        .where(_OPEN_TO_SPECTATORS if viewer is None else _OPEN_TO_SPECTATORS | viewer_sat)
    )
    if game is not None:
        query = query.where(tables.c.game == game)
    return list(conn.scalars(page(query.order_by(seats.c.ended_at.desc()), limit, offset)))


def awaiting_automatic_move(conn: sa.Connection, since_before: float) -> list[str]:
    """Running tables at which a bot or stand-in has been due since before the given uptime."""
    return list(conn.scalars(_quiet_since(since_before).where(moves.c.automatic_next)))


def idle(conn: sa.Connection, since_before: float) -> list[str]:
    """Running tables whose last move came before the given uptime."""
    return list(conn.scalars(_quiet_since(since_before)))


def _quiet_since(uptime: float) -> sa.Select[Any]:
    query = sa.select(tables.c.id).select_from(tables.join(moves, IS_LAST_MOVE))
    return query.where(tables.c.status == "playing", moves.c.uptime < uptime)


def open_since(conn: sa.Connection, before: float) -> list[str]:
    """Tables that were created before the given time and have not started."""
    query = sa.select(tables.c.id).where(tables.c.status == "open", tables.c.created_at < before)
    return list(conn.scalars(query))


def lacking_shown_scores(conn: sa.Connection, game: str, limit: int) -> list[str]:
    """Tables of the game that finished under a release which did not keep them."""
    query = sa.select(tables.c.id).where(tables.c.game == game, LACKS_SHOWN_SCORES)
    return list(conn.scalars(query.limit(limit)))


def removed_but_seated(conn: sa.Connection) -> list[int]:
    """Banned and deleted users who still hold a seat."""
    query = (
        sa.select(users.c.id)
        .select_from(tables.join(seats).join(users, users.c.id == seats.c.user_id))
        .where(tables.c.status.in_(("open", "playing")), _STILL_SEATED)
        .where(users.c.banned | users.c.deleted)
    )
    return list(conn.scalars(query.distinct()))
