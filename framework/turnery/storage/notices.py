"""Stores and voids notices, inside the transaction of whatever they tell of."""

import time
from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from turnery.storage.schema.notices import notices


class Kind(StrEnum):
    """What a notice says. The comments name its `details`."""

    TURN = "turn"
    TIME_LOW = "time_low"
    INVITATION = "invitation"
    REMATCH = "rematch"
    STARTED = "started"
    ENDED = "ended"
    ROUND = "tournament_round"  # name, round. Without a table, it is a bye
    TOURNAMENT_ENDED = "tournament_ended"  # name, and rank unless it was cancelled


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
    row = {
        "kind": kind.value,
        "table_id": table,
        "tournament": tournament,
        "sender": sender,
        "details": dict(details or {}),
        "created_at": time.time(),
        "is_read": read,
        "is_void": False,
        "is_fresh": True,
    }
    conn.execute(notices.insert(), [row | {"user_id": user} for user in sorted(set(users))])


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
