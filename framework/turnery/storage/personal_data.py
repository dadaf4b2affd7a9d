"""What is stored about one user. Columns are named one by one, so a new secret stays out."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from turnery.storage.schema.accounts import logins, name_looks, preferences, users
from turnery.storage.schema.admin import game_members
from turnery.storage.schema.help import help_revisions
from turnery.storage.schema.invitations import blocks, invitations
from turnery.storage.schema.notices import mail_addresses, notices, outbox, push_subscriptions
from turnery.storage.schema.ratings import rating_changes, standings
from turnery.storage.schema.tables import chat, seats, tables
from turnery.storage.schema.tournaments import entrants, tournaments

Query = Callable[[int], sa.Select[Any]]

_NAMES = {"table_id": "table", "tournament_id": "tournament", "user_id": "user"}


def _rows(table: sa.Table, columns: str, whose: str = "user_id") -> Query:
    chosen = [table.c[name].label(_NAMES.get(name, name)) for name in columns.split()]
    query = sa.select(*chosen).order_by(*table.primary_key)
    return lambda user: query.where(table.c[whose] == user)


def _push_subscriptions(user: int) -> sa.Select[Any]:
    query = sa.select(*push_subscriptions.c["endpoint", "language"]).join(logins)
    return query.where(logins.c.user_id == user).order_by(push_subscriptions.c.id)


SECTIONS: dict[str, Query] = {
    "logins": _rows(logins, "kind label created_at expires_at"),
    "preferences": _rows(preferences, "game preference value"),
    "roles": _rows(game_members, "game role"),
    "standings": _rows(standings, "game played won drawn rated rating mu sigma"),
    "rating_changes": _rows(rating_changes, "game table_id at rating change"),
    "chat": _rows(chat, "table_id channel at text"),
    "help_edits": _rows(help_revisions, "page language number kind at summary body"),
    "invitations_received": _rows(invitations, "table_id sender seat"),
    "invitations_sent": _rows(invitations, "table_id user_id seat", whose="sender"),
    "blocks": _rows(blocks, "blocked"),  # never who has blocked this user
    "notices": _rows(notices, "kind table_id tournament sender details created_at is_read is_void"),
    "mail_addresses": _rows(mail_addresses, "address is_confirmed language muted"),
    "push_subscriptions": _push_subscriptions,
    "mail_and_pushes": _rows(outbox, "purpose created_at sent_at failures"),
    "tournaments_entered": _rows(entrants, "tournament_id joined_at withdrawn place"),
    "tournaments_organised": _rows(
        tournaments, "id name game format status created_at", whose="organiser"
    ),
}
"""Every table that names a user is read by one of these, or is in ELSEWHERE."""

ELSEWHERE = {
    users: "the account",
    name_looks: "follows from the account's name",
    seats: "the user's tables",
    tables: "the user's tables",
}


def read_section(conn: sa.Connection, name: str, user: int) -> list[dict[str, Any]]:
    return [dict(row) for row in conn.execute(SECTIONS[name](user)).mappings()]


def tables_of(conn: sa.Connection, user: int) -> list[str]:
    """All at which the user has a seat, oldest first."""
    query = sa.select(tables.c.id).join(seats).where(seats.c.user_id == user)
    return list(conn.scalars(query.order_by(tables.c.created_at)))
