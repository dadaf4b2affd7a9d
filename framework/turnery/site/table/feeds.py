"""The `update` events for one kind of viewer: JSON for programs, page changes for browsers."""

import json
from collections.abc import Callable, Iterator, Mapping

from turnery.engine.match import Match, Step
from turnery.site.table import table_json
from turnery.site.table.seat_names import seat_names
from turnery.site.web.limits import MAX_BACKLOG
from turnery.site.web.payload import Body
from turnery.storage.database import DatabaseUnavailable
from turnery.tables import Table, TableService, watchdog
from turnery.views.render.screen import Screen

REPLAYED_VERSIONS = 50
"""A program that missed up to this many versions gets each; past that, only the latest."""


class JsonFeed:
    """A seat's view, moves and new log lines."""

    compress = False

    def __init__(self, service: TableService, seat: int | None) -> None:
        self._tables = service
        self._seat = seat

    def catch_up(self, table: Table, since: int | None) -> Iterator[Body]:
        """What a viewer at version `since`, or with nothing yet, needs to be up to date."""
        if since == table.version:
            return
        if since is None or not 0 <= since < table.version:
            since = 0
        else:
            replayed = self._replay(table, since)
            yield from replayed
            since += len(replayed)
        missed = min(table.version - since, table_json.LOG_VERSIONS)
        log = self._tables.archive.log(table, self._seat, limit=missed) if missed else []
        yield self._update(table, log, table_json.clocks(self._tables, table))

    def _replay(self, table: Table, since: int) -> list[Body]:
        """The versions between `since` and the latest, if all can be had and sent at once."""
        if table.version - since > REPLAYED_VERSIONS or table.match is None or table.replay_removed:
            return []
        try:
            updates = [
                table_json.past_position(
                    table, *self._tables.archive.history(table, version), self._seat
                )
                for version in range(since + 1, table.version)
            ]
        except DatabaseUnavailable:
            raise
        except Exception as error:
            table_json.report(self._tables, table, "history", error, self._seat)
            return []
        # More would get the viewer dropped as a slow reader, on every attempt to come back.
        return updates if len(json.dumps(updates)) < MAX_BACKLOG // 2 else []

    def advance(self, table: Table, step: Step, clocks: Body | None) -> Body:
        """The update for a viewer who has the version before."""
        return self._update(table, table_json.log_of(step, self._seat), clocks)

    def _update(self, table: Table, log: list[Body], clocks: Body | None) -> Body:
        update = table_json.position(self._tables, table, self._seat)
        update["log"] = log
        update["clocks"] = clocks
        return update


class HtmlFeed:
    """A seat's page in one language and with one set of preferences."""

    compress = True

    def __init__(
        self,
        service: TableService,
        table: Table,
        seat: int | None,
        language: str,
        preferences: Mapping[int, int],
        with_moves: bool = False,
    ) -> None:
        self._tables = service
        self._seat = seat
        self._with_moves = with_moves
        self._screen = None
        if table.module is not None:
            names = seat_names(table, language)
            self._screen = Screen(table.module, seat, language, preferences, names)

    def catch_up(self, table: Table, since: int | None) -> Iterator[Body]:
        """The whole page, unless the viewer has it already."""
        # A screen in use has told its seat of actions that a newly loaded page may not know.
        in_use = self._screen is not None and self._screen.version > 0
        if since != table.version or (in_use and self._seat is not None):
            update = self._heading(table, table_json.clocks(self._tables, table))
            if table.match is not None:
                archive = self._tables.archive
                log = archive.page_log(table, self._seat, limit=table_json.LOG_VERSIONS)
                update |= self._draw(table, table.match, log)
            yield update | {"full": True}
        elif table.match is not None and not in_use:
            self._draw(table, table.match, [])  # the next patch needs a page to start from

    def advance(self, table: Table, step: Step, clocks: Body | None) -> Body:
        """The changes for a viewer who has the version before."""
        update = self._heading(table, clocks)
        if (match := table.match) is not None:
            update |= self._guarded(table, lambda screen: screen.advance(match, step))
        return update

    def _draw(self, table: Table, match: Match, log: list[Body]) -> Body:
        return self._guarded(table, lambda screen: screen.full(match, log))

    def _guarded(self, table: Table, drawing: Callable[[Screen], Body]) -> Body:
        """What the screen draws; nothing, and a report, if the game's code fails."""
        if self._screen is None:
            return {}
        try:
            with watchdog((table.id, "screen")):
                drawn = drawing(self._screen)
        except Exception as error:
            table_json.report(self._tables, table, "screen", error, self._seat)
            return {}
        if self._screen.fault is not None:
            table_json.report(self._tables, table, "screen", self._screen.fault, self._seat)
        return drawn

    def _heading(self, table: Table, clocks: Body | None) -> Body:
        update: Body = {"table": table.id, "version": table.version}
        if table.status != "playing":
            update["status"] = table.status
        elif clocks:
            update["clocks"] = clocks
        if self._seat is not None and self._seat in table.active:
            try:
                update["prompt"] = table.prompt(self._seat)
                if self._with_moves:
                    update["moves"] = table.moves(self._seat)
            except Exception as error:
                table_json.report(self._tables, table, "moves", error, self._seat)
        return update
