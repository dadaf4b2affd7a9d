"""Commits all waiting moves in one transaction, so that many tables share one wait for the disk."""

import queue
import threading
import time
from contextlib import suppress

from turnery.storage.database import Database
from turnery.storage.deadlines import BRIEF_LOCKS, DB_TIMEOUT
from turnery.storage.errors import DatabaseUnavailable, Locked
from turnery.storage.moves import MoveRow, insert_moves

_LARGEST_GROUP = 500
_OVERTAKE_SECONDS = 1.0  # a group that takes longer is stuck, and the next goes round it
_LOCKED_PAUSE_SECONDS = 0.25


class _Ticket:
    """One row and its caller, who sleeps on `settled`."""

    __slots__ = ("error", "give_up", "row", "settled", "taken")

    def __init__(self, row: MoveRow, give_up: float) -> None:
        self.row = row
        self.give_up = give_up
        self.taken = False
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
        ticket = _Ticket(row, time.monotonic() + DB_TIMEOUT)
        self._waiting.put(ticket)
        if not ticket.settled.acquire(timeout=_OVERTAKE_SECONDS):
            if not ticket.taken:
                self._commit_aside(self._take([]))
            self._await(ticket)
        # Its group met a lock, perhaps a vanished worker's. It tries alone, and holds no
        # connection between tries.
        while isinstance(ticket.error, Locked) and time.monotonic() < ticket.give_up:
            self._commit_aside([ticket])
            self._await(ticket)
            if isinstance(ticket.error, Locked):
                time.sleep(_LOCKED_PAUSE_SECONDS)
        if ticket.error:
            raise ticket.error

    def close(self) -> None:
        """Commit what is waiting, and take no more."""
        self._closed = True
        self._waiting.put(None)
        self._writer.join(DB_TIMEOUT)

    def _await(self, ticket: _Ticket) -> None:
        if not ticket.settled.acquire(timeout=max(0, ticket.give_up - time.monotonic())):
            raise DatabaseUnavailable("the database did not answer in time")

    def _run(self) -> None:
        while first := self._waiting.get():
            self._commit(self._take([first]))

    def _take(self, group: list[_Ticket]) -> list[_Ticket]:
        with suppress(queue.Empty):
            while len(group) < _LARGEST_GROUP and not self._waiting.empty():
                if (ticket := self._waiting.get_nowait()) is None:
                    self._waiting.put(None)  # the writer's signal to stop
                    break
                group.append(ticket)
        for ticket in group:
            ticket.taken = True
        # One order everywhere, so that two workers' groups cannot deadlock.
        return sorted(group, key=lambda ticket: ticket.row["table_id"])

    def _commit_aside(self, group: list[_Ticket]) -> None:
        threading.Thread(target=self._commit, args=(group,), daemon=True).start()

    def _commit(self, group: list[_Ticket]) -> None:
        now = time.monotonic()
        if not (group := [ticket for ticket in group if now < ticket.give_up]):
            return  # their callers have been told that it failed
        failure = None
        try:
            with self._database.write(BRIEF_LOCKS) as conn:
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
