"""Invitations to open tables, and who has blocked whom."""

import sqlalchemy as sa

from turnery.storage.schema import metadata
from turnery.storage.schema.accounts import users
from turnery.storage.schema.tables import tables

# `seat` is the one that is kept, or null once declined. Rows go when the table starts or closes.
invitations = sa.Table(
    "invitations",
    metadata,
    sa.Column("table_id", sa.String(16), sa.ForeignKey(tables.c.id), primary_key=True),
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), primary_key=True, index=True),
    sa.Column("sender", sa.Integer, sa.ForeignKey(users.c.id), nullable=False, index=True),
    sa.Column("seat", sa.Integer),
)

blocks = sa.Table(
    "blocks",
    metadata,
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), primary_key=True),
    sa.Column("blocked", sa.Integer, sa.ForeignKey(users.c.id), primary_key=True, index=True),
)
