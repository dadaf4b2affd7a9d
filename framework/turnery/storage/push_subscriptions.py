"""The browsers that want pushes, and the site's key for sending them."""

import time
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.accounts import logins, users
from turnery.storage.schema.notices import push_key, push_subscriptions


class Subscription(NamedTuple):
    id: int
    login_id: int
    endpoint: str
    public_key: str
    auth_secret: str
    user_id: int
    language: str


_SUBSCRIPTIONS = (
    sa.select(*push_subscriptions.c["id", "login_id", "endpoint", "public_key", "auth_secret"])
    .add_columns(users.c.id, sa.func.coalesce(users.c.language, push_subscriptions.c.language))
    .select_from(push_subscriptions.join(logins).join(users))
    .where(users.c.id.in_(sa.bindparam("users", expanding=True)))
    .where(logins.c.expires_at.is_(None) | (logins.c.expires_at > sa.bindparam("now")))
)


def of_users(conn: sa.Connection, user_ids: Collection[int]) -> list[Subscription]:
    rows = conn.execute(_SUBSCRIPTIONS, {"users": list(user_ids), "now": time.time()})
    return [Subscription(*row) for row in rows]


def store(database: Database, login: int, endpoint: str, **columns: str) -> None:
    """A login has one subscription, and an endpoint one login."""
    row = {"login_id": login, **columns}
    insert = database.insert(push_subscriptions).values(endpoint=endpoint, **row)
    is_replaced = (push_subscriptions.c.login_id == login) & (
        push_subscriptions.c.endpoint != endpoint
    )
    with database.write() as conn:
        conn.execute(push_subscriptions.delete().where(is_replaced))
        conn.execute(insert.on_conflict_do_update(index_elements=["endpoint"], set_=row))


def remove(conn: sa.Connection, ids: Collection[int]) -> None:
    conn.execute(push_subscriptions.delete().where(push_subscriptions.c.id.in_(ids)))


def site_key(database: Database, if_none: str) -> str:
    """The stored private key. The first worker to ask decides it."""
    insert = database.insert(push_key).values(id=1, private_key=if_none)
    with database.write() as conn:
        conn.execute(insert.on_conflict_do_nothing())
        return str(conn.execute(sa.select(push_key.c.private_key)).scalar_one())
