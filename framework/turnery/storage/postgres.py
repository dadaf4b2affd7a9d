"""PostgreSQL, with a deadline at both ends of every call, and no state in the session.

Each call is one message of the simple protocol, with its values bound by psycopg. Under the
extended protocol a client can vanish between two messages, where none of the server's timeouts
runs and its locks stay. This way there are also no prepared statements for a pooler to lose,
and a transaction's limits travel with its first statement at no further round trip.
"""

import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import psycopg
import sqlalchemy as sa
from psycopg.errors import Diagnostic, LockNotAvailable
from psycopg.pq import TransactionStatus

from turnery.storage.deadlines import CHECKOUT, CONNECT, DB_TIMEOUT, USUAL, Deadlines
from turnery.storage.errors import DatabaseError, Locked

_OLDEST = 13  # before it, a statement_timeout did not apply to the rest of its own message
_LINK = {"connect_timeout": CONNECT, "tcp_user_timeout": DB_TIMEOUT * 1000, "keepalives_idle": 10}
_OUTAGES = (
    "25P03",  # the transaction was idle for too long
    "25006",  # the server only reads
    None,  # the server and a pooler both said why they hung up
)


class Postgres:
    """A pool of connections to one database."""

    def __init__(self, url: sa.URL) -> None:
        self.engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={key: value for key, value in _LINK.items() if key not in url.query},
            pool_size=10,
            max_overflow=5,
            pool_timeout=CHECKOUT,
            pool_use_lifo=True,
            hide_parameters=True,
            use_native_hstore=False,
        )
        sa.event.listen(self.engine, "do_connect", _connect)
        sa.event.listen(self.engine, "checkout", _refuse_if_closed)

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self.engine.connect() as conn, _driven(conn, USUAL, writing=False):
            yield conn

    @contextmanager
    def write(self, deadlines: Deadlines) -> Iterator[sa.Connection]:
        try:
            with (
                self.engine.connect() as conn,
                _driven(conn, deadlines, writing=True),
                conn.begin(),
            ):
                yield conn
        except sa.exc.OperationalError as error:
            if isinstance(error.orig, LockNotAvailable):
                raise Locked("the database is unavailable: a lock is held too long") from error
            raise


class _Connection(psycopg.Connection[Any]):
    deadlines = USUAL
    writing = True
    is_ending = False

    def hear(self, notice: Diagnostic) -> None:
        """libpq hands on as a notice an error that comes between calls."""
        self.is_ending |= notice.severity_nonlocalized in ("FATAL", "PANIC")

    def opening(self) -> list[str]:
        """What must precede the next statement. Without BEGIN, the message is the transaction."""
        if self.pgconn.transaction_status != TransactionStatus.IDLE:
            return []
        limits = self.deadlines
        statement = f"SET LOCAL statement_timeout = {limits.statement * 1000:.0f}"
        if not self.writing:
            return [statement]
        lock = f"SET LOCAL lock_timeout = {limits.lock * 1000:.0f}"
        idle = f"SET LOCAL idle_in_transaction_session_timeout = {limits.idle * 1000:.0f}"
        return ["BEGIN", statement, lock, idle]

    def wait(self, gen: Generator[Any, Any, Any], *args: Any, **options: Any) -> Any:
        """psycopg does all its waiting here. TCP's timeouts miss a proxy that only acknowledges."""
        try:
            return super().wait(_for_at_most(self.deadlines.answer, gen), *args, **options)
        except TimeoutError:
            self.close()  # SQLAlchemy then replaces the pool's other connections too
            raise psycopg.OperationalError(f"no answer in {self.deadlines.answer:g} s") from None
        except psycopg.InternalError as error:
            if error.sqlstate not in _OUTAGES:
                raise
            self.close()  # after a failover, only a new connection finds the new primary
            raise psycopg.OperationalError(str(error)) from error


class _Cursor(psycopg.ClientCursor[Any]):
    connection: _Connection
    _changed: int | None = None

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        self._changed = None
        return self._send([self.mogrify(query, params)])

    def executemany(self, query: Any, params_seq: Iterable[Any], **options: Any) -> None:
        self._changed = None
        changed = self._send([self.mogrify(query, params) for params in params_seq]).rowcount
        while self.nextset():
            changed += self.rowcount
        self._changed = changed

    @property
    def rowcount(self) -> int:
        return super().rowcount if self._changed is None else self._changed

    def _send(self, statements: list[str]) -> Self:
        opening = self.connection.opening()
        super().execute(";\n".join(opening + statements).encode())
        for _statement in opening:
            self.nextset()
        return self


def _for_at_most(seconds: float, call: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
    """psycopg resumes a call when its socket is ready, and ten times a second when it is not."""
    give_up, was_late = time.monotonic() + seconds, False
    try:
        wanted = next(call)
        while True:
            ready = yield wanted
            if was_late and not ready:  # one more look, in case it was this process that stalled
                raise TimeoutError
            was_late = time.monotonic() > give_up
            wanted = call.send(ready)
    except StopIteration as done:
        return done.value


@contextmanager
def _driven(conn: sa.Connection, deadlines: Deadlines, *, writing: bool) -> Iterator[None]:
    driver: Any = conn.connection.driver_connection
    driver.deadlines, driver.writing = deadlines, writing
    try:
        yield
    finally:
        driver.deadlines, driver.writing = USUAL, True


def _connect(_dialect: object, _record: object, args: Any, options: dict[str, Any]) -> _Connection:
    options = options | {"autocommit": True, "prepare_threshold": None, "client_encoding": "utf8"}
    driver = _Connection.connect(*args, **options, cursor_factory=_Cursor)
    encoding, version = driver.info.parameter_status("server_encoding"), driver.info.server_version
    if encoding != "UTF8":
        driver.close()
        raise DatabaseError(
            f"the database's encoding is {encoding}, and turnery needs UTF8: "
            "make one with `createdb --encoding UTF8 --template template0 NAME`"
        )
    if version < _OLDEST * 10_000:
        driver.close()
        raise DatabaseError(f"turnery needs PostgreSQL {_OLDEST} or later, not {version // 10_000}")
    driver.add_notice_handler(driver.hear)
    return driver


def _refuse_if_closed(driver: _Connection, _record: object, _proxy: object) -> None:
    """Notices without a round trip that the server hung up, so that the pool connects afresh."""
    try:
        driver.pgconn.consume_input()  # its last words
        driver.pgconn.is_busy()  # reads them
        driver.pgconn.consume_input()  # the end of the stream, which can come later
    except psycopg.OperationalError as error:
        raise sa.exc.InvalidatePoolError from error
    if driver.is_ending:
        raise sa.exc.InvalidatePoolError
