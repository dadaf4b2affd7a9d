"""The notices that tables raise.

A move writes none. They follow from each table's last stored row, in the background, so a crash
only delays them.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from turnery.storage import notified_tables
from turnery.storage.database import Database
from turnery.storage.notices import (
    Kind,
    Notice,
    add_notice,
    insert_notices,
    notice_row,
    notices_about,
    void_by_id,
    void_notices,
)
from turnery.storage.tables import Seat, read_summaries
from turnery.storage.uptime import Uptime
from turnery.tables.background import repeat
from turnery.tables.table import Listing

REAL_TIME_WAIT = 30.0  # a real-time turn that is over sooner gets no notice
LOW_SHARE = 0.25  # of a full clock
_CHANGED_SECONDS = 0.5
_SWEEP_SECONDS = 5.0
_TABLES_PER_COMMIT = 25
_WHILE_OPEN = (Kind.INVITATION, Kind.REMATCH, Kind.DECLINED, Kind.FULL)


def note_change(conn: sa.Connection, before: Listing, table: Listing) -> None:
    """Call in each transaction that changes a table's row. It does nothing once a game runs."""
    if before.status != "open":
        return
    if table.status == "open":
        if table.is_full and not before.is_full and len(table.people) > 1:
            add_notice(conn, Kind.FULL, [table.host], table=table.id)
        elif before.is_full and not table.is_full:
            void_notices(conn, Kind.FULL, table=table.id)
        return
    void_notices(conn, _WHILE_OPEN, table=table.id)
    if table.started_at is None:
        if table.end_reason != "closed":  # which its last player did
            add_notice(conn, Kind.ENDED, _users(before.people), table=table.id)
    elif len(table.people) > 1 or table.speed.turn_based:
        notified_tables.add(conn, table.id, table.revision, _wait(table))
        if len(table.people) > 1:
            rows = [notice_row(Kind.STARTED, user, table.id) for user in _users(table.people)]
            insert_notices(conn, rows)


@dataclass
class _Changes:
    """What a batch of tables needs written."""

    new: list[dict[str, Any]] = field(default_factory=list)
    void: list[int] = field(default_factory=list)
    progress: list[dict[str, Any]] = field(default_factory=list)
    ended: list[str] = field(default_factory=list)


class TableNotices:
    """Raises and voids the notices of turns, clocks and endings. Every worker does so."""

    def __init__(
        self, database: Database, uptime: Uptime, take_changed: Callable[[], Collection[str]]
    ) -> None:
        self._database = database
        self._uptime = uptime
        self._take_changed = take_changed
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        self._threads = [
            repeat(lambda: self.catch_up(self._take_changed()), _CHANGED_SECONDS, self._stop),
            repeat(self.catch_up, _SWEEP_SECONDS, self._stop, at_once=True),
        ]

    def stop(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join(2)

    def catch_up(self, tables: Collection[str] | None = None, user: int | None = None) -> None:
        """Bring notices up to date: those of some tables, of one user's, or of all."""
        if tables is not None and not tables:
            return
        with self._database.read() as conn:
            behind = notified_tables.behind(conn, self._uptime.now(), tables, user)
        for start in range(0, len(behind), _TABLES_PER_COMMIT):
            if self._stop.is_set():
                return
            with self._database.write() as conn:
                self._update(conn, behind[start : start + _TABLES_PER_COMMIT])
            time.sleep(0)  # moves go first

    def _update(self, conn: sa.Connection, table_ids: list[str]) -> None:
        table_ids = notified_tables.lock(conn, table_ids)
        tables = [Listing.from_summary(summary) for summary in read_summaries(conn, table_ids)]
        movers = notified_tables.last_movers(conn, table_ids)
        standing = defaultdict(list)
        for notice in notices_about(conn, table_ids):
            standing[notice.table_id].append(notice)
        changes = _Changes()
        for table in tables:
            if table.ended_at is None:
                _follow(table, standing[table.id], movers[table.id], self._uptime.now(), changes)
            else:
                _conclude(table, standing[table.id], changes)
        void_by_id(conn, changes.void)
        insert_notices(conn, changes.new)
        notified_tables.update(conn, changes.progress)
        notified_tables.remove(conn, changes.ended)


def _follow(
    table: Listing, standing: list[Notice], mover: int | None, now: float, changes: _Changes
) -> None:
    # The count of a seat's decisions tells one of its turns from the next.
    turns = {
        (notice.kind, notice.user_id, notice.details["decisions"]): notice
        for notice in standing
        if notice.kind in (Kind.TURN, Kind.TIME_LOW)
    }
    to_come, has_notices = [], False
    for seat in table.people:
        if seat.user is None or seat.number not in table.active:
            continue
        decisions = table.turn.decisions[seat.number - 1]
        for kind, due in _due_times(table, seat.number).items():
            if turns.pop((kind, seat.user, decisions), None):
                has_notices = True
            elif due <= now or due <= table.turn.since:  # workers' uptimes differ a little
                has_notices = True
                row = notice_row(kind, seat.user, table.id, {"decisions": decisions})
                goes_on = kind is Kind.TURN and seat.number == mover and not table.speed.real_time
                changes.new.append(row | {"is_read": goes_on})
            else:
                to_come.append(due)

    changes.void += [notice.id for notice in turns.values()]
    waited_for = {notice.user_id for notice in turns.values()}
    for user in _users([seat for seat in table.seats if seat.departure == "late"]):
        if user in waited_for:
            changes.new.append(notice_row(Kind.REPLACED, user, table.id))
    yet_to_move = _users([s for s in table.people if not table.turn.decisions[s.number - 1]])
    changes.void += [
        notice.id
        for notice in standing
        if notice.kind == Kind.STARTED and notice.user_id not in yet_to_move
    ]
    changes.progress.append(
        {
            "table": table.id,
            "version": table.version,
            "revision": table.revision,
            "wait": 0 if has_notices else _wait(table),
            "check_at": min(to_come, default=None),
        }
    )


def _due_times(table: Listing, seat: int) -> dict[Kind, float]:
    """The uptimes from which an active seat is owed each notice."""
    due = {Kind.TURN: table.turn.since + _wait(table)}
    if table.speed.allowance and table.turn.stopped is None:
        low = table.turn.runs_out(seat) - LOW_SHARE * table.speed.allowance
        due[Kind.TIME_LOW] = max(low, due[Kind.TURN])
    return due


def _conclude(table: Listing, standing: list[Notice], changes: _Changes) -> None:
    outdated = (Kind.TURN, Kind.TIME_LOW, Kind.STARTED, Kind.REPLACED, Kind.ROUND)
    changes.void += [notice.id for notice in standing if notice.kind in outdated]
    changes.new += [notice_row(Kind.ENDED, user, table.id) for user in _users(table.seats)]
    changes.ended.append(table.id)


def _wait(table: Listing) -> float:
    return REAL_TIME_WAIT if table.speed.real_time else 0


def _users(seats: Collection[Seat]) -> list[int]:
    """A deleted account has no name, and is told nothing."""
    return [seat.user for seat in seats if seat.user is not None and seat.name]
