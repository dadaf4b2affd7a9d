"""Looks for a smallest set of changes that a viewer can notice but is not entitled to."""

from collections import deque
from collections.abc import Callable
from enum import Enum, auto

from turnery.studio.check.difference import Difference, first_difference
from turnery.studio.check.leaks.changes import Change
from turnery.studio.check.leaks.observing import Observation

_MOST_TRIALS = 5


class Quiet(Enum):
    SAME = auto()
    MASKED = auto()
    """The changes show in a legitimate way or break the rules; fewer of them might not."""


Verdict = Difference | Quiet
Trial = Callable[[list[Change]], Verdict]


def compare(real: Observation, altered: Observation) -> Verdict:
    if real.entitled != altered.entitled:
        return Quiet.MASKED
    return first_difference(real.rest, altered.rest) or Quiet.SAME


def search(
    changes: list[Change], trial: Trial, most: int = _MOST_TRIALS
) -> tuple[list[Change], Difference] | None:
    """Try all the changes at once, and then halves of any that are masked."""
    waiting = deque([changes] if changes else [])
    for _ in range(most):
        if not waiting:
            break
        tried = waiting.popleft()
        verdict = trial(tried)
        if isinstance(verdict, Difference):
            return _narrowed(tried, verdict, trial)
        if verdict is Quiet.MASKED:
            waiting += _halves(tried)
    return None


def _halves(changes: list[Change]) -> list[list[Change]]:
    middle = len(changes) // 2
    return [changes[:middle], changes[middle:]] if middle else []


def _narrowed(
    changes: list[Change], difference: Difference, trial: Trial
) -> tuple[list[Change], Difference]:
    for half in _halves(changes):
        if isinstance(verdict := trial(half), Difference):
            return _narrowed(half, verdict, trial)
    return changes, difference
