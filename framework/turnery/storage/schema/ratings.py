"""Ratings, and running totals over finished tables, so that no page has to read the history."""

import sqlalchemy as sa

from turnery.storage.schema import metadata
from turnery.storage.schema.accounts import users

game_totals = sa.Table(
    "game_totals",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("finished", sa.Integer, nullable=False),
)

# One user at one game. `mu`, `sigma` and `rating` are null until the first rated table.
standings = sa.Table(
    "standings",
    metadata,
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("played", sa.Integer, nullable=False),
    sa.Column("won", sa.Integer, nullable=False),
    sa.Column("rated", sa.Integer, nullable=False),
    sa.Column("mu", sa.Double),
    sa.Column("sigma", sa.Double),
    sa.Column("rating", sa.Integer),
    sa.Column("drawn", sa.Integer, nullable=False, server_default="0"),
    sa.Index(None, "game", "rating"),
)

# `number` counts a user's rated tables of the game, so a chart can fetch every nth point.
rating_changes = sa.Table(
    "rating_changes",
    metadata,
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("table_id", sa.String(16), nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("rating", sa.Integer, nullable=False),
    sa.Column("change", sa.Integer, nullable=False),
    sa.UniqueConstraint("table_id", "user_id"),
)

# `owner` is a user's id, 0 for all players or -1 for winners. A labelled statistic has a row
# for each value, named in `bucket`; any other has one row, whose bucket is empty.
stat_totals = sa.Table(
    "stat_totals",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("owner", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("scope", sa.String(8), primary_key=True),
    sa.Column("common", sa.Boolean, primary_key=True),
    sa.Column("stat_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("bucket", sa.Text, primary_key=True),
    sa.Column("samples", sa.Integer, nullable=False),
    sa.Column("total", sa.Double, nullable=False),
    sqlite_with_rowid=False,
)

# The same for each variant of a game: a number of players, and a value for each of its options.
variant_totals = sa.Table(
    "variant_totals",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("owner", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("variant", sa.Text, primary_key=True),
    sa.Column("scope", sa.String(8), primary_key=True),
    sa.Column("common", sa.Boolean, primary_key=True),
    sa.Column("stat_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("bucket", sa.Text, primary_key=True),
    sa.Column("samples", sa.Integer, nullable=False),
    sa.Column("total", sa.Double, nullable=False),
    sqlite_with_rowid=False,
)
