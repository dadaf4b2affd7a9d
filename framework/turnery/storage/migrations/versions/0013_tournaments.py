"""Tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("format", sa.String(16), nullable=False),
        sa.Column("sizes", sa.Text, nullable=False),
        sa.Column("rounds", sa.Integer),
        sa.Column("options", sa.Text, nullable=False),
        sa.Column("round_minutes", sa.Integer, nullable=False),
        sa.Column("organiser", sa.Integer, sa.ForeignKey("users.id"), nullable=False),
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
        sa.Index("ix_tournaments_organiser", "organiser"),
        sa.Index("ix_tournaments_status_ended_at", "status", "ended_at"),
    )
    op.create_table(
        "tournament_entrants",
        sa.Column(
            "tournament_id", sa.String(16), sa.ForeignKey("tournaments.id"), primary_key=True
        ),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("joined_at", sa.Double, nullable=False),
        sa.Column("seed", sa.Integer),
        sa.Column("withdrawn", sa.String(16)),
        sa.Column("place", sa.Integer),
        sa.Index("ix_tournament_entrants_user_id", "user_id"),
    )
    op.create_table(
        "tournament_pairings",
        sa.Column(
            "tournament_id", sa.String(16), sa.ForeignKey("tournaments.id"), primary_key=True
        ),
        sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("users", sa.Text, nullable=False),
        sa.Column("advancing", sa.Integer),
        sa.Column("table_id", sa.String(16), sa.ForeignKey("tables.id"), unique=True),
        sa.Column("decided", sa.String(16)),
        sa.Column("ranks", sa.Text),
        sa.Column("teams", sa.Text),
        sa.Index("ix_tournament_pairings_tournament_id_decided", "tournament_id", "decided"),
    )
