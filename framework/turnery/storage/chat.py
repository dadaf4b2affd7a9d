"""What is said at tables."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.accounts import users
from turnery.storage.schema.invitations import blocks
from turnery.storage.schema.tables import chat, tables


@dataclass(frozen=True, slots=True)
class ChatLine:
    """One line, in the channel `players`, `spectators` or `team-N`."""

    id: int
    table: str
    channel: str
    user: int
    name: str
    text: str
    at: float
    is_guest: bool

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


_LINES = sa.select(
    *chat.c["id", "table_id", "channel", "user_id"],
    users.c.name,
    *chat.c["text", "at"],
    users.c.is_guest,
).join_from(chat, users)
_BLOCKED = sa.select(blocks.c.blocked).where(blocks.c.user_id == sa.bindparam("reader"))
_LAST_LINES = (
    _LINES.where(chat.c.table_id == sa.bindparam("table_id"), chat.c.id > sa.bindparam("after"))
    .where(chat.c.channel.in_(sa.bindparam("channels", expanding=True)))
    .where(chat.c.user_id.not_in(_BLOCKED))
    .order_by(chat.c.id.desc())
    .limit(sa.bindparam("limit"))
)


def add_line(
    database: Database, table_id: str, channel: str, user: int, text: str, line_id: str | None
) -> tuple[ChatLine, bool]:
    """The stored line, and whether it is new: a user's `line_id` is good for one line."""
    key = {"table_id": table_id, "user_id": user, "line_id": line_id}
    insert = database.insert(chat).values(**key, channel=channel, text=text, at=time.time())
    with database.write() as conn:
        # One line at a time, so that ids are committed in order and `after` skips none.
        conn.execute(sa.select(1).where(tables.c.id == table_id).with_for_update(key_share=True))
        new = conn.scalar(insert.on_conflict_do_nothing().returning(chat.c.id))
        which = [chat.c.id == new] if new else [chat.c[name] == key[name] for name in key]
        return _line(conn.execute(_LINES.where(*which)).one()), new is not None


def read_lines(
    database: Database,
    table_id: str,
    channels: Sequence[str],
    reader: int | None,
    after: int,
    limit: int,
) -> list[ChatLine]:
    """These channels' last lines with an id above `after`, oldest first, less blocked people's."""
    wanted = {"table_id": table_id, "channels": list(channels), "after": after, "limit": limit}
    with database.read() as conn:
        rows = conn.execute(_LAST_LINES, wanted | {"reader": reader}).all()
    return [_line(row) for row in reversed(rows)]


def _line(row: Sequence[Any]) -> ChatLine:
    return ChatLine(*row)
