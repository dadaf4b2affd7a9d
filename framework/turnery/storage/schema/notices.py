"""Notices, the ways to reach a user who is away, and what waits to be sent."""

import sqlalchemy as sa

from turnery.storage.schema import JsonText, metadata
from turnery.storage.schema.accounts import users

# `is_fresh` marks a row whose arrival or voiding no worker has announced yet.
notices = sa.Table(
    "notices",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), nullable=False, index=True),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("table_id", sa.String(16), index=True),
    sa.Column("tournament", sa.Text, index=True),
    sa.Column("sender", sa.Integer),
    sa.Column("details", JsonText, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False, index=True),
    sa.Column("is_read", sa.Boolean, nullable=False),
    sa.Column("is_void", sa.Boolean, nullable=False),
    sa.Column("is_fresh", sa.Boolean, nullable=False, index=True),
    sqlite_autoincrement=True,
)
