"""Scores as games show them, totals by variant, draws, why a seat was left, and names' looks.

Tables that ended earlier need their game's code for this: tables/backfill.py adds them later.
"""

import sqlalchemy as sa
from alembic import op

from turnery.storage.name_looks import looks_of

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("seats", sa.Column("departure", sa.String(16)))
    op.add_column("standings", sa.Column("drawn", sa.Integer, nullable=False, server_default="0"))
    op.add_column("tables", sa.Column("shown_scores", sa.Text))
    pending = sa.text("shown_scores IS NULL AND status = 'finished'")
    op.create_index(
        "ix_tables_game", "tables", ["game"], sqlite_where=pending, postgresql_where=pending
    )
    op.create_table(
        "variant_totals",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("owner", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("variant", sa.Text, primary_key=True),
        sa.Column("scope", sa.String(8), primary_key=True),
        sa.Column("common", sa.Boolean, primary_key=True),
        sa.Column("stat_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("bucket", sa.Text, primary_key=True),
        sa.Column("samples", sa.Integer, nullable=False),
        sa.Column("total", sa.Double, nullable=False),
    )
    name_looks = op.create_table(
        "name_looks",
        sa.Column("look", sa.Text, primary_key=True),
        sa.Column("twin", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), nullable=False),
        sa.Index("ix_name_looks_user_id", "user_id"),
    )
    members = sa.text("SELECT id, name FROM users WHERE name_key IS NOT NULL ORDER BY id")
    seen, rows = set(), []
    for user, name in op.get_bind().execute(members).all():
        for look in looks_of(name):
            rows.append({"look": look, "twin": user if look in seen else 0, "user_id": user})
            seen.add(look)
    if rows:
        op.bulk_insert(name_looks, rows)
