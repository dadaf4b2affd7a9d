"""Replays that can be removed. From here on, new rows of `moves` are chained (packing.py)."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "tables", sa.Column("replay_removed", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_index("ix_tables_replay_removed_ended_at", "tables", ["replay_removed", "ended_at"])
