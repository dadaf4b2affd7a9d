"""Telling open lobby pages that something has changed."""

from collections.abc import Iterable
from typing import Any

import gevent

from turnery.site.api.payload import Body
from turnery.site.sockets.visitor import Visitor
from turnery.site.sockets.wire import Event
from turnery.tables.bus import RESYNC, Bus

_SETTLE_SECONDS = 0.5
_CHANGED = Event("lobby", {})


class LobbyNews:
    """The event says nothing but "look again", so it cannot give a private table away."""

    def __init__(self, bus: Bus) -> None:
        self._listeners: dict[int | None, set[Visitor]] = {}
        self._due: set[int | None] = set()
        bus.subscribe("lobby", lambda message: self._tell(self._listeners))
        bus.subscribe(RESYNC, lambda message: self._tell(self._listeners))
        bus.subscribe("table", self._turn_passed)

    def subscribe(self, visitor: Visitor, body: Body) -> Body:
        """The `lobby` event from a client."""
        if not visitor.gone:
            self._listeners.setdefault(visitor.caller.user_id, set()).add(visitor)
        return {}

    def remove(self, visitor: Visitor) -> None:
        visitors = self._listeners.get(visitor.caller.user_id, set())
        visitors.discard(visitor)
        if not visitors:
            self._listeners.pop(visitor.caller.user_id, None)

    def _turn_passed(self, message: dict[str, Any]) -> None:
        if self._listeners:
            self._tell([user for user in message.get("users", ()) if user in self._listeners])

    def _tell(self, users: Iterable[int | None]) -> None:
        was_idle = not self._due
        self._due.update(users)
        if was_idle and self._due:
            gevent.spawn_later(_SETTLE_SECONDS, self._send)

    def _send(self) -> None:
        due, self._due = self._due, set()
        for user in due:
            for visitor in self._listeners.get(user, ()):
                visitor.wire.deliver(_CHANGED)
