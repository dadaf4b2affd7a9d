"""Whether a secret steered a move: the next state, who is asked, the end, the clocks, the log."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match
from turnery.studio.check.difference import Difference, first_difference
from turnery.studio.check.leaks.branches import first_fork, same_actions
from turnery.studio.check.leaks.observing import values_in
from turnery.studio.check.leaks.outcomes import Outcome, Seen
from turnery.studio.check.leaks.search import Quiet, Verdict
from turnery.studio.check.leaks.world import World
from turnery.studio.check.play import Attempt

_MOVES_IN_SEARCH_OF_A_DETOUR = 12


def judge(world: World, real: Seen, twin: Seen) -> Verdict:
    """The first difference between two outcomes that nothing shown to the viewer accounts for."""
    verdict = _compare(world, real, twin)
    # A reaction that a standing answer plays is its player's own, open choice.
    answers_itself = isinstance(verdict, Difference) and any(
        state.default_answer == "always" for state in world.rules.reactions.values()
    )
    if answers_itself and not same_actions(world.source, real.outcome, twin.outcome):
        return Quiet.MASKED
    return verdict


def _compare(world: World, real: Seen, twin: Seen) -> Verdict:
    steered = first_difference(real.course, twin.course, ("course",))
    if not steered and real.entitled == twin.entitled:
        return first_difference(real.events, twin.events) or Quiet.SAME
    pauses = real.events["pauses"], twin.events["pauses"]
    # What only an added pause shows must not excuse that there is one.
    added_pause = len(pauses[0]) != len(pauses[1])
    looks_alike = real.last_table == twin.last_table and (added_pause or real.tables == twin.tables)
    if not steered and not (looks_alike and added_pause):
        return Quiet.MASKED
    if _secret_is_shown(world, real, twin, with_log=not looks_alike):
        return Quiet.MASKED
    if looks_alike and real.marked == twin.marked:
        if real.course["state"] == twin.course["state"] and real.marked_args != twin.marked_args:
            return Quiet.MASKED
        return steered or first_difference(*pauses, ("pauses",)) or Quiet.SAME
    # The tables differ, but they may do so only because the courses did.
    is_plain_to_all = (
        steered and real.viewer is None and steered.path[1] in ("end", "state", "asked")
    )
    if steered and is_plain_to_all and (_forks_first(world, real, twin) or _is_detour(real, twin)):
        return steered
    return Quiet.MASKED


def _secret_is_shown(world: World, real: Seen, twin: Seen, with_log: bool) -> bool:
    """Whether each outcome shows its own value of something in which the two differed."""

    def shown(seen: Seen) -> Counter[Hashable]:
        log = [each["args"] for each in seen.events["log"]] if with_log else []
        return values_in([seen.tables, seen.views[-1]["args"], seen.marked, log])

    ours, theirs = shown(real), shown(twin)
    only_ours, only_theirs = ours - theirs, theirs - ours
    return bool(only_ours and only_theirs) and any(
        only_ours.keys() & values_in(one) and only_theirs.keys() & values_in(other)
        for one, other in _varied(world, real.outcome, twin.outcome)
    )


def _varied(world: World, real: Outcome, twin: Outcome) -> Iterator[tuple[Any, Any]]:
    for change in twin.changes:
        if change.swapped:
            yield from (change.swapped, change.swapped[::-1])
    for name, value in real.attempt.args.items():
        if twin.attempt.args.get(name, value) != value:
            yield value, twin.attempt.args[name]
    altered = {secret.path: secret.value for secret in world.secrets(twin.before, None)}
    for secret in world.secrets(real.before, None):
        if altered.get(secret.path, secret.value) != secret.value:
            yield secret.value, altered[secret.path]


def _forks_first(world: World, real: Seen, twin: Seen) -> bool:
    """Whether the two went to different states while their tables still looked the same."""
    if real.marked != twin.marked:
        return False
    fork = first_fork(world.source, real.outcome, twin.outcome)
    return fork is not None and fork.to_other_state and fork.looks_alike


def _is_detour(real: Seen, twin: Seen) -> bool:
    """Whether one only stops to ask, and can then come to just where the other is."""
    return _can_catch_up(real, twin) or _can_catch_up(twin, real)


def _can_catch_up(behind: Seen, ahead: Seen) -> bool:
    waiting, tried = deque([(behind.outcome.match, behind.marked)]), 0
    while waiting:
        match, marked = waiting.popleft()
        if match.finished or marked != ahead.marked[: len(marked)]:
            continue
        seat = match.active[0]
        for action, args in {m["action"]: m["args"] for m in match.moves(seat, 20)}.items():
            if (tried := tried + 1) > _MOVES_IN_SEARCH_OF_A_DETOUR:
                return False
            with suppress(Refusal, GameFault):
                seen = Seen(go_on(match, Attempt(match.version, seat, action, args)), None)
                if seen.views[-1] == ahead.views[-1] and marked + seen.marked == ahead.marked:
                    return True
                if seen.last_table == behind.last_table:
                    waiting.append((seen.outcome.match, marked + seen.marked))
    return False


def go_on(match: Match, attempt: Attempt) -> Outcome:
    """A further move from `match`, which stays as it is."""

    def again() -> Any:
        copy = Match.load(match.rules, match.setup, match.state, match.version)
        return copy, copy.act(attempt.seat, attempt.action, attempt.args)

    after, step = again()
    return Outcome(attempt, [], match.state, after, step, again)


def is_of_course(verdict: Verdict) -> bool:
    return isinstance(verdict, Difference) and verdict.path[0] == "course"
