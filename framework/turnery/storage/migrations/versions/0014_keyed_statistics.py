"""On SQLite, keeps statistics and totals in their key's order, so that the key is stored once."""

from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for name in ("statistics", "stat_totals", "variant_totals"):
            options = {"sqlite_with_rowid": False}
            with op.batch_alter_table(name, recreate="always", table_kwargs=options):
                pass  # copying it is the whole change
