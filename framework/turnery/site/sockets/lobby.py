"""Telling open lobby pages that something has changed."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import gevent
from gevent.lock import Semaphore

from turnery.site.sockets.connection import Event
from turnery.site.sockets.visitor import Visitor
from turnery.site.web.payload import Body
from turnery.tables.bus import LOBBY, RESYNC, Bus, turn_topic

_SETTLE_SECONDS = 0.5
TOLD_AT_ONCE = 20  # each then fetches its lists, so a crowded lobby takes turns
_CHANGED = Event("lobby", {})


class LobbyNews:
    """The event says nothing but "look again", so it cannot give a private table away."""

    def __init__(self, bus: Bus) -> None:
        self._listeners: dict[int | None, set[Visitor]] = {}
        self._concerned: set[int] = set()
        self._in_line: dict[Visitor, None] = {}
        self._changed = self._sending = False
        self._bus = bus
        self._topics: dict[str, Callable[[], None]] = {}  # each with the way to stop hearing it
        self._subscribing = Semaphore()
        bus.subscribe(RESYNC, self._lists_changed)

    def subscribe(self, visitor: Visitor, body: Body) -> Body:
        """The `lobby` event from a client. The worker hears only what its own pages need."""
        user = visitor.caller.user_id
        topics: dict[str, Callable[[dict[str, Any]], None]] = {LOBBY: self._lists_changed}
        if user is not None:
            topics[turn_topic(user)] = partial(self._turn_passed, user)
        self._listeners.setdefault(user, set()).add(visitor)
        with self._subscribing:
            for topic, callback in topics.items():
                if topic not in self._topics:
                    self._topics[topic] = self._bus.subscribe(topic, callback)
        if visitor.gone:
            self.remove(visitor)
        return {}

    def remove(self, visitor: Visitor) -> None:
        user = visitor.caller.user_id
        visitors = self._listeners.get(user, set())
        visitors.discard(visitor)
        self._in_line.pop(visitor, None)
        if not visitors:
            self._listeners.pop(user, None)
            if user is not None:
                self._stop_hearing(turn_topic(user))
        if not self._listeners:
            self._stop_hearing(LOBBY)

    def _stop_hearing(self, topic: str) -> None:
        if unsubscribe := self._topics.pop(topic, None):
            unsubscribe()

    def _lists_changed(self, message: dict[str, Any]) -> None:
        if self._listeners:
            self._changed = True
            self._send_soon()

    def _turn_passed(self, user: int, message: dict[str, Any]) -> None:
        self._concerned.add(user)
        self._send_soon()

    def _send_soon(self) -> None:
        if not self._sending:
            self._sending = True
            gevent.spawn_later(_SETTLE_SECONDS, self._send)

    def _send(self) -> None:
        """Tell those whose turn began or ended, and the next in line."""
        if self._changed:
            self._in_line |= {each: None for own in self._listeners.values() for each in own}
        told = {each for user in self._concerned for each in self._listeners.get(user, ())}
        told.update(islice(self._in_line, TOLD_AT_ONCE))
        self._concerned.clear()
        self._changed = self._sending = False
        for visitor in told:
            self._in_line.pop(visitor, None)
            visitor.connection.deliver(_CHANGED)
        if self._in_line:
            self._send_soon()
