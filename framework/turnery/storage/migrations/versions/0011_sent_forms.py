"""The forms that were sent lately."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "sent_forms",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("at", sa.Double, nullable=False, index=True),
        sa.Column("location", sa.Text),
        sa.Column("set_cookie", sa.Boolean, nullable=False),
    )
