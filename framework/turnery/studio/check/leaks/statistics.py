"""Leaks from statistics. They show at the end, so only what stays hidden until then counts."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from turnery.engine.match import Match, Step
from turnery.engine.stats import Stats
from turnery.studio.check.difference import Difference, first_difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.changes import Change, Draws, fingerprint, swaps
from turnery.studio.check.leaks.course import go_on
from turnery.studio.check.leaks.locating import callers
from turnery.studio.check.leaks.observing import values_in
from turnery.studio.check.leaks.outcomes import Seen
from turnery.studio.check.leaks.search import Quiet, Verdict, search
from turnery.studio.check.leaks.world import World, described
from turnery.studio.check.repeatable import where_of


def statistic_leaks(world: World, step: Step, draws: Draws) -> Iterator[Finding]:
    """Judged for a spectator, who sees the same statistics as the players and knows least."""
    play, attempt = world.play, world.play.attempt(step)
    before = play.state_at(attempt.version)
    if not play.finished or step.state["stats"] == before.get("stats"):
        return
    real_match = play.load(step.version)
    real = Seen(world.outcome(step), None).entitled

    def trial(changes: list[Change]) -> Verdict:
        twin = world.twin(attempt, changes)
        difference = first_difference(_shown(world, real_match), _shown(world, twin.match))
        if difference and Seen(twin, None).entitled != real:
            return Quiet.MASKED
        return difference or Quiet.SAME

    # Neighbours are swapped, since the card beside one that is never drawn is seldom drawn either.
    unseen = {fingerprint(each.value) for each in world.secrets(play.steps[-1].state, None)}
    unseen.difference_update(values_in(real))
    secrets = world.secrets(before, None)
    for changes in (
        swaps(
            (each for each in secrets if each.is_card and fingerprint(each.value) in unseen), None
        ),
        world.precedents.replacements(secrets, world.chance),
        draws.reshuffles(lambda card: fingerprint(card) in unseen, None),
        draws.redraws(world.chance),
    ):
        found = search(changes, world.tolerant(trial))
        if not found:
            continue
        to_the_end = partial(_at_the_end, world, step)
        verdict = world.tolerant(to_the_end, moves=len(play.steps))(found[0])
        if isinstance(verdict, Difference) and _is_secret(world, step, found[0]):
            yield Finding(
                "leak",
                _line_that_sets(world, step, verdict.path[1]),
                f"at {attempt}, {described(found[0])} changes nothing that a spectator sees in "
                f"the whole game, except the statistic {verdict.path[1]!r} "
                f"({verdict._replace(path=())})",
                'Count only what has been shown, or give the statistic "display": "limited". If '
                "it is meant to show, send the value in a notification with reveal(value).",
                play,
                step.version,
            )


def _shown(world: World, match: Match) -> dict[int, dict[str, Any]]:
    stats = world.play.module.stats
    return {
        seat: {
            stat.key: values.get(stat.id)
            for stat in (stats.player if seat else stats.table)
            if not stat.limited
        }
        for seat, values in match.statistics().items()
    }


def _is_secret(world: World, step: Step, changes: list[Change]) -> bool:
    """Chance that leaves nothing hidden behind, such as an open roll of a die, is no secret."""
    altered = world.redo(world.play.attempt(step), changes)[1]
    hidden, real = world.secrets(altered.state, None), world.secrets(step.state, None)
    return bool(changes[0].writes) or hidden != real


def _at_the_end(world: World, step: Step, changes: list[Change]) -> Verdict:
    """Play the rest of the game on the altered position, for as long as it looks the same."""
    play = world.play
    match, _ = world.redo(play.attempt(step), changes)
    for later in play.steps[step.version :]:
        twin = go_on(match, play.attempt(later))
        if Seen(twin, None).entitled != Seen(world.outcome(later), None).entitled:
            return Quiet.MASKED
        match = twin.match
    final = play.load(len(play.steps))
    return first_difference(_shown(world, final), _shown(world, match)) or Quiet.SAME


def _line_that_sets(world: World, step: Step, key: str) -> str:
    attempt = world.play.attempt(step)
    calls = callers(world.source, Stats._stat.__code__, lambda: world.play.redo(attempt))
    lines = [where for where, arguments in calls if arguments["key"] == key]
    return lines[-1] if lines else where_of(world.source, world.play, step)
