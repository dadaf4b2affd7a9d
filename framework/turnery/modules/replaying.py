"""Plays a record's steps, and the moves that crashed between them, under today's rules."""

import random
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Setup, Step
from turnery.modules.module import GameModule
from turnery.modules.records import Crash

StateAt = Callable[[int], dict[str, Any]]

CPU_SECONDS = 5.0
"""After which a retried move is taken to be the endless loop that it was."""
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
        "leave": lambda: match.leave(step.seat),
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


class _Endless(BaseException):
    """Not an Exception, so that a game's own `except` cannot swallow it."""


@contextmanager
def _limited() -> Iterator[None]:
    def interrupt(*_details: object) -> None:
        raise _Endless

    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGPROF, interrupt)
    timer = signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        yield
    except _Endless as error:
        raise GameFault(f"the game's code ran for more than {CPU_SECONDS:g} s") from error
    finally:
        signal.setitimer(signal.ITIMER_PROF, *timer)
        signal.signal(signal.SIGPROF, handler)
