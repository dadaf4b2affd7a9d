"""All the tables that this worker's sockets watch."""

from typing import Any

import gevent

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site import limits, metrics
from turnery.site.api import pictures
from turnery.site.api.access import viewable_table
from turnery.site.api.payload import Body, optional, required
from turnery.site.api.refusals import explain
from turnery.site.assets import static_version
from turnery.site.presence import Presence
from turnery.site.services import Services
from turnery.site.sockets.audience import Audience, Page
from turnery.site.sockets.visitor import Visitor
from turnery.site.sockets.wire import Event
from turnery.tables import Table
from turnery.tables.background import attempt
from turnery.tables.bus import RESYNC
from turnery.views.translations import LANGUAGES


class Gallery:
    """Lets visitors in and out of audiences, and brings them chat and presence."""

    def __init__(self, services: Services, presence: Presence) -> None:
        self._services = services
        self._presence = presence
        self._audiences: dict[str, Audience] = {}
        presence.on_change = self._send_presence
        services.bus.subscribe("chat", self._pass_on_chat)
        services.bus.subscribe(RESYNC, lambda message: gevent.spawn(attempt, self._resend_chat))
        metrics.WATCHED_TABLES.set_function(lambda: len(self._audiences))

    def watch(self, visitor: Visitor, body: Body) -> Body:
        """The `watch` event. Watching again starts afresh, with the new choices."""
        services, caller = self._services, visitor.caller
        services.limits.check(limits.WATCH, caller.key)
        since = optional(body, "since", int)
        table = viewable_table(services, required(body, "table", str), caller.user)
        if (language := optional(body, "language", str)) in LANGUAGES:
            caller.language = language
        page = self._page(visitor, table, body) if optional(body, "html", bool) else None
        if table.id not in visitor.tables:
            self._check_room(visitor, table)
        if visitor.gone:
            raise Refusal("unauthorized", _("This connection has ended."))
        if table.id not in self._audiences:
            self._audiences[table.id] = Audience(services.hall, table.id, self._shut_out)
        visitor.tables.add(table.id)
        self._presence.arrive(table.id, visitor, caller.user)
        try:
            table = self._audiences[table.id].admit(visitor, page, since)
            if table.id not in visitor.tables:
                raise _closed()
            visitor.wire.deliver(Event("presence", self._presence.at(table)))
            self._send_chat(visitor, table)
        except Exception:
            self.leave(visitor, table.id)
            raise
        seat = table.seat_of(caller.user_id)
        return {
            "table": table.id,
            "version": table.version,
            "status": table.status,
            "seat": seat,
            "prompt": table.prompt(seat) if seat in table.active else None,
            "release": static_version(),
        }

    def unwatch(self, visitor: Visitor, body: Body) -> Body:
        """The `unwatch` event."""
        self.leave(visitor, required(body, "table", str))
        return {}

    def leave(self, visitor: Visitor, table_id: str) -> None:
        if table_id in visitor.tables:
            visitor.tables.remove(table_id)
            self._presence.depart(table_id, visitor)
            if audience := self._audiences.get(table_id):
                audience.remove(visitor)
                self._close_if_empty(table_id)

    def tidy(self) -> None:
        """Close the audiences that emptied while they were busy."""
        for table_id in list(self._audiences):
            self._close_if_empty(table_id)

    def _close_if_empty(self, table_id: str) -> None:
        if (audience := self._audiences.get(table_id)) and audience.is_empty:
            del self._audiences[table_id]
            audience.close()

    def _page(self, visitor: Visitor, table: Table, body: Body) -> Page:
        caller = visitor.caller
        chosen = self._services.preferences.get(caller.user, table.module) if table.module else {}
        with_moves = optional(body, "moves", bool) is not False
        return Page(caller.language, tuple(sorted(chosen.items())), with_moves)

    def _check_room(self, visitor: Visitor, table: Table) -> None:
        check_count = self._services.limits.check_count
        check_count(len(visitor.tables), limits.TABLES_PER_SOCKET)
        audience = self._audiences.get(table.id)
        if audience and table.seat_of(visitor.caller.user_id) is None:  # players always get in
            check_count(audience.spectators, limits.SPECTATORS_PER_TABLE)

    def _shut_out(self, visitor: Visitor, table_id: str) -> None:
        self.leave(visitor, table_id)
        answer, _status = explain(self._services, _closed(), visitor.caller)
        visitor.wire.deliver(Event("closed", {"table": table_id, **answer}))

    def _send_presence(self, table_id: str) -> None:
        if (audience := self._audiences.get(table_id)) and audience.members:
            audience.tell_all(Event("presence", self._presence.at(audience.table)))

    def _send_chat(self, visitor: Visitor, table: Table) -> None:
        caller = visitor.caller
        lines = pictures.recent_chat(self._services.hall, table, caller.user_id, caller.language)
        if table.id in visitor.tables:
            visitor.wire.deliver(Event("chat", lines))

    def _resend_chat(self) -> None:
        for audience in list(self._audiences.values()):
            for visitor in list(audience.members):
                self._send_chat(visitor, audience.table)

    def _pass_on_chat(self, line: dict[str, Any]) -> None:
        if audience := self._audiences.get(line["table"]):
            audience.pass_on_chat(line)


def _closed() -> Refusal:
    return Refusal("forbidden", _("This table is closed to spectators."))
