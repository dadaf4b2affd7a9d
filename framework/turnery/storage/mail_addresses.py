"""Members' e-mail addresses, and what they want mailed."""

import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

import sqlalchemy as sa

from turnery.storage.schema.accounts import users
from turnery.storage.schema.notices import mail_addresses
from turnery.storage.upsert import upsert


class MailAddress(NamedTuple):
    """With the name and language of its user, who is neither banned nor deleted."""

    user_id: int
    address: str
    is_confirmed: bool
    muted: list[str]
    unsubscribe_token: str
    name: str
    language: str


_ADDRESSES = (
    sa.select(*mail_addresses.c["user_id", "address", "is_confirmed", "muted", "unsubscribe_token"])
    .add_columns(users.c.name, sa.func.coalesce(users.c.language, mail_addresses.c.language))
    .join_from(mail_addresses, users)
    .where(~users.c.banned, ~users.c.deleted)
)


def of_user(conn: sa.Connection, user: int) -> MailAddress | None:
    return next(iter(_find(conn, mail_addresses.c.user_id == user)), None)


def with_token(conn: sa.Connection, token: str) -> MailAddress | None:
    return next(iter(_find(conn, mail_addresses.c.unsubscribe_token == token)), None)


def confirmed_of(conn: sa.Connection, user_ids: Collection[int]) -> dict[int, MailAddress]:
    found = _find(conn, mail_addresses.c.user_id.in_(user_ids) & mail_addresses.c.is_confirmed)
    return {each.user_id: each for each in found}


def confirmed_as(conn: sa.Connection, address: str) -> list[MailAddress]:
    """A family may share one."""
    is_same = mail_addresses.c.address_key == address.lower()
    return _find(conn, is_same & mail_addresses.c.is_confirmed)


def _find(conn: sa.Connection, condition: sa.ColumnElement[bool]) -> list[MailAddress]:
    return [MailAddress(*row) for row in conn.execute(_ADDRESSES.where(condition))]


def store(conn: sa.Connection, user: int, address: str, language: str, muted: list[str]) -> None:
    """A new, unconfirmed address. The new token ends every link that went to the old one."""
    upsert(
        conn,
        mail_addresses,
        user_id=user,
        address=address,
        address_key=address.lower(),
        is_confirmed=False,
        language=language,
        muted=muted,
        unsubscribe_token=secrets.token_urlsafe(24),
    )


def change(conn: sa.Connection, known: MailAddress, **values: Any) -> None:
    """Does nothing if the address has been replaced since it was read."""
    is_same = mail_addresses.c.unsubscribe_token == known.unsubscribe_token
    conn.execute(mail_addresses.update().where(is_same).values(**values))


def remove(conn: sa.Connection, user: int) -> None:
    conn.execute(mail_addresses.delete().where(mail_addresses.c.user_id == user))
