"""Chooses a move for a seat, by each kind of bot."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from turnery.bots.audit import Audit, audit
from turnery.bots.hooks import Hooks
from turnery.bots.mask import CannotImagine, StateAt, mask_of
from turnery.bots.search import Clock, Search
from turnery.bots.worlds import Imagination, World
from turnery.engine.match import Match
from turnery.engine.setup import Rules, Setup

KINDS = ("random", "search", "own")
THINKING_SECONDS = 0.2


@dataclass(frozen=True)
class Question:
    """All that a bot is told. Only those that look ahead get a mask, and only where it is fair."""

    view: dict[str, Any]
    moves: list[dict[str, Any]]
    mask: bytes | None = None

    @classmethod
    def of(
        cls, match: Match, seat: int, with_mask: bool, state_at: StateAt | None = None
    ) -> "Question":
        moves = match.moves(seat)
        try:
            mask = mask_of(match, seat, state_at) if with_mask and len(moves) > 1 else None
        except CannotImagine:
            mask = None
        return cls(match.view(seat), moves, mask)


class Bots:
    """The bots of one game."""

    def __init__(self, rules: Rules, hooks: Hooks) -> None:
        self.rules, self.hooks = rules, hooks
        self._audits: dict[Any, Audit] = {}

    def audit(self, players: int, options: dict[int, int]) -> Audit:
        """Worked out once, in a moment of random play."""
        key = players, *sorted(options.items())
        if key not in self._audits:
            self._audits[key] = audit(self.rules, self.hooks, players, options)
        return self._audits[key]

    def looks_ahead(self, kind: str) -> bool:
        return kind == "search" or (kind == "own" and self.hooks.wants_worlds)

    def ask(self, kind: str, match: Match, seat: int, state_at: StateAt | None = None) -> Question:
        setup: Setup = match.setup
        is_fair = self.looks_ahead(kind) and not self.audit(setup.players, setup.options).problem
        return Question.of(match, seat, is_fair, state_at)

    def answer(
        self,
        kind: str,
        question: Question,
        chance: random.Random,
        seconds: float = THINKING_SECONDS,
        clock: Clock | None = None,
    ) -> dict[str, Any]:
        hooks, view, moves = self.hooks, question.view, question.moves
        imagination, found = None, Audit()
        if question.mask:
            found = self.audit(len(view["players"]), view["options"])
            imagination = Imagination(self.rules, hooks, question.mask, found.families, chance)
        if kind == "own" and hooks.choose_move:
            new_world: Callable[[], World] | None = imagination.new_world if imagination else None
            extra = {"new_world": new_world} if hooks.wants_worlds else {}
            return hooks.choose_move(view, moves, chance, **extra)
        if kind == "search" and imagination:
            return Search(imagination, found.spread, clock).best(moves, seconds)
        return chance.choice([m for m in moves if m["action"] not in hooks.skip] or moves)
