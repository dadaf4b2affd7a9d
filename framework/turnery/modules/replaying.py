"""Plays a record's steps, and the moves that crashed between them, under today's rules."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Setup, Step
from turnery.modules.module import GameModule
from turnery.modules.records import Crash
from turnery.modules.time_limit import SECONDS, Overdue, time_limit

StateAt = Callable[[int], dict[str, Any]]

_BOT_TRIES = 5


def redo(match: Match, step: Step, state_at: StateAt, crashes: Sequence[Crash] = ()) -> Step:
    """Take a recorded step again. Debug steps are the caller's."""
    stand_in_crashed = Crash(step.version - 1, "stand_in", step.seat)
    if step.kind == "stand_in" and stand_in_crashed in crashes:
        return match.stand_in(step.seat or 0, at_random=True)  # as the site then did
    return _change(match, step, state_at)


def retry(module: GameModule, match: Match | None, crash: Crash, state_at: StateAt) -> None:
    """Try what crashed on a copy of `match`. It may now work or be refused, but not crash."""
    with _limited(), suppress(Refusal):
        if crash.kind == "start":
            setup = Setup.from_json(crash.args)
            Match.start(module.rules, replace(setup, stat_keys=module.rules.stat_keys))
        elif match is not None:
            copy = Match.load(match.rules, match.setup, match.state, match.version)
            if crash.kind in ("view", "bot"):
                _look(module, copy, crash)
            else:
                _change(copy, crash, state_at)


def _change(match: Match, step: Step | Crash, state_at: StateAt) -> Step:
    ways: dict[str, Callable[[], Step]] = {
        "act": lambda: match.act(step.seat, step.action, step.args),
        "stand_in": lambda: match.stand_in(step.seat or 0),
        "random": lambda: match.stand_in(step.seat or 0, at_random=True),
        "leave": lambda: match.leave(step.seat, step.action, **(step.args or {})),
        "undo": lambda: match.undo(step.seat, state_at),
        "restart": lambda: match.restart(step.seat, state_at),
        "standing": lambda: match.set_standing(step.seat, step.action, step.args["answer"]),
        "end": match.end,
    }
    return ways[step.kind]()


def _look(module: GameModule, match: Match, crash: Crash) -> None:
    try:
        view, moves = match.view(crash.seat), match.moves(crash.seat)
        match.description(crash.seat)
        for seed in range(_BOT_TRIES if crash.kind == "bot" and moves else 0):
            module.choose_move(view, moves, random.Random(seed))
    except Exception as error:
        raise GameFault(f"{crash}: {type(error).__name__}: {error}") from error


@contextmanager
def _limited() -> Iterator[None]:
    try:
        with time_limit():
            yield
    except Overdue as error:
        raise GameFault(f"the game's code ran for more than {SECONDS:g} s") from error
