"""Making moves and taking them back."""

from collections.abc import Callable
from functools import partial
from typing import Any

from turnery.engine.errors import GameFault, Refusal, outdated
from turnery.engine.match import Match, Step
from turnery.engine.text import _
from turnery.storage.database import Database
from turnery.storage.errors import Conflict
from turnery.storage.moves import number_of_action
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.failures import Failures
from turnery.tables.loader import read_state
from turnery.tables.refusals import check_request_id, playing_seat, working_copy
from turnery.tables.retry import ATTEMPTS, busy, is_worth_retrying, with_locked_table
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog
from turnery.tables.writer import TableWriter


class Play:
    """The way of a move. An accepted one costs one INSERT and no query."""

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
        """Lock, judge, commit, answer, publish. The answer is the move's version.

        The news is only queued here, where the lock keeps it in order. It is drawn and sent once
        the lock is free and the caller has answered the mover.
        """
        _check_move(action, args, action_id, prompt)
        with self._cache.lock(table_id) as cached:
            for _attempt in range(ATTEMPTS):
                table = cached.table
                try:
                    seat = playing_seat(table, user).number
                    match, step = self.judge(
                        table, seat, action, Match.act, seat, action, args, prompt, args=args
                    )
                    table = self._writer.commit(table, match, step, action_id)
                except (Refusal, GameFault, Conflict) as error:
                    if answer := self._first_answer(table, user, action_id):
                        return answer
                    if not is_worth_retrying(self._cache, cached, error):
                        raise
                else:
                    self._writer.queue_news(cached, table, step)
                    return table.version
        raise busy()

    @with_locked_table
    def undo(
        self,
        cached: CachedTable,
        user: int | None,
        action_id: str | None = None,
        prompt: str | None = None,
        version: int | None = None,
    ) -> int:
        """Take back the user's last move, unless their `prompt` or `version` is outdated."""
        return self._take_back(cached, "undo", Match.undo, user, action_id, prompt, version)

    @with_locked_table
    def restart(
        self,
        cached: CachedTable,
        user: int | None,
        action_id: str | None = None,
        prompt: str | None = None,
        version: int | None = None,
    ) -> int:
        """As `undo`, for the user's whole turn."""
        return self._take_back(cached, "restart", Match.restart, user, action_id, prompt, version)

    @with_locked_table
    def set_standing(
        self,
        cached: CachedTable,
        user: int | None,
        state: str,
        answer: str,
        action_id: str | None = None,
    ) -> int:
        """Choose how the user answers a kind of reaction from now on."""
        check_request_id(action_id)
        table = cached.table
        if version := self._first_answer(table, user, action_id):
            return version
        seat = playing_seat(table, user).number
        args = {"state": state, "answer": answer}
        match, step = self.judge(
            table, seat, "standing", Match.set_standing, seat, state, answer, args=args
        )
        return self._writer.record(cached, match, step, action_id).version

    def _take_back(
        self,
        cached: CachedTable,
        what: str,
        rule: Callable[..., Step],
        user: int | None,
        action_id: str | None,
        prompt: str | None,
        version: int | None,
    ) -> int:
        check_request_id(action_id)
        table = cached.table
        if answer := self._first_answer(table, user, action_id):
            return answer
        seat = playing_seat(table, user).number
        if version not in (None, table.version) or prompt not in (None, table.prompt(seat)):
            raise outdated()
        state_at = partial(read_state, self._database, table)
        match, step = self.judge(table, seat, what, rule, seat, state_at)
        return self._writer.record(cached, match, step, action_id).version

    def judge(
        self,
        table: Table,
        seat: int | None,
        what: str,
        rule: Callable[..., Step],
        *inputs: Any,
        args: Any = None,
    ) -> tuple[Match, Step]:
        """Run `rule(match, *inputs)` on a copy of the match. Only a crash's record is stored."""
        try:
            with watchdog((table.id, seat, what)):
                match = working_copy(table)
                return match, rule(match, *inputs)
        except GameFault as fault:
            self._failures.record(table, what, fault, seat, args)
            raise

    def _first_answer(self, table: Table, user: int | None, action_id: str | None) -> int | None:
        """The version that the user's request already made, if it is a repeat."""
        if not (action_id and (seat := table.seat_of(user))):
            return None
        with self._database.read() as conn:
            return number_of_action(conn, table.id, seat, action_id)


def _check_move(action: object, args: object, action_id: object, prompt: object) -> None:
    if not (isinstance(action, str) and isinstance(args, dict)):
        raise Refusal("malformed", _("A move needs an action's name and an object of args."))
    if not (prompt is None or isinstance(prompt, str)):
        raise Refusal("malformed", _("The prompt must be a text."))
    check_request_id(action_id)
