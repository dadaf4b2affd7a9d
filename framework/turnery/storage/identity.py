"""Tells a site from its own copies, which hold the very same rows."""

import hashlib
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from turnery.storage.database import Database

# A dump is restored into other object ids; a copy of the files runs in another server process.
_ON_POSTGRES = sa.text(
    "SELECT id, tableoid::text, current_database(),"
    " extract(epoch FROM pg_postmaster_start_time())::text FROM site"
)
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def copy_id(database: Database) -> str:
    """A name shared by all who use this very database, by whatever address, and by no copy.

    It changes when the database's server restarts, so ask again from time to time.
    """
    facts: list[object]
    if database.is_sqlite:
        file = Path(database.engine.url.database or "").stat()
        facts = [database.site_id(), file.st_dev, file.st_ino]
        with suppress(OSError):  # a cloned disk has the same inodes
            facts.append(_BOOT_ID.read_text())
    else:
        with database.read() as conn:
            facts = list(conn.execute(_ON_POSTGRES).one())
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()
