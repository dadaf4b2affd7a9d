"""Ratings and running totals."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "game_totals",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("finished", sa.Integer, nullable=False),
    )
    op.create_table(
        "standings",
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("played", sa.Integer, nullable=False),
        sa.Column("won", sa.Integer, nullable=False),
        sa.Column("rated", sa.Integer, nullable=False),
        sa.Column("mu", sa.Double),
        sa.Column("sigma", sa.Double),
        sa.Column("rating", sa.Integer),
        sa.Index("ix_standings_game_rating", "game", "rating"),
    )
    op.create_table(
        "rating_changes",
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("table_id", sa.String(16), nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("rating", sa.Integer, nullable=False),
        sa.Column("change", sa.Integer, nullable=False),
        sa.UniqueConstraint("table_id", "user_id"),
    )
    op.create_table(
        "stat_totals",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("owner", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("scope", sa.String(8), primary_key=True),
        sa.Column("common", sa.Boolean, primary_key=True),
        sa.Column("stat_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("bucket", sa.Text, primary_key=True),
        sa.Column("samples", sa.Integer, nullable=False),
        sa.Column("total", sa.Double, nullable=False),
    )
