"""Copies a SQLite site while it runs."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from turnery.storage import migrations
from turnery.storage.database import SQLITE_FILE, Database, DatabaseError


def back_up(database: Database, target: Path) -> None:
    """Write one moment of the database to a new file, which appears only once it is whole."""
    if not database.is_sqlite:
        raise DatabaseError("this backs up SQLite only: use pg_dump for PostgreSQL")
    if target.exists():
        raise DatabaseError(f"{target} exists already: choose another name")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            draft = Path(folder, SQLITE_FILE)
            draft.touch(mode=0o600)
            with database.read() as conn:
                conn.exec_driver_sql("VACUUM INTO ?", (str(draft),))
            _verify(draft)
            draft.rename(target)
    except OSError as error:
        raise DatabaseError(f"cannot write {target}: {error.strerror}") from error
    except sa.exc.DatabaseError as error:
        raise DatabaseError(f"cannot read the database: {error.orig}") from error


def _verify(file: Path) -> None:
    with closing(sqlite3.connect(file)) as copy:
        [verdict] = copy.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise DatabaseError(f"the copy is damaged: {verdict}")
    with file.open("rb+") as written:
        os.fsync(written.fileno())


@contextmanager
def without_migrating(database: Database) -> Iterator[Database]:
    """The site's data in this release's schema, for a command that must not change the site."""
    try:
        with database.read() as conn:
            current = migrations.is_current(conn)
    except sa.exc.DatabaseError as error:
        raise DatabaseError(f"cannot read the database: {error.orig}") from error
    if current:
        yield database
        return
    if not database.is_sqlite:
        raise DatabaseError(
            "this database is empty, or has the schema of an older release: "
            "serve it (or a copy of it) with this release first"
        )
    with tempfile.TemporaryDirectory() as folder:
        back_up(database, Path(folder, SQLITE_FILE))
        with closing(Database.open(Path(folder))) as copy:
            copy.upgrade()
            yield copy
