"""Tournaments, who has entered them, and each round's pairings. Times are epoch seconds."""

import sqlalchemy as sa

from turnery.storage.schema import JsonText, metadata
from turnery.storage.schema.accounts import users
from turnery.storage.schema.tables import tables

# Every change to a tournament, its entrants or its pairings first raises `revision`, and so holds
# this row's lock. `round_uptime` is when the round was paired, by the clocks' time.
tournaments = sa.Table(
    "tournaments",
    metadata,
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("format", sa.String(16), nullable=False),
    sa.Column("sizes", JsonText, nullable=False),
    sa.Column("rounds", sa.Integer),
    sa.Column("options", JsonText, nullable=False),
    sa.Column("round_minutes", sa.Integer, nullable=False),
    sa.Column("organiser", sa.Integer, sa.ForeignKey(users.c.id), nullable=False, index=True),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("round", sa.Integer, nullable=False),
    sa.Column("round_at", sa.Double),
    sa.Column("round_uptime", sa.Double),
    sa.Column("end_reason", sa.String(16)),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("starts_at", sa.Double),
    sa.Column("started_at", sa.Double),
    sa.Column("ended_at", sa.Double),
    sa.Index(None, "status", "ended_at"),
)

entrants = sa.Table(
    "tournament_entrants",
    metadata,
    sa.Column("tournament_id", sa.String(16), sa.ForeignKey(tournaments.c.id), primary_key=True),
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), primary_key=True, index=True),
    sa.Column("joined_at", sa.Double, nullable=False),
    sa.Column("seed", sa.Integer),
    sa.Column("withdrawn", sa.String(16)),
    sa.Column("place", sa.Integer),
)

# A pairing is stored first, and gets its `table_id` in the transaction that makes the table.
pairings = sa.Table(
    "tournament_pairings",
    metadata,
    sa.Column("tournament_id", sa.String(16), sa.ForeignKey(tournaments.c.id), primary_key=True),
    sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("users", JsonText, nullable=False),
    sa.Column("advancing", sa.Integer),
    sa.Column("table_id", sa.String(16), sa.ForeignKey(tables.c.id), unique=True),
    sa.Column("decided", sa.String(16)),
    sa.Column("ranks", JsonText),
    sa.Column("teams", JsonText),
    sa.Index(None, "tournament_id", "decided"),
)
