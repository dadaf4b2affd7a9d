"""Plays a recorded game again from its start."""

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Setup, Step
from turnery.modules import GameModule
from turnery.modules.time_limit import Overdue, time_limit
from turnery.studio.check.difference import first_difference


def first_departure(module: GameModule, setup: Setup, steps: list[Step]) -> tuple[int, str] | None:
    """The first version that comes out differently, and how."""
    for step in steps:
        try:
            with time_limit():
                if step.version == 1:
                    match, again = Match.start(module.rules, setup)
                else:
                    again = match.act(step.seat, step.action, step.args)
        except (Refusal, GameFault, Overdue) as error:
            return step.version, f"fails: {str(error) or 'it does not end'}"
        if changed := first_difference(step.to_json(), again.to_json()):
            return step.version, f"changes {changed}"
    return None
