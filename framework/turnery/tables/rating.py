"""Which tables are rated, and what a result does to each rating."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from turnery.config import MODE
from turnery.storage.ratings import Standing
from turnery.tables.outcome import Outcome

FIRST_RATING = 1000
_POINTS_PER_MU = 20
_TRAINING = 1

# Compares every pair of sides. With openskill's default model, Plackett-Luce, two joint
# winners can gain less than the player who came third.
_model = BradleyTerryFull()


class Entrant(NamedTuple):
    """Someone at a rated table. Without teams, each is a side of their own."""

    standing: Standing
    side: int
    rank: int
    left: bool = False


def is_rated(outcome: Outcome) -> bool:
    """Whether registered people, and only they, played against each other in earnest."""
    return (
        len(outcome.seats) > 1
        and not any(seat.is_bot or seat.is_guest for seat in outcome.seats)
        and not outcome.is_coop
        and any(entry["won"] for entry in outcome.result)
        and outcome.options.get(MODE) != _TRAINING
    )


def rate(entrants: Sequence[Entrant]) -> list[Standing]:
    """The standings after a table. Sides are compared as wholes, and equal ranks are a tie."""
    numbers = dict.fromkeys(each.side for each in entrants)
    sides = [[each for each in entrants if each.side == number] for number in numbers]
    size = max(map(len, sides))
    skills = [_filled([_skill(each.standing) for each in side], size) for side in sides]
    ranks: list[float] = [min(each.rank for each in side) for side in sides]
    earned = _model.rate(skills, list(ranks))
    standings = []
    for index, side in enumerate(sides):
        deserted = any(each.left for each in side)
        for place, entrant in enumerate(side):
            before, after = skills[index][place], earned[index][place]
            if entrant.rank > ranks[index]:  # a leaver: as if the side had come last
                own_ranks = [*ranks[:index], max(ranks) + 1, *ranks[index + 1 :]]
                after = _model.rate(skills, own_ranks)[index][place]
            elif deserted and not entrant.left and after.mu < before.mu:
                after = before  # a stand-in played for their partner
            standings.append(_after(entrant.standing, after))
    return standings


def _skill(standing: Standing) -> BradleyTerryFullRating:
    return _model.rating(standing.mu, standing.sigma)


def _filled(side: list[BradleyTerryFullRating], size: int) -> list[BradleyTerryFullRating]:
    """The model adds up a side's skills, but a game's sides are fair whatever their sizes.

    So a smaller side is filled up with players of its own average.
    """
    mu, sigma = fmean(each.mu for each in side), sqrt(fmean(each.sigma**2 for each in side))
    return side + [_model.rating(mu, sigma) for _missing in range(size - len(side))]


def _after(standing: Standing, skill: BradleyTerryFullRating) -> Standing:
    rating = FIRST_RATING + round(_POINTS_PER_MU * skill.ordinal())
    return replace(
        standing, rated=standing.rated + 1, mu=skill.mu, sigma=skill.sigma, rating=rating
    )
