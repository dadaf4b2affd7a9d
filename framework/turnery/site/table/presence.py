"""Who is at each table, on any worker. It is never stored: workers tell each other."""

import secrets
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import gevent
from flask import Flask

from turnery.storage.accounts import User
from turnery.tables import Table
from turnery.tables.bus import RESYNC, Bus

TOPIC = "presence"
_SETTLE_SECONDS = 0.3
_POLLER_SECONDS = 8
_SILENT_WORKER_SECONDS = 12
_NAMES_SHOWN = 20

_Person = tuple[int, str] | None
"""A user's id and name, or None for someone who is not signed in."""


@dataclass
class _Peer:
    heard: float
    tables: dict[str, list[_Person]] = field(default_factory=dict)


class Presence:
    """This worker's viewers, and the other workers' as they last reported them."""

    def __init__(self, bus: Bus) -> None:
        self.on_change: Callable[[str], None] = lambda table_id: None
        self._bus = bus
        self._worker = secrets.token_hex(6)
        self._here: dict[str, dict[Hashable, _Person]] = {}
        self._pollers: dict[tuple[str, Hashable], float] = {}
        self._peers: dict[str, _Peer] = {}
        self._changed_here: set[str] = set()
        self._changed: set[str] = set()
        bus.subscribe(TOPIC, self._hear)
        bus.subscribe(RESYNC, lambda message: self._start_over())
        self._start_over()

    def arrive(self, table_id: str, connection: Hashable, user: User | None) -> None:
        self._here.setdefault(table_id, {})[connection] = (user.id, user.name) if user else None
        self._changed_here.add(table_id)
        self._announce_soon(table_id)

    def depart(self, table_id: str, connection: Hashable) -> None:
        people = self._here.get(table_id, {})
        people.pop(connection, None)
        if not people:
            self._here.pop(table_id, None)
        self._changed_here.add(table_id)
        self._announce_soon(table_id)

    def touch(self, table_id: str, user: User | None, address: str) -> None:
        """Count someone without a socket as present for a few seconds."""
        poller = user.id if user else address
        if (table_id, poller) not in self._pollers:
            self.arrive(table_id, poller, user)
        self._pollers[table_id, poller] = time.monotonic() + _POLLER_SECONDS

    def at(self, table: Table) -> dict[str, Any]:
        """The `presence` event."""
        people = list(self._here.get(table.id, {}).values())
        for peer in self._peers.values():
            people += peer.tables.get(table.id, ())
        names = dict(person for person in people if person)
        seats = {user: table.seat_of(user) for user in names}
        watching = sorted(names[user] for user, seat in seats.items() if seat is None)
        return {
            "table": table.id,
            "online": sorted(seat for seat in seats.values() if seat is not None),
            "spectators": len(watching) + people.count(None),
            "watching": watching[:_NAMES_SHOWN],
        }

    def tick(self) -> None:
        """Call every few seconds: shows that this worker lives, and forgets who has gone quiet."""
        now = time.monotonic()
        for place in [place for place, until in self._pollers.items() if until < now]:
            del self._pollers[place]
            self.depart(*place)
        for worker, peer in list(self._peers.items()):
            if now - peer.heard > _SILENT_WORKER_SECONDS:
                self._forget(worker)
        self._publish()

    def close(self) -> None:
        self._publish(everything=True)

    def _announce_soon(self, table_id: str) -> None:
        if not self._changed:
            gevent.spawn_later(_SETTLE_SECONDS, self._announce)  # a reload is not worth telling
        self._changed.add(table_id)

    def _announce(self) -> None:
        changed, self._changed = self._changed, set()
        changed_here, self._changed_here = self._changed_here, set()
        if changed_here:
            self._publish(tables=self._report(changed_here))
        for table_id in changed:
            self.on_change(table_id)

    def _report(self, table_ids: set[str]) -> dict[str, list[_Person]]:
        return {table_id: list(self._here.get(table_id, {}).values()) for table_id in table_ids}

    def _publish(self, **message: Any) -> None:
        if self._bus.shared:
            self._bus.publish(TOPIC, {"worker": self._worker, **message})

    def _start_over(self) -> None:
        self._publish(tables=self._report(set(self._here)), everything=True, roll_call=True)

    def _forget(self, worker: str) -> None:
        if peer := self._peers.pop(worker, None):
            for table_id in peer.tables:
                self._announce_soon(table_id)

    def _hear(self, message: dict[str, Any]) -> None:
        worker = message["worker"]
        if worker == self._worker:
            return
        if message.get("everything"):
            self._forget(worker)
        elif worker not in self._peers:
            self._start_over()  # we missed its earlier reports, so it may have missed ours
        peer = self._peers.setdefault(worker, _Peer(0))
        peer.heard = time.monotonic()
        for table_id, people in message.get("tables", {}).items():
            peer.tables[table_id] = people
            if not people:
                del peer.tables[table_id]
            self._announce_soon(table_id)
        if message.get("roll_call"):
            self._publish(tables=self._report(set(self._here)), everything=True)


def presence_of(app: Flask, bus: Bus) -> Presence:
    """The one Presence that an application's sockets and pollers share."""
    if "presence" not in app.extensions:
        app.extensions["presence"] = Presence(bus)
    presence: Presence = app.extensions["presence"]
    return presence
