"""Brings a database's schema up to this release. `versions/` is one chain of Alembic steps."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from turnery.storage.errors import DatabaseError

_FOLDER = Path(__file__).parent
_ADVISORY_LOCK = 0x7475726E


def is_current(conn: sa.Connection) -> bool:
    """Whether the schema is this release's. One from a newer release is an error."""
    scripts = ScriptDirectory(str(_FOLDER))
    found = MigrationContext.configure(conn).get_current_revision()
    if found is not None and found not in {step.revision for step in scripts.walk_revisions()}:
        raise DatabaseError(
            f"this database was written by a newer release of turnery (its schema is {found}, "
            f"this release knows up to {scripts.get_current_head()}): "
            "upgrade turnery, or restore a backup"
        )
    return found == scripts.get_current_head()


def upgrade(conn: sa.Connection) -> bool:
    """Run the missing steps in `conn`'s transaction. False if another worker is doing so."""
    is_ours = sa.select(sa.func.pg_try_advisory_xact_lock(_ADVISORY_LOCK))
    # SQLite's write transaction is exclusive already.
    if conn.dialect.name == "postgresql" and not conn.scalar(is_ours):
        return False
    if not is_current(conn):
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
        command.upgrade(config, "head")
    return True
