"""SQLite: durable, private, and never waiting for a lock or a commit on the event loop."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import gevent
import sqlalchemy as sa
from gevent import monkey
from gevent.threadpool import ThreadPool

from turnery.storage.deadlines import CHECKOUT, USUAL, Deadlines
from turnery.storage.errors import DatabaseError, DatabaseUnavailable

_OLDEST = (3, 35)  # for RETURNING
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # on macOS, a plain fsync leaves the data in the drive's cache
    "foreign_keys=ON",
)


class Sqlite:
    """Connections to one file. Any number read at once, and writers take turns."""

    def __init__(self, url: sa.URL) -> None:
        if not url.database or url.database == ":memory:":
            raise DatabaseError("a SQLite database needs a file, as in sqlite:///site.sqlite3")
        if sqlite3.sqlite_version_info < _OLDEST:
            found = ".".join(map(str, sqlite3.sqlite_version_info))
            raise DatabaseError(
                f"this Python has SQLite {found}, and turnery needs 3.35 or later: "
                "use a newer Python, or PostgreSQL with --database"
            )
        _make_private(Path(url.database))
        self.engine = sa.create_engine(
            url,
            connect_args={"isolation_level": None, "timeout": 0, "factory": _Connection},
            max_overflow=-1,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        sa.event.listen(self.engine, "connect", _prepare)
        self._writer = threading.Lock()
        self._next_writer = threading.Lock()

    def read(self) -> AbstractContextManager[sa.Connection]:
        return self.engine.connect()

    @contextmanager
    def write(self, deadlines: Deadlines) -> Iterator[sa.Connection]:
        """There is only one lock, so waiting for it briefly would spare nobody."""
        give_up = time.monotonic() + max(CHECKOUT, deadlines.lock)
        if not self._wait_for_turn(give_up):
            raise DatabaseUnavailable("the database is busy")
        with ExitStack() as held:
            held.callback(self._writer.release)
            conn = held.enter_context(self.engine.begin())
            driver: Any = conn.connection.driver_connection
            driver.cursor().execute("BEGIN IMMEDIATE", give_up=give_up)
            yield conn
            if monkey.is_module_patched("threading"):
                self._commit_off_the_loop(driver, held, deadlines.answer)

    def _wait_for_turn(self, give_up: float) -> bool:
        """With one lock, a busy writer would take it back before any waiting one had woken."""
        if not self._next_writer.acquire(timeout=max(0, give_up - time.monotonic())):
            return False
        try:
            return self._writer.acquire(timeout=max(0, give_up - time.monotonic()))
        finally:
            self._next_writer.release()

    def _commit_off_the_loop(
        self, driver: sqlite3.Connection, held: ExitStack, seconds: float
    ) -> None:
        commit = self._disk_thread.spawn(_try_commit, driver)
        commit.wait(seconds)
        if not commit.ready():  # a commit can't be interrupted, so it keeps connection and turn
            release = held.pop_all().close
            commit.rawlink(lambda _commit: gevent.spawn(release))
            raise DatabaseUnavailable(f"the disk did not answer in {seconds:g} s")
        if failure := commit.get():
            raise failure

    @cached_property
    def _disk_thread(self) -> Any:
        """Not gevent's shared pool, where a commit could queue behind slow work."""
        return ThreadPool(1)


def is_busy(error: object) -> bool:
    """Whether this is SQLite saying that another connection holds a lock."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


class _Cursor(sqlite3.Cursor):
    def execute(self, sql: str, parameters: Any = (), /, give_up: float | None = None) -> Self:
        """Sleeps while another process has the lock. SQLite's own wait would stall the loop."""
        pause = 0.001
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                give_up = give_up or time.monotonic() + USUAL.lock
                if not is_busy(error) or time.monotonic() > give_up:
                    raise
            time.sleep(pause)
            pause = min(2 * pause, 0.02)


class _Connection(sqlite3.Connection):
    def cursor(self, factory: Any = _Cursor) -> Any:
        return super().cursor(factory)


def _prepare(driver: _Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        driver.cursor().execute(f"PRAGMA {pragma}")


def _try_commit(driver: sqlite3.Connection) -> sqlite3.Error | None:
    try:
        driver.commit()
    except sqlite3.Error as error:  # returned, because gevent prints what a pool thread raises
        return error
    return None


def _make_private(file: Path) -> None:
    """SQLite gives its side files the database's mode. One shared only with a group stays so."""
    # Never opens an existing file: closing it would drop this process's locks on it.
    with suppress(OSError):
        os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    for each in (file, Path(f"{file}-wal"), Path(f"{file}-shm")):
        with suppress(OSError):
            if each.is_file() and each.stat().st_mode & 0o007:
                each.chmod(0o600)
