"""Making moves and taking them back."""

from collections.abc import Callable
from typing import Any

from turnery.engine.errors import GameFault, Refusal, outdated
from turnery.engine.match import Match, Step
from turnery.engine.text import _
from turnery.storage.database import Database
from turnery.storage.errors import Conflict
from turnery.storage.moves import number_of_action
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.failures import Failures
from turnery.tables.loader import read_steps
from turnery.tables.refusals import check_request_id, playing_seat, working_copy
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog
from turnery.tables.writer import TableWriter


class Play:
    """The move path. An accepted move costs one INSERT and no query."""

    def __init__(
        self, database: Database, cache: TableCache, writer: TableWriter, failures: Failures
    ) -> None:
        self._database = database
        self._cache = cache
        self._writer = writer
        self._failures = failures

    def act(
        self,
        table_id: str,
        user: int | None,
        action: str,
        args: dict[str, Any],
        action_id: str | None = None,
        prompt: str | None = None,
    ) -> int:
        """Make the user's move, and return its version once it is committed."""
        if not (isinstance(action, str) and isinstance(args, dict)):
            raise Refusal("malformed", _("A move needs an action's name and an object of args."))
        if not (prompt is None or isinstance(prompt, str)):
            raise Refusal("malformed", _("The prompt must be a text."))

        def move(cached: CachedTable, seat: int) -> Table:
            return self.make(
                cached, seat, action, lambda m: m.act(seat, action, args, prompt), args, action_id
            )

        return self._once(table_id, user, action_id, move)

    def undo(
        self,
        table_id: str,
        user: int | None,
        action_id: str | None = None,
        prompt: str | None = None,
        version: int | None = None,
    ) -> int:
        """Take back the user's last move, unless their `prompt` or `version` is outdated."""

        def take_back(cached: CachedTable, seat: int) -> Table:
            table = cached.table
            if version not in (None, table.version) or prompt not in (None, table.prompt(seat)):
                raise outdated()

            def state_at(earlier: int) -> dict[str, Any]:
                return read_steps(self._database, table, earlier, earlier)[0][0].state

            return self.make(
                cached, seat, "undo", lambda m: m.undo(seat, state_at), None, action_id
            )

        return self._once(table_id, user, action_id, take_back)

    def make(
        self,
        cached: CachedTable,
        seat: int | None,
        what: str,
        move: Callable[[Match], Step],
        args: Any = None,
        action_id: str | None = None,
        **changes: Any,
    ) -> Table:
        """Run `move` on a copy of the match and commit its step."""
        match, step = self.rehearse(cached.table, seat, what, move, args)
        return self._writer.record(cached, match, step, action_id, **changes)

    def rehearse(
        self,
        table: Table,
        seat: int | None,
        what: str,
        move: Callable[[Match], Step],
        args: Any = None,
    ) -> tuple[Match, Step]:
        """Run `move` on a copy of the match. Nothing is stored but the record of a crash."""
        try:
            with watchdog((table.id, seat, what)):
                match = working_copy(table)
                return match, move(match)
        except GameFault as fault:
            self._failures.record(table, what, fault, seat, args)
            raise

    def _once(
        self,
        table_id: str,
        user: int | None,
        action_id: str | None,
        move: Callable[[CachedTable, int], Table],
    ) -> int:
        """A repeated id either collides or is refused, so only those two cases look it up."""
        check_request_id(action_id)

        def work(cached: CachedTable) -> int:
            try:
                return move(cached, playing_seat(cached.table, user).number).version
            except (Refusal, GameFault, Conflict):
                seat = cached.table.seat_of(user)
                if action_id and seat:
                    with self._database.read() as conn:
                        if first_answer := number_of_action(conn, table_id, seat, action_id):
                            return first_answer
                raise

        return self._cache.change(table_id, work, hopeful=True)
