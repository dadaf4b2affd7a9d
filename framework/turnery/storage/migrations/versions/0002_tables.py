"""Game tables with their seats, moves, statistics, chat and failures."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    site = op.create_table(
        "site",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("secret_key", sa.Text, nullable=False),
        sa.Column("uptime", sa.Double, nullable=False),
        sa.Column("beat_at", sa.Double, nullable=False),
    )
    identity = {"id": secrets.token_hex(8), "secret_key": secrets.token_hex(32)}
    op.bulk_insert(site, [{**identity, "uptime": 0, "beat_at": 0}])
    op.create_table(
        "tables",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("players", sa.Integer, nullable=False),
        sa.Column("options", sa.Text, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("spectators", sa.Boolean, nullable=False),
        sa.Column("host", sa.Integer, sa.ForeignKey("users.id"), nullable=False),
        sa.Column("setup", sa.Text),
        sa.Column("result", sa.Text),
        sa.Column("end_reason", sa.String(16)),
        sa.Column("rematch", sa.String(16)),
        sa.Column("rematch_of", sa.String(16)),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double),
        sa.Column("ended_at", sa.Double),
    )
    op.create_index("ix_tables_status_created_at", "tables", ["status", "created_at"])
    op.create_table(
        "seats",
        sa.Column("table_id", sa.String(16), sa.ForeignKey("tables.id"), primary_key=True),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id")),
        sa.Column("has_left", sa.Boolean, nullable=False),
        sa.Column("wants_abandon", sa.Boolean, nullable=False),
        sa.Column("ended_at", sa.Double),
        sa.Column("score", sa.Double),
        sa.Column("rank", sa.Integer),
        sa.Column("won", sa.Boolean),
    )
    op.create_index("ix_seats_user_id_ended_at", "seats", ["user_id", "ended_at"])
    op.create_table(
        "moves",
        sa.Column("table_id", sa.String(16), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("seat", sa.Integer),
        sa.Column("action_id", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("uptime", sa.Double, nullable=False),
        sa.Column("automatic_next", sa.Boolean, nullable=False),
        sa.Column("turn", sa.Text, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("notifications", sa.Text, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
    )
    op.create_index(
        "ix_moves_table_id_seat_action_id",
        "moves",
        ["table_id", "seat", "action_id"],
        unique=True,
        sqlite_where=sa.text("action_id IS NOT NULL"),
        postgresql_where=sa.text("action_id IS NOT NULL"),
    )
    op.create_table(
        "statistics",
        sa.Column("table_id", sa.String(16), sa.ForeignKey("tables.id"), primary_key=True),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("common", sa.Boolean, primary_key=True),
        sa.Column("stat_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("value", sa.Double, nullable=False),
    )
    op.create_table(
        "chat",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("table_id", sa.String(16), sa.ForeignKey("tables.id"), nullable=False),
        sa.Column("channel", sa.String(16), nullable=False),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("line_id", sa.Text),
        sa.UniqueConstraint("table_id", "user_id", "line_id"),
    )
    op.create_index("ix_chat_table_id_channel_id", "chat", ["table_id", "channel", "id"])
    op.create_table(
        "failures",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("table_id", sa.String(16), nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("seat", sa.Integer),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("args", sa.Text),
        sa.Column("traceback", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
    )
