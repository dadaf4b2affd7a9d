"""The sockets that watch one table on this worker, and what each of them is sent."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import gevent
from gevent.lock import Semaphore

from turnery.engine.errors import Refusal
from turnery.engine.match import Step
from turnery.engine.text import _
from turnery.site.services import Services
from turnery.site.sockets import greenlet_pool
from turnery.site.sockets.connection import Event
from turnery.site.sockets.visitor import Visitor
from turnery.site.sockets.websocket import flush_all
from turnery.site.table import table_json
from turnery.site.table.feeds import HtmlFeed, JsonFeed
from turnery.site.web.refusals import explain
from turnery.storage.accounts import User
from turnery.storage.database import DatabaseUnavailable
from turnery.tables import Table
from turnery.tables.bus import table_topic

log = logging.getLogger(__name__)


class Page(NamedTuple):
    """How a browser wants its page."""

    language: str
    preferences: tuple[tuple[int, int], ...]
    with_moves: bool


class _Kind(NamedTuple):
    """Viewers of one kind are sent the very same bytes."""

    seat: int | None
    page: Page | None


@dataclass(slots=True, eq=False)
class _Group:
    kind: _Kind
    feed: JsonFeed | HtmlFeed


class TableBroadcast:
    """The one record of who watches a table here. Sends them each version once and in order.

    News is queued, and sent on a later turn of the event loop: by then the table's lock is free
    and the mover is answered. Catching a newcomer up reads the database, so news waits for that
    too, and nobody gets a version before the one it builds on.
    """

    table: Table

    def __init__(self, services: Services, table_id: str) -> None:
        self._services = services
        self._tables = services.tables
        self._table_id = table_id
        self._subscriptions: list[Callable[[], None]] = []
        self._sending = Semaphore()
        self._news: deque[tuple[Table, Step | None]] = deque()
        self._arriving = 0
        self._viewers: dict[Visitor, _Group | None] = {}  # None while being caught up

    @property
    def is_empty(self) -> bool:
        return not (self._viewers or self._arriving or self._sending.locked())

    @property
    def spectators(self) -> int:
        return sum(not group.kind.seat for group in self._viewers.values() if group)

    def users(self) -> list[User | None]:
        return [visitor.caller.user for visitor in self._viewers]

    def admit(self, visitor: Visitor, page: Page | None, since: int | None) -> Table:
        """Bring a visitor up to date and keep them so. Gives the table that they were sent."""
        self._viewers.setdefault(visitor)
        visitor.tables.add(self._table_id)
        self._arriving += 1
        try:
            with self._sending:
                if not self._subscriptions:
                    self._open()
                self._services.presence.changed(self._table_id)
                self._show_news()
                table = self.table
                if visitor in self._viewers and self._may_stay(visitor):
                    self._viewers[visitor] = None
                    self._send_summary([visitor])
                    seat = table.seat_of(visitor.caller.user_id)
                    self._enter(_Kind(seat, page), [visitor], since)
        finally:
            self._arriving -= 1
        if visitor not in self._viewers:
            raise _closed()
        visitor.connection.deliver(Event("presence", self._services.presence.at(table)))
        self._send_chat(visitor)
        return table

    def remove(self, visitor: Visitor) -> None:
        if visitor in self._viewers:
            del self._viewers[visitor]
            visitor.tables.remove(self._table_id)
            self._services.presence.changed(self._table_id)

    def close(self) -> None:
        self._services.presence.detach(self._table_id)
        while self._subscriptions:
            self._subscriptions.pop()()

    def send_presence(self) -> None:
        if visitors := self._caught_up():
            _send(Event("presence", self._services.presence.at(self.table)), visitors)

    def resend_chat(self) -> None:
        for visitor in self._caught_up():
            self._send_chat(visitor)

    def _open(self) -> None:
        self.table, unwatch = self._tables.cache.watch(self._table_id, self._queue)
        chat = table_topic(self._table_id, "chat")
        self._subscriptions += unwatch, self._services.bus.subscribe(chat, self._pass_on_chat)
        self._services.presence.attach(self._table_id, self)

    def _caught_up(self) -> list[Visitor]:
        return [visitor for visitor, group in self._viewers.items() if group]

    def _queue(self, table: Table, step: Step | None) -> None:
        if not self._news:
            gevent.get_hub().loop.run_callback(greenlet_pool.run_now, self._publish)
        self._news.append((table, step))

    def _publish(self) -> None:
        with self._sending:
            self._show_news()

    def _show_news(self) -> None:
        while self._news:
            table, step = self._news.popleft()
            try:
                self._show(table, step)
            except Exception as error:
                # Whoever missed this version must reconnect, and will then catch up.
                log.error(
                    "Could not send an update: %s",
                    error,
                    exc_info=not isinstance(error, DatabaseUnavailable),
                    extra={"table": table.id, "move": table.version},
                )
                for visitor in list(self._viewers):
                    visitor.connection.drop()

    def _show(self, table: Table, step: Step | None) -> None:
        before, self.table = self.table, table
        regrouped = {} if _is_plain_move(before, table, step) else self._regroup(before, step)
        if step is not None and table.version == before.version + 1:
            clocks = table_json.clocks(self._tables, table)
            for group, visitors in self._groups(first=step.seat):
                if group.kind.page:
                    flush_all()  # what is ready, the mover's answer above all, waits for no drawing
                update = group.feed.advance(table, step, clocks)
                _send(Event("update", update, group.feed.compress), visitors)
        for kind, visitors in regrouped.items():
            has_position = kind.page is None and (
                table.version > before.version or table.status == before.status == "open"
            )
            self._enter(kind, visitors, before.version if has_position else None)
        if table.teams and table.teams.has_chat and not before.teams:
            self.resend_chat()  # a team's first line may have got here before the start did

    def _groups(self, first: int | None) -> list[tuple[_Group, list[Visitor]]]:
        """The viewers by kind: those of one seat first, and spectators last."""
        groups: dict[_Group, list[Visitor]] = {}
        for visitor, group in self._viewers.items():
            if group:
                groups.setdefault(group, []).append(visitor)
        order = {first: 0, None: 2}
        return sorted(groups.items(), key=lambda entry: order.get(entry[0].kind.seat, 1))

    def _regroup(self, before: Table, step: Step | None) -> dict[_Kind, list[Visitor]]:
        """Set aside the visitors whom a plain update would not serve, and give their new kinds."""
        table = self.table
        in_step = table.version == before.version + (step is not None)
        all_afresh = (
            not in_step
            or table.module is not before.module
            or (step is None and table.status != before.status)
        )
        pages_afresh = before.match is None or _names(table) != _names(before)
        regrouped: dict[_Kind, list[Visitor]] = {}
        staying = []
        for visitor, group in list(self._viewers.items()):
            if group and self._may_stay(visitor):
                staying.append(visitor)
                kind, seat = group.kind, table.seat_of(visitor.caller.user_id)
                if all_afresh or seat != kind.seat or (kind.page and pages_afresh):
                    self._viewers[visitor] = None
                    regrouped.setdefault(_Kind(seat, kind.page), []).append(visitor)
        self._send_summary(staying)
        return regrouped

    def _may_stay(self, visitor: Visitor) -> bool:
        user = visitor.caller.user
        if self.table.may_view(visitor.caller.user_id) or (user and user.is_admin):
            return True
        self.remove(visitor)
        answer, _status = explain(self._services, _closed(), visitor.caller)
        visitor.connection.deliver(Event("closed", {"table": self._table_id, **answer}))
        return False

    def _enter(self, kind: _Kind, visitors: list[Visitor], since: int | None) -> None:
        alike = (group for group in self._viewers.values() if group and group.kind == kind)
        group = next(alike, None) or _Group(kind, self._new_feed(kind))
        if kind.page:
            flush_all()
        updates = list(group.feed.catch_up(self.table, since))
        # Reading may have taken a while, and some may have left or been logged out since.
        visitors = [visitor for visitor in visitors if visitor in self._viewers]
        for update in updates:
            _send(Event("update", update, group.feed.compress), visitors)
        for visitor in visitors:
            if visitor in self._viewers:
                self._viewers[visitor] = group

    def _new_feed(self, kind: _Kind) -> JsonFeed | HtmlFeed:
        if (page := kind.page) is None:
            return JsonFeed(self._tables, kind.seat)
        preferences = dict(page.preferences)
        return HtmlFeed(
            self._tables, self.table, kind.seat, page.language, preferences, page.with_moves
        )

    def _pass_on_chat(self, line: Mapping[str, Any]) -> None:
        """Send a chat line to those who may read its channel, by the newest seating."""
        table = self._news[-1][0] if self._news else self.table
        readers = [
            visitor
            for visitor in self._caught_up()
            if line["channel"] in table.channels(visitor.caller.user_id).values()
            and visitor.caller.user_id not in line.get("hidden_from", ())
        ]
        if readers:
            _send(Event("chat", table_json.chat(table, [line], "en")), readers)

    def _send_chat(self, visitor: Visitor) -> None:
        caller = visitor.caller
        lines = table_json.recent_chat(self._tables, self.table, caller.user_id, caller.language)
        if visitor in self._viewers:
            visitor.connection.deliver(Event("chat", lines))

    def _send_summary(self, visitors: Iterable[Visitor]) -> None:
        events: dict[tuple[int | None, str], Event] = {}
        for visitor in visitors:
            key = self.table.seat_of(visitor.caller.user_id), visitor.caller.language
            if key not in events:
                events[key] = Event("table", table_json.summary(self._tables, self.table, *key))
            visitor.connection.deliver(events[key])


def _is_plain_move(before: Table, table: Table, step: Step | None) -> bool:
    return (
        step is not None
        and table.version == before.version + 1
        and table.status == before.status
        and table.seats == before.seats
        and table.module is before.module
    )


def _names(table: Table) -> list[tuple[str, bool]]:
    return [(seat.name, seat.is_guest) for seat in table.seats]


def _send(event: Event, visitors: Iterable[Visitor]) -> None:
    for visitor in visitors:
        visitor.connection.deliver(event)


def _closed() -> Refusal:
    return Refusal("forbidden", _("This table is closed to spectators."))
