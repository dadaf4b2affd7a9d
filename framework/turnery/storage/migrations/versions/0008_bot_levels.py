"""The level of each bot. One without a level plays as the game's own bot."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("seats", sa.Column("level", sa.String(8)))
