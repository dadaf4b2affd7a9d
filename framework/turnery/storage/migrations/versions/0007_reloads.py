"""Which files a game's last reload put in service, and what its last trial found."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("game_settings", sa.Column("fingerprint", sa.String))
    op.add_column("game_settings", sa.Column("trial", sa.Text))
