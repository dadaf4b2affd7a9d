"""Runs every kind of leak search on one step, for a few of its viewers."""

from collections.abc import Iterator

from turnery.engine.match import Step
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.choices import early_effects, other_choices
from turnery.studio.check.leaks.concealment import Concealment
from turnery.studio.check.leaks.moves import MoveLeaks
from turnery.studio.check.leaks.positions import position_leaks
from turnery.studio.check.leaks.refusals import refusal_leaks
from turnery.studio.check.leaks.statistics import statistic_leaks
from turnery.studio.check.leaks.undoing import undo_leaks
from turnery.studio.check.leaks.world import World
from turnery.studio.check.play import Attempt, Play
from turnery.studio.check.source import Source

_PAGE_EVERY = 8


class LeakDetector:
    """For one played game."""

    def __init__(self, source: Source, play: Play) -> None:
        self._world = World(source, play)
        self._concealment = Concealment(self._world)
        self._can_refuse = source.find(r"\bUserError\b", ".py") is not None
        self._steps_seen = 0

    def __call__(self, _source: Source, play: Play, step: Step) -> Iterator[Finding]:
        world, with_page = self._world, self._steps_seen % _PAGE_EVERY == 0
        self._steps_seen += 1
        if not world.has_secrets:
            return
        active = [seat for seat, _ in step.state["prompts"]]
        for viewer in self._viewers(play, active):
            for state in (*(frame["state"] for frame in step.frames), step.state):
                yield from position_leaks(world, state, step.version, viewer, with_page)

        draws, choices = world.draws(step), other_choices(world, step)
        told = [sent["to"] for sent in step.notifications if "to" in sent]
        for viewer in self._viewers(play, [seat for seat in told if seat != step.seat] or told):
            leaks = MoveLeaks(world, self._concealment, step, viewer)
            yield from leaks.of_state()
            yield from leaks.of_chance(draws)
            yield from leaks.of_choice(choices)
            if viewer is None:
                yield from leaks.of_later_moves()
        yield from early_effects(world, step, choices)
        yield from statistic_leaks(world, step, draws)

        if "undo" in step.state:
            yield from undo_leaks(world, step)
        if self._can_refuse and step.seat:
            refused = [each for each in play.refused if each.version == step.version - 1]
            for attempt in (*self._one_of_each_action(play, step.seat, step), *refused[:2]):
                yield from refusal_leaks(world, attempt)

    def _one_of_each_action(self, play: Play, seat: int, step: Step) -> list[Attempt]:
        moves = play.load(step.version - 1).moves(seat)
        self._world.chance.shuffle(moves)
        by_action = {move["action"]: move["args"] for move in moves}
        return [Attempt(step.version - 1, seat, *each) for each in by_action.items()]

    def _viewers(self, play: Play, concerned: list[int]) -> list[int | None]:
        """A spectator, who may know least; a seat that is sent something of its own; any seat."""
        chance = self._world.chance
        seats = [chance.choice(concerned)] if concerned else []
        return [*dict.fromkeys([None, *seats, chance.randint(1, play.case.players)])]
