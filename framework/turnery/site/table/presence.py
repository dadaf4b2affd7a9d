"""Who is at each table, on any worker. It is never stored: those with viewers tell each other."""

import secrets
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

import gevent

from turnery.site.table.seat_names import spectator_names
from turnery.storage.accounts import User
from turnery.tables import Table
from turnery.tables.bus import RESYNC, Bus, table_topic

_HEARTBEATS = "workers"
_SETTLE_SECONDS = 0.3
_POLLER_SECONDS = 8
_SILENT_WORKER_SECONDS = 12
_NAMES_SHOWN = 20

_Person = tuple[int, str] | None
"""A user's id and name, or None for someone who is not signed in."""


class Sockets(Protocol):
    """The sockets that watch a table on this worker."""

    def users(self) -> Iterable[User | None]: ...

    def send_presence(self) -> None: ...


@dataclass(slots=True)
class _Sources:
    """Where to look for a table's viewers."""

    sockets: Sockets | None = None
    pollers: dict[Hashable, tuple[User | None, float]] = field(default_factory=dict)
    reports: dict[str, list[_Person]] = field(default_factory=dict)  # by other worker
    unsubscribe: Callable[[], None] | None = None

    def here(self) -> list[_Person]:
        users = [user for user, _until in self.pollers.values()]
        users += self.sockets.users() if self.sockets else ()
        return [(user.id, user.name) if user else None for user in users]


class Presence:
    """Adds up this worker's sockets and pollers, and what other workers report of theirs."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._worker = secrets.token_hex(6)
        self._tables: dict[str, _Sources] = {}
        self._heard_at: dict[str, float] = {}
        self._changed: dict[str, bool] = {}  # by table: whether on this worker
        bus.subscribe(_HEARTBEATS, self._hear_heartbeat)
        bus.subscribe(RESYNC, lambda message: self._start_over())

    def attach(self, table_id: str, sockets: Sockets) -> None:
        """Count these sockets at the table, until `detach`."""
        self._tables.setdefault(table_id, _Sources()).sockets = sockets
        self._follow(table_id)

    def detach(self, table_id: str) -> None:
        if sources := self._tables.get(table_id):
            sources.sockets = None
            self.changed(table_id)

    def touch(self, table_id: str, user: User | None, address: str) -> None:
        """Count someone without a socket as present for a few seconds."""
        pollers = self._tables.setdefault(table_id, _Sources()).pollers
        poller = user.id if user else address
        if poller not in pollers:
            self.changed(table_id)
        pollers[poller] = user, time.monotonic() + _POLLER_SECONDS
        self._follow(table_id)

    def changed(self, table_id: str, here: bool = True) -> None:
        """Somebody came or went. Viewers hear of it shortly: a reload is not worth telling."""
        if not self._changed:
            gevent.spawn_later(_SETTLE_SECONDS, self._announce)
        self._changed[table_id] = here or self._changed.get(table_id, False)

    def at(self, table: Table) -> dict[str, Any]:
        """The `presence` event."""
        sources = self._tables.get(table.id) or _Sources()
        people = sources.here() + [one for report in sources.reports.values() for one in report]
        names = dict(person for person in people if person)
        seats = {user: table.seat_of(user) for user in names}
        watching = sorted((names[user], user) for user, seat in seats.items() if seat is None)
        named = {user: name for name, user in watching[:_NAMES_SHOWN]}
        return {
            "table": table.id,
            "online": sorted(seat for seat in seats.values() if seat is not None),
            "spectators": len(watching) + people.count(None),
            "watching": spectator_names(table, named),
        }

    def tick(self) -> None:
        """Call every few seconds: shows that this worker lives, and forgets who has gone quiet."""
        now = time.monotonic()
        for table_id, sources in self._tables.items():
            for poller in [key for key, (_user, until) in sources.pollers.items() if until < now]:
                del sources.pollers[poller]
                self.changed(table_id)
        for worker, heard_at in list(self._heard_at.items()):
            if now - heard_at > _SILENT_WORKER_SECONDS:
                self._forget(worker)
        self._publish(_HEARTBEATS)

    def close(self) -> None:
        self._publish(_HEARTBEATS, stopping=True)

    def _follow(self, table_id: str) -> None:
        sources = self._tables[table_id]
        if self._bus.shared and sources.unsubscribe is None:
            sources.unsubscribe = lambda: None  # subscribing waits, and others may come meanwhile
            topic = table_topic(table_id, "presence")
            sources.unsubscribe = self._bus.subscribe(topic, partial(self._hear_report, table_id))
            self._report(table_id, roll_call=True)

    def _announce(self) -> None:
        changed, self._changed = self._changed, {}
        for table_id, here in changed.items():
            if (sources := self._tables.get(table_id)) is None:
                continue
            if here:
                self._report(table_id)
            if sources.sockets:
                sources.sockets.send_presence()
            elif not sources.pollers:
                del self._tables[table_id]
                if sources.unsubscribe:
                    sources.unsubscribe()

    def _report(self, table_id: str, roll_call: bool = False) -> None:
        if self._bus.shared and (sources := self._tables.get(table_id)):
            topic = table_topic(table_id, "presence")
            self._publish(topic, people=sources.here(), roll_call=roll_call)

    def _publish(self, topic: str, **message: Any) -> None:
        if self._bus.shared:
            self._bus.publish(topic, {"worker": self._worker, **message})

    def _start_over(self) -> None:
        for worker in list(self._heard_at):
            self._forget(worker)
        self._call_the_roll()

    def _call_the_roll(self) -> None:
        for table_id in list(self._tables):
            self._report(table_id, roll_call=True)

    def _forget(self, worker: str) -> None:
        self._heard_at.pop(worker, None)
        for table_id, sources in self._tables.items():
            if sources.reports.pop(worker, None):
                self.changed(table_id, here=False)

    def _note_alive(self, worker: str) -> None:
        is_new = worker not in self._heard_at
        self._heard_at[worker] = time.monotonic()
        if is_new:  # we may have forgotten its reports, or missed them
            self._call_the_roll()

    def _hear_heartbeat(self, message: dict[str, Any]) -> None:
        if message.get("stopping"):
            self._forget(message["worker"])
        elif message["worker"] != self._worker:
            self._note_alive(message["worker"])

    def _hear_report(self, table_id: str, message: dict[str, Any]) -> None:
        worker, sources = message["worker"], self._tables.get(table_id)
        if worker == self._worker or sources is None:
            return
        self._note_alive(worker)
        if sources.reports.get(worker, []) != message["people"]:
            sources.reports[worker] = message["people"]
            self.changed(table_id, here=False)
        if message["roll_call"]:
            self._report(table_id)
