"""Each game's status, developers and invitees."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "game_settings",
        sa.Column("game", sa.String, primary_key=True),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("reloads", sa.Integer, nullable=False),
        sa.Column("stat_ids", sa.Text),
    )
    op.create_table(
        "game_members",
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("game", sa.String, primary_key=True),
        sa.Column("role", sa.String, nullable=False),
    )
