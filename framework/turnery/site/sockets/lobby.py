"""Telling open lobby pages that something has changed."""

from itertools import islice
from typing import Any

import gevent

from turnery.site.sockets.connection import Event
from turnery.site.sockets.visitor import Visitor
from turnery.site.web.payload import Body
from turnery.tables.bus import RESYNC, Bus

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
        bus.subscribe("lobby", self._lists_changed)
        bus.subscribe(RESYNC, self._lists_changed)
        bus.subscribe("table", self._turn_passed)

    def subscribe(self, visitor: Visitor, body: Body) -> Body:
        """The `lobby` event from a client."""
        if not visitor.gone:
            self._listeners.setdefault(visitor.caller.user_id, set()).add(visitor)
        return {}

    def remove(self, visitor: Visitor) -> None:
        visitors = self._listeners.get(visitor.caller.user_id, set())
        visitors.discard(visitor)
        self._in_line.pop(visitor, None)
        if not visitors:
            self._listeners.pop(visitor.caller.user_id, None)

    def _lists_changed(self, message: dict[str, Any]) -> None:
        if self._listeners:
            self._changed = True
            self._send_soon()

    def _turn_passed(self, message: dict[str, Any]) -> None:
        for user in message.get("users", ()):
            if user in self._listeners:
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
