"""Commits all waiting moves in one transaction, so that many tables share one wait for the disk."""

import queue
import threading

from turnery.storage.database import DB_TIMEOUT, Database
from turnery.storage.errors import DatabaseUnavailable
from turnery.storage.moves import MoveRow, insert_moves

_LARGEST_GROUP = 500


class _Ticket:
    """One row and its caller, who sleeps on `settled`."""

    __slots__ = ("error", "row", "settled")

    def __init__(self, row: MoveRow) -> None:
        self.row = row
        self.error: Exception | None = None
        self.settled = threading.Lock()  # the cheapest one-shot signal, with gevent or without
        self.settled.acquire()


class GroupCommit:
    """The writer of ordinary moves."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: queue.SimpleQueue[_Ticket | None] = queue.SimpleQueue()
        self._closed = False
        self._writer = threading.Thread(target=self._run, daemon=True)
        self._writer.start()

    def store(self, row: MoveRow) -> None:
        """Return once the row is committed. Raises Conflict or DatabaseUnavailable otherwise."""
        if self._closed:
            raise DatabaseUnavailable("the server is stopping")
        ticket = _Ticket(row)
        self._waiting.put(ticket)
        if not ticket.settled.acquire(timeout=DB_TIMEOUT):
            raise DatabaseUnavailable("the database did not answer in time")
        if ticket.error:
            raise ticket.error

    def close(self) -> None:
        """Commit what is waiting, and take no more."""
        self._closed = True
        self._waiting.put(None)
        self._writer.join(DB_TIMEOUT)

    def _run(self) -> None:
        while True:
            taken = [self._waiting.get()]
            while len(taken) < _LARGEST_GROUP and not self._waiting.empty():
                taken.append(self._waiting.get())
            # One order everywhere, so that two workers' groups cannot deadlock.
            group = sorted(filter(None, taken), key=lambda ticket: ticket.row["table_id"])
            if group:
                self._commit(group)
            if len(group) < len(taken):
                return

    def _commit(self, group: list[_Ticket]) -> None:
        failure = None
        try:
            with self._database.write() as conn:
                insert_moves(conn, [ticket.row for ticket in group])
        except Exception as error:
            failure = error
        if failure and len(group) > 1 and not isinstance(failure, DatabaseUnavailable):
            self._commit(group[: len(group) // 2])  # one bad row must not fail its neighbours
            self._commit(group[len(group) // 2 :])
            return
        for ticket in group:
            ticket.error = failure
            ticket.settled.release()
