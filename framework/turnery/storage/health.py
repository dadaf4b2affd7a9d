"""Finds out whether a move could be stored, by storing one and deleting it in one transaction."""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager

import sqlalchemy as sa

from turnery.storage.errors import DatabaseUnavailable
from turnery.storage.schema.tables import moves

ANSWER_SECONDS = 3
_PAUSE_SECONDS = 0.1  # between trials, since anyone may ask for them
_BLANK = {"number": 0, "kind": "health", "at": 0, "uptime": 0, "automatic_next": False}
_NO_STEP = {"turn": {}, "details": "", "notifications": "", "state": b""}


class HealthCheck:
    """Callers who come together share one trial."""

    def __init__(self, write: Callable[[], AbstractContextManager[sa.Connection]]) -> None:
        self._write = write
        self._guard = threading.Lock()
        self._trial: Future[None] | None = None
        self._not_before = 0.0

    def __call__(self) -> None:
        """Raises DatabaseUnavailable unless the trial is committed promptly."""
        with self._guard:
            if self._trial is None or self._trial.done():
                self._trial = Future()
                threading.Thread(target=self._try, args=(self._trial,), daemon=True).start()
            trial = self._trial
        try:
            failure = trial.exception(ANSWER_SECONDS)
        except TimeoutError:
            raise DatabaseUnavailable(f"no move could be stored in {ANSWER_SECONDS} s") from None
        if failure:
            cause = getattr(failure, "orig", failure)
            raise DatabaseUnavailable(f"no move could be stored: {cause}") from failure

    def _try(self, trial: Future[None]) -> None:
        time.sleep(max(0, self._not_before - time.monotonic()))
        self._not_before = time.monotonic() + _PAUSE_SECONDS
        table_id = f"?{secrets.token_hex(7)}"  # no table's, and no other worker's trial's
        try:
            with self._write() as conn:
                conn.execute(moves.insert(), {"table_id": table_id, **_BLANK, **_NO_STEP})
                conn.execute(moves.delete().where(moves.c.table_id == table_id))
        except Exception as error:
            trial.set_exception(error)
        else:
            trial.set_result(None)
