"""What waits to be pushed or mailed. A worker claims rows before it sends them."""

import time
from collections.abc import Collection
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from turnery.storage.schema.notices import outbox

CLAIM_SECONDS = 120  # after which a dead worker's rows are another's


class Purpose(StrEnum):
    PUSH = "push"
    NOTICE_MAIL = "notice_mail"
    CONFIRMATION = "confirmation"
    RESET = "reset"


class Delivery(NamedTuple):
    """A claimed row."""

    id: int
    user_id: int
    purpose: str
    notice_id: int | None
    subscription_id: int | None
    about: str | None
    created_at: float
    failures: int


_COLUMNS = [outbox.c[name] for name in Delivery._fields]
_now = sa.bindparam("now", type_=sa.Double)
_DUE = (
    sa.select(outbox.c.id)
    .where(outbox.c.purpose.in_(sa.bindparam("purposes", expanding=True)))
    .where(outbox.c.due_at <= _now, outbox.c.claimed_until < _now)
    .order_by(outbox.c.due_at)
    .limit(sa.bindparam("most"))
)


def row(
    purpose: Purpose,
    user: int,
    due_at: float,
    *,
    notice: int | None = None,
    subscription: int | None = None,
    about: str | None = None,
) -> dict[str, Any]:
    """For `add`. `about` is what a limit counts by: an address, or a table's turns."""
    return {
        "purpose": purpose.value,
        "user_id": user,
        "due_at": due_at,
        "notice_id": notice,
        "subscription_id": subscription,
        "about": about,
        "created_at": time.time(),
    }


def add(conn: sa.Connection, rows: list[dict[str, Any]]) -> None:
    if rows:
        conn.execute(outbox.insert(), rows)


def due(conn: sa.Connection, purposes: Collection[Purpose], most: int) -> list[int]:
    wanted = {"purposes": [each.value for each in purposes], "now": time.time(), "most": most}
    return list(conn.scalars(_DUE, wanted))


def claim(conn: sa.Connection, ids: Collection[int]) -> list[Delivery]:
    """Those of the due rows that no other worker has taken meanwhile."""
    return _claim(conn, outbox.c.id.in_(ids), outbox.c.due_at <= time.time())


def claim_notice_mails(conn: sa.Connection, users: Collection[int], until: float) -> list[Delivery]:
    """What these users would be mailed by then, so that one mail can hold it all."""
    is_theirs = outbox.c.user_id.in_(users) & (outbox.c.purpose == Purpose.NOTICE_MAIL.value)
    return _claim(conn, is_theirs, outbox.c.due_at <= until)


def _claim(conn: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Delivery]:
    now = time.time()
    free = sa.select(outbox.c.id).where(*conditions, outbox.c.claimed_until < now)
    if not (ids := list(conn.scalars(free.with_for_update(skip_locked=True)))):
        return []
    query = outbox.update().where(outbox.c.id.in_(ids)).values(claimed_until=now + CLAIM_SECONDS)
    return sorted(Delivery(*found) for found in conn.execute(query.returning(*_COLUMNS)))


def settle(conn: sa.Connection, ids: Collection[int], *, sent: bool) -> None:
    query = outbox.update().where(outbox.c.id.in_(ids))
    conn.execute(query.values(due_at=None, sent_at=time.time() if sent else None))


def postpone(conn: sa.Connection, ids: Collection[int], until: float, *, failed: bool) -> None:
    query = outbox.update().where(outbox.c.id.in_(ids))
    failures = outbox.c.failures + int(failed)
    conn.execute(query.values(due_at=until, claimed_until=0, failures=failures))


def count_asked(
    conn: sa.Connection, purpose: Purpose, since: float, user: int, about: str | None = None
) -> int:
    """How many were queued for the user, or about the same thing."""
    whose = outbox.c.user_id == user
    query = sa.select(sa.func.count()).where(whose | (outbox.c.about == about) if about else whose)
    query = query.where(outbox.c.purpose == purpose.value, outbox.c.created_at > since)
    return int(conn.execute(query).scalar_one())


def notice_mails_sent(
    conn: sa.Connection, user: int, since: float
) -> list[tuple[float, str | None]]:
    """When each notice was mailed to the user, and its `about`. One mail's have the same time."""
    query = sa.select(outbox.c.sent_at, outbox.c.about).where(outbox.c.user_id == user)
    query = query.where(outbox.c.purpose == Purpose.NOTICE_MAIL.value, outbox.c.sent_at > since)
    return [(found.sent_at, found.about) for found in conn.execute(query)]
