"""All the tables that this worker's sockets watch."""

import gevent

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.server import metrics
from turnery.site.services import Services
from turnery.site.sockets.broadcast import Page, TableBroadcast
from turnery.site.sockets.visitor import Visitor
from turnery.site.table.access import viewable_table
from turnery.site.web import limits
from turnery.site.web.assets import static_version
from turnery.site.web.payload import Body, optional, required
from turnery.tables import Table
from turnery.tables.background import attempt
from turnery.tables.bus import RESYNC
from turnery.views.i18n.translations import LANGUAGES


class Subscriptions:
    """Opens a table's broadcast for its first visitor, and closes it after the last."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._broadcasts: dict[str, TableBroadcast] = {}
        services.bus.subscribe(RESYNC, lambda message: gevent.spawn(attempt, self._resend_chat))
        metrics.WATCHED_TABLES.set_function(lambda: len(self._broadcasts))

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
        if table.id not in self._broadcasts:
            self._broadcasts[table.id] = TableBroadcast(services, table.id)
        try:
            table = self._broadcasts[table.id].admit(visitor, page, since)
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
        if broadcast := self._broadcasts.get(table_id):
            broadcast.remove(visitor)
            self._close_if_empty(table_id)

    def tidy(self) -> None:
        """Close the broadcasts that emptied while they were busy."""
        for table_id in list(self._broadcasts):
            self._close_if_empty(table_id)

    def _close_if_empty(self, table_id: str) -> None:
        if (broadcast := self._broadcasts.get(table_id)) and broadcast.is_empty:
            del self._broadcasts[table_id]
            broadcast.close()

    def _page(self, visitor: Visitor, table: Table, body: Body) -> Page:
        caller = visitor.caller
        chosen = self._services.preferences.get(caller.user, table.module) if table.module else {}
        with_moves = optional(body, "moves", bool) is not False
        return Page(caller.language, tuple(sorted(chosen.items())), with_moves)

    def _check_room(self, visitor: Visitor, table: Table) -> None:
        check_count = self._services.limits.check_count
        check_count(len(visitor.tables), limits.TABLES_PER_SOCKET)
        broadcast = self._broadcasts.get(table.id)
        if broadcast and table.seat_of(visitor.caller.user_id) is None:  # players always get in
            check_count(broadcast.spectators, limits.SPECTATORS_PER_TABLE)

    def _resend_chat(self) -> None:
        for broadcast in list(self._broadcasts.values()):
            broadcast.resend_chat()
