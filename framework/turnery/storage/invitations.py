"""Reads and writes invitations. They change with their table's revision, as its seats do."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from turnery.storage.blocks import blockers_of
from turnery.storage.notices import Kind, add_notice, void_notices
from turnery.storage.schema.accounts import users
from turnery.storage.schema.invitations import invitations


@dataclass(frozen=True, slots=True)
class Invitation:
    """`seat` is kept for `user` until they answer. It is None once they have declined."""

    user: int
    sender: int
    seat: int | None
    name: str = ""
    is_guest: bool = False


_OF_TABLES = (
    sa.select(*invitations.c["table_id", "user_id", "sender", "seat"], *users.c["name", "is_guest"])
    .join(users, users.c.id == invitations.c.user_id)
    .where(invitations.c.table_id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(invitations.c.user_id)
)


def read_invitations(conn: sa.Connection, ids: Collection[str]) -> dict[str, list[Invitation]]:
    found: dict[str, list[Invitation]] = {}
    for table_id, *fields in conn.execute(_OF_TABLES, {"ids": list(ids)}) if ids else ():
        found.setdefault(table_id, []).append(Invitation(*fields))
    return found


def invited_to(conn: sa.Connection, user: int) -> dict[str, int]:
    """The tables that keep a seat for the user, each with who invited them."""
    query = sa.select(invitations.c.table_id, invitations.c.sender)
    query = query.where(invitations.c.user_id == user, invitations.c.seat.is_not(None))
    return {row.table_id: row.sender for row in conn.execute(query)}


def store_invitations(
    conn: sa.Connection,
    table_id: str,
    before: Sequence[Invitation],
    after: Sequence[Invitation],
    is_rematch: bool,
) -> None:
    """Replace a table's invitations, and keep the notices in step with them."""
    if before == after:
        return
    conn.execute(invitations.delete().where(invitations.c.table_id == table_id))
    rows = [
        {"table_id": table_id, "user_id": each.user, "sender": each.sender, "seat": each.seat}
        for each in after
    ]
    if rows:
        conn.execute(invitations.insert(), rows)
    kind = Kind.REMATCH if is_rematch else Kind.INVITATION
    waited, waiting = ({each.user for each in some if each.seat} for some in (before, after))
    if answered := waited - waiting:
        void_notices(conn, kind, answered, table=table_id)
    for each in after:
        if each.seat and each.user not in waited:
            _tell(conn, kind, each.user, each.sender, table_id)
        elif not each.seat and each.user in waited:
            _tell(conn, Kind.DECLINED, each.sender, each.user, table_id)


def _tell(conn: sa.Connection, kind: Kind, user: int, sender: int, table_id: str) -> None:
    if user not in blockers_of(conn, sender):
        add_notice(conn, kind, [user], table=table_id, sender=sender)
