"""The sockets that watch one table on this worker, and what each of them is sent."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gevent.lock import Semaphore

from turnery.engine.match import Step
from turnery.site.sockets.connection import Event
from turnery.site.sockets.visitor import Visitor
from turnery.site.table import table_json
from turnery.site.table.feeds import HtmlFeed, JsonFeed
from turnery.storage.database import DatabaseUnavailable
from turnery.tables import Table, TableService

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


@dataclass(slots=True)
class _Group:
    feed: JsonFeed | HtmlFeed
    visitors: list[Visitor] = field(default_factory=list)


class TableBroadcast:
    """Sends each version of a table to its watchers, once and in order.

    Catching a newcomer up reads the database, which lets other greenlets run. News that comes
    meanwhile waits its turn, so that nobody gets a version before the one it builds on.
    """

    table: Table

    def __init__(
        self, service: TableService, table_id: str, shut_out: Callable[[Visitor, str], None]
    ) -> None:
        self._tables = service
        self._table_id = table_id
        self._shut_out = shut_out
        self._unwatch: Callable[[], object] | None = None
        self._turn = Semaphore()
        self._news: deque[tuple[Table, Step | None]] = deque()
        self._groups: dict[_Kind, _Group] = {}
        self._arriving = 0
        self.members: dict[Visitor, _Kind] = {}

    @property
    def is_empty(self) -> bool:
        return not (self.members or self._arriving or self._turn.locked())

    @property
    def spectators(self) -> int:
        return sum(len(group.visitors) for kind, group in self._groups.items() if not kind.seat)

    def admit(self, visitor: Visitor, page: Page | None, since: int | None) -> Table:
        """Bring a visitor up to date and keep them so. Gives the table that they were sent."""
        self._arriving += 1
        self._turn.acquire()
        try:
            if self._unwatch is None:
                self.table, self._unwatch = self._tables.cache.watch(self._table_id, self._hear)
            self.remove(visitor)
            if self._may_stay(visitor):
                self._send_summary([visitor])
                seat = self.table.seat_of(visitor.caller.user_id)
                self._enter(_Kind(seat, page), [visitor], since)
            return self.table
        finally:
            self._arriving -= 1
            self._end_turn()

    def remove(self, visitor: Visitor) -> None:
        if (kind := self.members.pop(visitor, None)) is not None:
            group = self._groups[kind]
            group.visitors.remove(visitor)
            if not group.visitors:
                del self._groups[kind]

    def close(self) -> None:
        if self._unwatch is not None:
            self._unwatch()

    def tell_all(self, event: Event) -> None:
        for visitor in self.members:
            visitor.connection.deliver(event)

    def pass_on_chat(self, line: Mapping[str, Any]) -> None:
        """Send a chat line to those who may read its channel."""
        readers = [
            visitor
            for visitor in self.members
            if self.table.channel(visitor.caller.user_id) == line["channel"]
        ]
        if readers:
            _send(Event("chat", table_json.chat(self.table, [line], "en")), readers)

    def _hear(self, table: Table, step: Step | None) -> None:
        self._news.append((table, step))
        if self._turn.acquire(blocking=False):
            self._end_turn()

    def _end_turn(self) -> None:
        try:
            while self._news:
                table, step = self._news.popleft()
                watchers = list(self.members)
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
                    for visitor in watchers:
                        visitor.connection.drop()
        finally:
            self._turn.release()

    def _show(self, table: Table, step: Step | None) -> None:
        before, self.table = self.table, table
        movers = {} if _is_plain_move(before, table, step) else self._rearrange(before, step)
        if step is not None and table.version == before.version + 1:
            clocks = table_json.clocks(self._tables, table)
            for group in list(self._groups.values()):
                update = group.feed.advance(table, step, clocks)
                _send(Event("update", update, group.feed.compress), group.visitors)
        for kind, visitors in movers.items():
            has_position = kind.page is None and (
                table.version > before.version or table.status == before.status == "open"
            )
            self._enter(kind, visitors, before.version if has_position else None)

    def _rearrange(self, before: Table, step: Step | None) -> dict[_Kind, list[Visitor]]:
        """Take out the visitors whom a plain update would not serve, and give their new kinds."""
        table = self.table
        in_step = table.version == before.version + (step is not None)
        all_afresh = (
            not in_step
            or table.module is not before.module
            or (step is None and table.status != before.status)
        )
        pages_afresh = before.match is None or _names(table) != _names(before)
        movers: dict[_Kind, list[Visitor]] = {}
        staying = [visitor for visitor in list(self.members) if self._may_stay(visitor)]
        for visitor in staying:
            kind, seat = self.members[visitor], table.seat_of(visitor.caller.user_id)
            if all_afresh or seat != kind.seat or (kind.page and pages_afresh):
                self.remove(visitor)
                movers.setdefault(_Kind(seat, kind.page), []).append(visitor)
        self._send_summary(staying)
        return movers

    def _may_stay(self, visitor: Visitor) -> bool:
        user = visitor.caller.user
        if self.table.may_view(visitor.caller.user_id) or (user and user.is_admin):
            return True
        self._shut_out(visitor, self.table.id)
        return False

    def _enter(self, kind: _Kind, visitors: list[Visitor], since: int | None) -> None:
        group = self._groups.get(kind) or _Group(self._new_feed(kind))
        updates = list(group.feed.catch_up(self.table, since))
        # Reading may have taken a while, and some may have left or been logged out since.
        visitors = [visitor for visitor in visitors if self._table_id in visitor.tables]
        for update in updates:
            _send(Event("update", update, group.feed.compress), visitors)
        if visitors:
            self._groups[kind] = group
            group.visitors += visitors
            self.members.update(dict.fromkeys(visitors, kind))

    def _new_feed(self, kind: _Kind) -> JsonFeed | HtmlFeed:
        if (page := kind.page) is None:
            return JsonFeed(self._tables, kind.seat)
        preferences = dict(page.preferences)
        return HtmlFeed(
            self._tables, self.table, kind.seat, page.language, preferences, page.with_moves
        )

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


def _names(table: Table) -> list[str]:
    return [seat.name for seat in table.seats]


def _send(event: Event, visitors: Iterable[Visitor]) -> None:
    for visitor in visitors:
        visitor.connection.deliver(event)
