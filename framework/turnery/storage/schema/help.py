"""The help wiki. A page has one edition per language, and an edition has numbered revisions."""

import sqlalchemy as sa

from turnery.storage.schema import metadata
from turnery.storage.schema.accounts import users

# `words` is the newest revision without its markup, and `search_key` the same, folded.
help_editions = sa.Table(
    "help_editions",
    metadata,
    sa.Column("page", sa.Text, primary_key=True),
    sa.Column("language", sa.String(16), primary_key=True),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("search_key", sa.Text, nullable=False),
)

# The unique number settles a race between two editors. A revision that a game module caused
# has no user, and holds the module's own text in `shipped`.
help_revisions = sa.Table(
    "help_revisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("page", sa.Text, nullable=False),
    sa.Column("language", sa.String(16), nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), index=True),
    sa.Column("summary", sa.Text, nullable=False),
    sa.Column("restores", sa.Integer),
    sa.Column("growth", sa.Integer, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("shipped", sa.Text),
    sa.UniqueConstraint("page", "language", "number"),
)

help_locks = sa.Table(
    "help_locks",
    metadata,
    sa.Column("page", sa.Text, primary_key=True),
)
