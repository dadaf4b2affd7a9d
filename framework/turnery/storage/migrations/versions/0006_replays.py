"""Teams, and what removing replays, logins and guests needs. Rows of `moves` are now chained."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "tables", sa.Column("replay_removed", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("tables", sa.Column("teams", sa.Text))
    op.create_index("ix_tables_replay_removed_ended_at", "tables", ["replay_removed", "ended_at"])
    op.create_index("ix_logins_expires_at", "logins", ["expires_at"])
    op.create_index("ix_tables_host", "tables", ["host"])
    op.create_index("ix_chat_user_id", "chat", ["user_id"])
    op.create_index("ix_help_revisions_user_id", "help_revisions", ["user_id"])
