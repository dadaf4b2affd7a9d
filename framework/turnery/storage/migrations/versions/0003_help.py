"""The help wiki."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "help_editions",
        sa.Column("page", sa.Text, primary_key=True),
        sa.Column("language", sa.String(16), primary_key=True),
        sa.Column("words", sa.Text, nullable=False),
        sa.Column("search_key", sa.Text, nullable=False),
    )
    op.create_table(
        "help_revisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("page", sa.Text, nullable=False),
        sa.Column("language", sa.String(16), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id")),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("restores", sa.Integer),
        sa.Column("growth", sa.Integer, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("shipped", sa.Text),
        sa.UniqueConstraint("page", "language", "number"),
    )
    op.create_table(
        "help_locks",
        sa.Column("page", sa.Text, primary_key=True),
    )
