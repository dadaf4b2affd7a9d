"""Telling open pages that their user's inbox has changed, and the courier who is looking."""

from collections.abc import Collection
from typing import Any

from turnery.site.notices import onlookers
from turnery.site.notices.inbox import CHANGED
from turnery.site.sockets.connection import Event
from turnery.site.sockets.visitor import Visitor
from turnery.site.web import payload
from turnery.site.web.payload import Body
from turnery.tables.bus import Bus

_CHANGED = Event("notices", {})


class NoticeNews:
    """Like the lobby's, the event says only "look again". `visitors` is a live view."""

    def __init__(self, bus: Bus, visitors: Collection[Visitor]) -> None:
        self._bus = bus
        self._visitors = visitors
        self._listeners: dict[int, set[Visitor]] = {}
        bus.subscribe(CHANGED, self._tell)
        bus.subscribe(onlookers.QUESTION, self._answer)

    def subscribe(self, visitor: Visitor, body: Body) -> Body:
        """The `notices` event from a client, which also says whether its page is `hidden`."""
        visitor.is_hidden = bool(payload.optional(body, "hidden", bool))
        if visitor.caller.user and not visitor.gone:
            self._listeners.setdefault(visitor.caller.user.id, set()).add(visitor)
        return {}

    def remove(self, visitor: Visitor) -> None:
        user = visitor.caller.user_id or 0
        if own := self._listeners.get(user):
            own.discard(visitor)
            if not own:
                del self._listeners[user]

    def _tell(self, message: dict[str, Any]) -> None:
        for user in message["users"]:
            for visitor in tuple(self._listeners.get(user, ())):
                visitor.connection.deliver(_CHANGED)

    def _answer(self, message: dict[str, Any]) -> None:
        users = {user for user, _table in message["pairs"]}
        pairs = [
            (visitor.caller.user_id, table)
            for visitor in self._visitors
            if visitor.caller.user_id in users and not visitor.is_hidden
            for table in visitor.tables
        ]
        if pairs:
            self._bus.publish(onlookers.ANSWER, {"pairs": pairs})
