"""Connections and transactions, alike on SQLite and PostgreSQL, with or without gevent."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from turnery.storage.deadlines import BULK, DB_TIMEOUT, USUAL, Deadlines
from turnery.storage.errors import DatabaseError, DatabaseUnavailable
from turnery.storage.health import HealthCheck
from turnery.storage.sqlite import Sqlite, is_busy

if TYPE_CHECKING:
    from turnery.storage.postgres import Postgres

__all__ = ["DB_TIMEOUT", "SQLITE_FILE", "Database", "DatabaseError", "DatabaseUnavailable"]

SQLITE_FILE = "turnery.sqlite3"

_OUTAGES = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.TimeoutError,
    sa.exc.PendingRollbackError,  # the link was lost, and a caller swallowed the first error
    sqlite3.OperationalError,
)


class Database:
    """One site's database."""

    def __init__(self, url: str) -> None:
        try:
            parsed = sa.make_url(url)
        except (sa.exc.ArgumentError, ValueError):
            raise DatabaseError(
                "the database address is not a URL such as postgresql://user@host/name"
            ) from None
        self.is_sqlite = parsed.get_backend_name() == "sqlite"
        self._backend = Sqlite(parsed) if self.is_sqlite else _postgres(parsed)
        self.engine = self._backend.engine
        self.check_health = HealthCheck(self.write)

    @classmethod
    def open(cls, data: Path, url: str | None = None) -> "Database":
        """The database at `url`, or else the SQLite file in the data folder."""
        if url:
            return cls(url)
        try:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise DatabaseError(f"cannot make the data folder {data}: {error.strerror}") from error
        return cls.at(data / SQLITE_FILE)

    @classmethod
    def at(cls, file: Path) -> "Database":
        """The SQLite database in `file`."""
        return cls(sa.URL.create("sqlite", database=str(file.resolve())).render_as_string())

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A connection for queries. Each sees what was committed when it began."""
        try:
            with self._backend.read() as conn:
                yield conn
        except _OUTAGES as error:
            raise _unavailable(error) from error

    @contextmanager
    def write(self, deadlines: Deadlines = USUAL) -> Iterator[sa.Connection]:
        """One transaction, on disk when the block ends. Keep it short and do not nest it."""
        try:
            with self._backend.write(deadlines) as conn:
                yield conn
        except _OUTAGES as error:
            raise _unavailable(error) from error

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that offers `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def upgrade(self) -> None:
        """Create or migrate the schema. A database from a newer release is refused."""
        give_up = time.monotonic() + BULK.answer
        try:
            while not self._try_to_upgrade():
                if time.monotonic() > give_up:
                    raise DatabaseUnavailable("another worker is still migrating the database")
                time.sleep(0.2)
        except (sa.exc.DatabaseError, sqlite3.DatabaseError) as error:
            raise DatabaseError(f"cannot set up the database: {_cause(error)}") from error

    def _try_to_upgrade(self) -> bool:
        from turnery.storage import migrations  # bots' and trials' processes need no Alembic

        with self.read() as conn:
            if migrations.is_current(conn):
                return True
        try:
            with self.write(BULK) as conn:
                return migrations.upgrade(conn)
        except DatabaseUnavailable as error:
            if is_busy(error.__cause__):  # another worker's migration holds SQLite's lock
                return False
            raise

    def site_id(self) -> str:
        """A random name that all workers of this site share."""
        with self.read() as conn:
            return str(conn.execute(sa.text("SELECT id FROM site")).scalar_one())

    def secret_key(self) -> str:
        """A signing key for workers that share this database but no data folder."""
        with self.read() as conn:
            return str(conn.execute(sa.text("SELECT secret_key FROM site")).scalar_one())

    def close(self) -> None:
        """Close the idle connections."""
        self.engine.dispose()


def _cause(error: Exception) -> str:
    """The driver's own words, without the statement and its possibly secret parameters."""
    return str(getattr(error, "orig", None) or error).strip()


def _unavailable(error: Exception) -> DatabaseUnavailable:
    return DatabaseUnavailable(f"the database is unavailable: {_cause(error)}")


def _postgres(url: sa.URL) -> "Postgres":
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise DatabaseError(f"turnery runs on SQLite or PostgreSQL, not {url.get_backend_name()}")
    try:
        from turnery.storage.postgres import Postgres
    except ImportError as error:
        raise DatabaseError('PostgreSQL needs its extra: pip install ".[postgres]"') from error
    return Postgres(url)
