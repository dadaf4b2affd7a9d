"""Which tables are rated, and what a result does to each rating."""

from collections.abc import Sequence
from dataclasses import replace

from openskill.models import BradleyTerryFull

from turnery.config import MODE
from turnery.storage.ratings import Standing
from turnery.tables.outcome import Outcome

FIRST_RATING = 1000
_POINTS_PER_MU = 20
_TRAINING = 1

# Compares every pair of players. With openskill's default model, Plackett-Luce, two joint
# winners can gain less than the player who came third.
_model = BradleyTerryFull()


def is_rated(outcome: Outcome) -> bool:
    """Whether registered people, and only they, played against each other in earnest."""
    return (
        len(outcome.seats) > 1
        and not any(seat.is_bot or seat.is_guest for seat in outcome.seats)
        and not outcome.is_coop
        and any(entry["won"] for entry in outcome.result)
        and outcome.options.get(MODE) != _TRAINING
    )


def rate(standings: Sequence[Standing], ranks: Sequence[int]) -> list[Standing]:
    """The standings after a table. Equal ranks are a tie."""
    teams = [[_model.rating(each.mu, each.sigma)] for each in standings]
    return [
        replace(
            standing,
            rated=standing.rated + 1,
            mu=skill.mu,
            sigma=skill.sigma,
            rating=FIRST_RATING + round(_POINTS_PER_MU * skill.ordinal()),
        )
        for standing, [skill] in zip(standings, _model.rate(teams, list(ranks)), strict=True)
    ]
