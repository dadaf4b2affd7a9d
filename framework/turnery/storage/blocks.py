"""Who has blocked whom."""

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.invitations import blocks

_BLOCKED = sa.select(blocks.c.blocked).where(blocks.c.user_id == sa.bindparam("user"))
_BLOCKERS = sa.select(blocks.c.user_id).where(blocks.c.blocked == sa.bindparam("user"))


def blocked_by(conn: sa.Connection, user: int) -> set[int]:
    return set(conn.scalars(_BLOCKED, {"user": user}))


def blockers_of(conn: sa.Connection, user: int) -> set[int]:
    return set(conn.scalars(_BLOCKERS, {"user": user}))


def blocked_either_way(conn: sa.Connection, user: int) -> set[int]:
    return blocked_by(conn, user) | blockers_of(conn, user)


def add_block(database: Database, user: int, blocked: int) -> None:
    insert = database.insert(blocks).values(user_id=user, blocked=blocked)
    with database.write() as conn:
        conn.execute(insert.on_conflict_do_nothing())


def remove_block(database: Database, user: int, blocked: int) -> None:
    with database.write() as conn:
        conn.execute(blocks.delete().where(blocks.c.user_id == user, blocks.c.blocked == blocked))
