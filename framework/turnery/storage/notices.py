"""Stores and voids notices, inside the transaction of whatever they tell of."""

import time
from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from turnery.storage.schema.notices import notices


class Kind(StrEnum):
    """What a notice says. The comments name its `details`."""

    TURN = "turn"
    TIME_LOW = "time_low"
    INVITATION = "invitation"
    REMATCH = "rematch"
    FULL = "full"
    STARTED = "started"
    REPLACED = "replaced"
    DECLINED = "declined"
    ENDED = "ended"
    ROUND = "tournament_round"  # name, round. Without a table, it is a bye
    TOURNAMENT_ENDED = "tournament_ended"  # name, and rank unless it was cancelled


class Notice(NamedTuple):
    """A stored row."""

    id: int
    user_id: int
    kind: str
    table_id: str | None
    tournament: str | None
    sender: int | None
    details: dict[str, Any]
    created_at: float
    is_read: bool
    is_void: bool


NOTICE_COLUMNS = [notices.c[name] for name in Notice._fields]


def add_notice(
    conn: sa.Connection,
    kind: Kind,
    users: Collection[int],
    *,
    table: str | None = None,
    tournament: str | None = None,
    sender: int | None = None,
    details: Mapping[str, Any] | None = None,
    read: bool = False,
) -> None:
    """Tell the users. It replaces their notice of this kind about the tournament, or else table.

    A notice may leave the site by push or mail, so `details` must hold no secret of a game.
    """
    if not users:
        return
    void_notices(conn, kind, users, table=None if tournament else table, tournament=tournament)
    if kind is Kind.ROUND and table:
        void_notices(conn, Kind.STARTED, users, table=table)
    about = {"tournament": tournament, "sender": sender, "is_read": read}
    insert_notices(conn, [notice_row(kind, user, table, details) | about for user in set(users)])


def notice_row(
    kind: Kind, user: int, table: str | None, details: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """For `insert_notices`, where many are stored at once and none needs replacing."""
    return {
        "user_id": user,
        "kind": kind.value,
        "table_id": table,
        "tournament": None,
        "sender": None,
        "details": dict(details or {}),
        "created_at": time.time(),
        "is_read": False,
        "is_void": False,
        "is_fresh": True,
    }


def insert_notices(conn: sa.Connection, rows: list[dict[str, Any]]) -> None:
    if rows:
        conn.execute(notices.insert(), rows)


def notices_about(conn: sa.Connection, table_ids: Collection[str]) -> list[Notice]:
    """All that are not void."""
    query = sa.select(*NOTICE_COLUMNS).where(notices.c.table_id.in_(table_ids), ~notices.c.is_void)
    return [Notice(*row) for row in conn.execute(query)]


def void_by_id(conn: sa.Connection, ids: Collection[int]) -> None:
    if ids:
        query = notices.update().where(notices.c.id.in_(ids))
        conn.execute(query.values(is_void=True, is_fresh=True))


def void_notices(
    conn: sa.Connection,
    kinds: Kind | Collection[Kind],
    users: Collection[int] | None = None,
    *,
    table: str | None = None,
    tournament: str | None = None,
) -> None:
    """Take back these users' notices, or everyone's. What is not yet sent never will be."""
    if table is None and tournament is None:
        raise ValueError("a notice names a table or a tournament")
    names = [kind.value for kind in ([kinds] if isinstance(kinds, Kind) else kinds)]
    query = notices.update().where(notices.c.kind.in_(names), ~notices.c.is_void)
    if users is not None:
        query = query.where(notices.c.user_id.in_(list(users)))
    if table is not None:
        query = query.where(notices.c.table_id == table)
    if tournament is not None:
        query = query.where(notices.c.tournament == tournament)
    conn.execute(query.values(is_void=True, is_fresh=True))
