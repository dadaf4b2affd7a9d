"""Gets a bot's move: decides who chooses it and for how long, and tells them only what is fair."""

import random
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from turnery.bots.player import Question
from turnery.engine.errors import GameFault
from turnery.modules import GameModule
from turnery.storage.database import Database
from turnery.tables.bots.budget import Budget
from turnery.tables.bots.levels import manner_of
from turnery.tables.bots.pool import BotError, BotPool
from turnery.tables.failures import Failures
from turnery.tables.loader import read_state
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog

BOT_CORES = 0.5
_SHORTEST_SEARCH = 0.004  # less would be no better than a random move


class Thinking:
    def __init__(self, database: Database, failures: Failures, cores: float) -> None:
        self._database = database
        self._failures = failures
        self._budget = Budget(cores)
        self._pool = BotPool()
        self._fair: WeakKeyDictionary[GameModule, dict[Any, bool]] = WeakKeyDictionary()
        self._random = random.Random()

    def close(self) -> None:
        self._pool.close()

    def choose(self, table: Table, seat: int, moves: list[dict[str, Any]]) -> Any:
        """None where a random move will have to do."""
        try:
            return self._choose(table, seat, moves)
        except (BotError, GameFault) as error:
            if not self._pool.is_closed:
                self._failures.record(table, "bot", error, seat)
            return None

    def _choose(self, table: Table, seat: int, moves: list[dict[str, Any]]) -> Any:
        module, match = table.module, table.match
        if module is None or match is None:
            return None
        kind, seconds, blunders = manner_of(table.seats[seat - 1].level, module.bots.hooks)
        if self._random.random() < blunders:
            return None
        with_mask = module.bots.looks_ahead(kind) and self._is_fair(module, table)
        if kind == "search" and not with_mask:
            kind = "own"
        if kind == "own" and not module.bot:
            return None
        with self._budget.granting(seconds if kind == "search" else 0) as granted:
            if kind == "search" and granted < _SHORTEST_SEARCH:
                return None
            try:
                with watchdog((table.id, seat, "bot")):
                    state_at = partial(read_state, self._database, table)
                    question = Question.of(match, seat, with_mask, state_at)
            except GameFault:
                raise
            except Exception as error:
                raise BotError(f"the position cannot be masked: {error!r}") from error
            return self._pool.choose(module, kind, question, granted)

    def _is_fair(self, module: GameModule, table: Table) -> bool:
        """Asked of a bot's process, since finding out takes a moment of random play."""
        assert table.match
        setup, known = table.match.setup, self._fair.setdefault(module, {})
        key = setup.players, *sorted(setup.options.items())
        if key not in known and module.bots.hooks.may_search:
            known[key] = False  # until it is known, and for good if finding out fails
            verdict = self._pool.is_fair(module, setup.players, setup.options)
            if verdict is None:
                del known[key]
            else:
                known[key] = verdict
        return known.get(key, False)
