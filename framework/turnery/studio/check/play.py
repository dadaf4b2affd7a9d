"""One random game, kept whole so that the detectors can return to any moment of it."""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from turnery.engine.errors import Refusal, StuckError
from turnery.engine.match import Match, Rules, Setup, Step
from turnery.engine.position import Saved
from turnery.modules import GameModule
from turnery.modules.records import Record
from turnery.modules.time_limit import Overdue, time_limit
from turnery.studio.check.cases import Case

MOST_MOVES = 10_000
_MOST_REFUSALS = 300


class Attempt(NamedTuple):
    """A move, made in the position with this version. The start is an attempt on version 0."""

    version: int
    seat: int | None
    action: str | None
    args: dict[str, Any]

    def __str__(self) -> str:
        args = ", ".join(f"{name}={value!r}" for name, value in self.args.items())
        return f"seat {self.seat}'s {self.action}({args})" if self.action else "the set-up"


class Endless(Exception):
    """The game has not ended after MOST_MOVES."""


@dataclass
class Play:
    module: GameModule
    case: Case
    steps: list[Step] = field(default_factory=list)
    refused: list[Attempt] = field(default_factory=list)
    """Moves that were on offer, but that the action itself turned down."""
    states: set[str] = field(default_factory=set)
    """The states that it came through, automatic ones included."""
    failure: BaseException | None = None
    doing: str = "the set-up"
    by_bot: bool = False
    """Whether the game's own bot moves, and not chance."""

    @cached_property
    def setup(self) -> Setup:
        return self.module.new_setup(self.case.players, self.case.options, self.case.seed)

    @property
    def viewers(self) -> list[int | None]:
        return [None, *range(1, self.case.players + 1)]

    @property
    def finished(self) -> bool:
        return bool(self.steps and self.steps[-1].state.get("finished"))

    def state_at(self, version: int) -> Saved:
        return self.steps[version - 1].state if version else {}

    def load(self, version: int, state: Saved | None = None) -> Match:
        """The position at `version`, or another one in its place."""
        return Match.load(self.module.rules, self.setup, state or self.state_at(version), version)

    def attempt(self, step: Step) -> Attempt:
        return Attempt(step.version - 1, step.seat, step.action, step.args)

    def redo(
        self, attempt: Attempt, state: Saved | None = None, rules: Rules | None = None
    ) -> tuple[Match, Step]:
        """Make a move again on a freshly loaded position: the stored one, or `state`."""
        rules = rules or self.module.rules
        if not attempt.version:
            return Match.start(rules, self.setup)
        state = state or self.state_at(attempt.version)
        match = Match.load(rules, self.setup, state, attempt.version)
        return match, match.act(attempt.seat, attempt.action, attempt.args)

    def record(self) -> Record:
        result = self.load(len(self.steps)).result() if self.finished else None
        return Record(self.module.name, self.setup, self.steps, result)

    def sample(self, size: int, purpose: str) -> list[Step]:
        """The first step, the last, and each sort of step in turn, so that rare ones are in."""
        sorts: dict[object, list[Step]] = defaultdict(list)
        for step in self.steps[1:-1]:
            told = frozenset(sent["type"] for sent in step.notifications)
            sorts[step.action, step.state["state"], told, len(step.frames)].append(step)
        chance = self.case.chance(purpose)
        piles = [chance.sample(steps, min(size, len(steps))) for steps in sorts.values()]
        chance.shuffle(piles)
        middle = [step for step in chain(*zip_longest(*piles)) if step][: max(0, size - 2)]
        chosen = {step.version: step for step in self.steps[:1] + middle + self.steps[-1:]}
        return [chosen[version] for version in sorted(chosen)]

    def run(self, leaving: dict[int, int] | None = None, stop_at: int | None = None) -> "Play":
        """Play on at random. `leaving` has the version at which each of some seats walks out."""
        chance, due = self.case.chance("moves"), dict(leaving or {})
        try:
            with time_limit():
                match = self.load(len(self.steps)) if self.steps else self._start()
            while not match.finished and match.version != stop_at:
                if match.version > MOST_MOVES:
                    raise Endless
                with time_limit():
                    self.steps.append(self._next_step(match, due, chance))
                    self._look(match)
        except (Exception, Overdue) as error:
            self.failure = error
        return self

    def _start(self) -> Match:
        match, first = Match.start(self.module.rules, self.setup)
        self.steps.append(first)
        self._look(match)
        return match

    def _look(self, match: Match) -> None:
        self.states.update(match.set_up_through, match.position.flow.visited)
        viewer = self.viewers[match.version % len(self.viewers)]
        self.doing = f"working out the view of {viewer_name(viewer)}"
        match.view(viewer)

    def _choose(self, match: Match, seat: int, chance: random.Random) -> tuple[str, dict[str, Any]]:
        if not self.by_bot:
            return match.random_move(seat, chance)
        bots = self.module.bots
        move = bots.answer("own", bots.ask("own", match, seat), chance)
        return move["action"], move["args"]

    def _next_step(self, match: Match, leaving: dict[int, int], chance: random.Random) -> Step:
        for seat, version in leaving.items():
            if version <= match.version:
                del leaving[seat]
                return match.leave(seat)
        if stand_in := match.due_stand_in:
            self.doing = f"the move of seat {stand_in}'s stand-in"
            return match.stand_in(stand_in)
        for _ in range(_MOST_REFUSALS):
            seat = chance.choice(match.active)
            self.doing = f"listing seat {seat}'s moves"
            attempt = Attempt(match.version, seat, *self._choose(match, seat, chance))
            self.doing = str(attempt)
            try:
                return match.act(seat, attempt.action, attempt.args)
            except Refusal as refusal:
                self.refused.append(attempt)
                reason = refusal
        raise StuckError(f"every move on offer is refused, the last with: {reason}")


def viewer_name(seat: int | None) -> str:
    return f"seat {seat}" if seat else "a spectator"
