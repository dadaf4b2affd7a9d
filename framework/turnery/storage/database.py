"""Connections and transactions, alike on SQLite and PostgreSQL, with or without gevent."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from gevent import monkey
from gevent.threadpool import ThreadPool
from sqlalchemy.dialects import postgresql, sqlite

from turnery.storage import migrations
from turnery.storage.errors import DatabaseError, DatabaseUnavailable

__all__ = ["SQLITE_FILE", "Database", "DatabaseError", "DatabaseUnavailable"]

SQLITE_FILE = "turnery.sqlite3"
DB_TIMEOUT = 15  # seconds to wait for a lock, a connection or a commit

_OUTAGES = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)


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
        self.engine = _sqlite_engine(parsed) if self.is_sqlite else _postgres_engine(parsed)
        # A query needs no transaction, which on PostgreSQL would cost two more round trips.
        self._reader = self.engine
        if not self.is_sqlite:
            self._reader = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        # SQLite has one writer, and its own way of waiting would stall every greenlet.
        self._writer = threading.Lock()
        self._next_writer = threading.Lock()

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
            with self._reader.connect() as conn:
                yield conn
        except _OUTAGES as error:
            raise _unavailable(error) from error

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction, on disk when the block ends. Keep it short and do not nest it."""
        try:
            with self._sqlite_transaction() if self.is_sqlite else self.engine.begin() as conn:
                yield conn
        except (*_OUTAGES, sqlite3.OperationalError) as error:
            raise _unavailable(error) from error

    @contextmanager
    def _sqlite_transaction(self) -> Iterator[sa.Connection]:
        if not self._wait_for_turn():
            raise DatabaseUnavailable("the database is busy")
        try:
            with self.engine.begin() as conn:
                driver: Any = conn.connection.driver_connection
                driver.execute("BEGIN IMMEDIATE")
                yield conn
                if monkey.is_module_patched("threading"):  # wait for the disk off the event loop
                    failure = self._disk_thread.apply(_try_commit, (driver,))
                    if failure:
                        raise failure
        finally:
            self._writer.release()

    def _wait_for_turn(self) -> bool:
        """With one lock, a busy writer would take it back before any waiting one had woken."""
        give_up = time.monotonic() + DB_TIMEOUT
        if not self._next_writer.acquire(timeout=DB_TIMEOUT):
            return False
        try:
            return self._writer.acquire(timeout=max(0, give_up - time.monotonic()))
        finally:
            self._next_writer.release()

    @cached_property
    def _disk_thread(self) -> Any:
        """Not gevent's shared pool, where a commit could queue behind slow work."""
        return ThreadPool(1)

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that offers `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def upgrade(self) -> None:
        """Create or migrate the schema. A database from a newer release is refused."""
        try:
            with self.write() as conn:
                migrations.upgrade(conn)
        except (sa.exc.DatabaseError, sqlite3.DatabaseError) as error:
            raise DatabaseError(f"cannot set up the database: {_cause(error)}") from error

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


def _try_commit(driver: sqlite3.Connection) -> sqlite3.Error | None:
    try:
        driver.commit()
    except sqlite3.Error as error:  # returned, because gevent prints what a pool thread raises
        return error
    return None


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    if url.database in (None, "", ":memory:"):
        raise DatabaseError("a SQLite database needs a file, as in sqlite:///site.sqlite3")
    engine = sa.create_engine(
        url,
        connect_args={"isolation_level": None, "timeout": DB_TIMEOUT},
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )
    sa.event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(driver: sqlite3.Connection, _record: object) -> None:
    give_up = time.monotonic() + DB_TIMEOUT
    while True:
        try:
            driver.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            # SQLite does not wait its turn when two processes switch a new file to WAL.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.05)
    driver.execute("PRAGMA synchronous=FULL")
    driver.execute("PRAGMA foreign_keys=ON")


def _postgres_engine(url: sa.URL) -> sa.Engine:
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise DatabaseError(f"turnery runs on SQLite or PostgreSQL, not {url.get_backend_name()}")
    timeouts = {"connect_timeout": 5, "tcp_user_timeout": DB_TIMEOUT * 1000, "keepalives_idle": 10}
    try:
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={key: value for key, value in timeouts.items() if key not in url.query},
            pool_size=10,
            max_overflow=5,
            pool_timeout=DB_TIMEOUT,
            pool_use_lifo=True,
            hide_parameters=True,
        )
    except ImportError as error:
        raise DatabaseError('PostgreSQL needs its extra: pip install ".[postgres]"') from error
