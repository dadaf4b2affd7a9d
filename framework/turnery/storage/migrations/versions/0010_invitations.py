"""Invitations, blocks, and how a table starts."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for name in ("auto_start", "random_order"):
        op.add_column(
            "tables", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        )
    op.execute(
        "UPDATE tables SET auto_start = true WHERE status = 'open' AND rematch_of IS NOT NULL"
    )
    op.create_table(
        "invitations",
        sa.Column("table_id", sa.String(16), sa.ForeignKey("tables.id"), primary_key=True),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), primary_key=True, index=True),
        sa.Column("sender", sa.Integer, sa.ForeignKey("users.id"), nullable=False, index=True),
        sa.Column("seat", sa.Integer),
    )
    op.create_table(
        "blocks",
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("blocked", sa.Integer, sa.ForeignKey("users.id"), primary_key=True, index=True),
    )
