"""Which tables are rated, and what a result does to each rating."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from turnery.config import MODE
from turnery.storage.ratings import Standing
from turnery.tables.outcome import Outcome
from turnery.tables.table import Table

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


def would_be_rated(table: Table | Outcome) -> bool:
    """Whether registered people, and only they, play against each other in earnest."""
    return (
        len(table.seats) > 1
        and not any(seat.is_bot or seat.is_guest for seat in table.seats)
        and not table.is_coop
        and table.options.get(MODE) != _TRAINING
    )


def is_rated(outcome: Outcome) -> bool:
    return would_be_rated(outcome) and any(entry["won"] for entry in outcome.result)


def rate(entrants: Sequence[Entrant], losers_not_ranked: bool = False) -> list[Standing]:
    """The standings after a table. Sides are compared as wholes, and equal ranks are a tie."""
    numbers = dict.fromkeys(each.side for each in entrants)
    sides = [[each for each in entrants if each.side == number] for number in numbers]
    size = max(map(len, sides))
    skills = [_filled([_skill(each.standing) for each in side], size) for side in sides]
    ranks: list[float] = [min(each.rank for each in side) for side in sides]
    earned = _rated(skills, ranks)
    standings = []
    for index, side in enumerate(sides):
        deserted = any(each.left for each in side)
        for place, entrant in enumerate(side):
            before, after = skills[index][place], earned[index][place]
            if entrant.rank > ranks[index]:  # a leaver: as if the side had come last
                own_ranks = [*ranks[:index], max(ranks) + 1, *ranks[index + 1 :]]
                after = _rated(skills, own_ranks)[index][place]
            elif deserted and not entrant.left and after.mu < before.mu:
                after = before  # a stand-in played for their partner
            lost = entrant.rank > 1 and (
                losers_not_ranked or entrant.left or entrant.rank >= max(ranks)
            )
            won = entrant.rank == 1 < max(ranks)
            standings.append(_after(entrant.standing, before, after, won - lost))
    return standings


def _rated(
    skills: list[list[BradleyTerryFullRating]], ranks: list[float]
) -> list[list[BradleyTerryFullRating]]:
    """On copies, since openskill 6.0 changes what it is given."""
    return _model.rate(deepcopy(skills), list(ranks))


def _skill(standing: Standing) -> BradleyTerryFullRating:
    return _model.rating(standing.mu, standing.sigma)


def _filled(side: list[BradleyTerryFullRating], size: int) -> list[BradleyTerryFullRating]:
    """The model adds up a side's skills, but a game's sides are fair whatever their sizes.

    So a smaller side is filled up with players of its own average.
    """
    mu, sigma = fmean(each.mu for each in side), sqrt(fmean(each.sigma**2 for each in side))
    return side + [_model.rating(mu, sigma) for _missing in range(size - len(side))]


def _after(
    standing: Standing, before: BradleyTerryFullRating, after: BradleyTerryFullRating, sign: int
) -> Standing:
    """`sign` is 1 for a win, -1 for a loss and 0 for a draw or a place in between.

    The cautious estimate rises with every game as σ shrinks, so the shown rating follows it only
    in the result's direction, and makes up what it held back at no more than double speed.
    """
    shown = FIRST_RATING if standing.rating is None else standing.rating
    change = FIRST_RATING + round(_POINTS_PER_MU * after.ordinal()) - shown
    earned = round(_POINTS_PER_MU * (after.mu - before.mu))
    direction = sign or earned
    if change * direction < 0:
        change = earned if earned * direction > 0 else 0
    step = max(abs(earned), round(_POINTS_PER_MU * abs(after.ordinal() - before.ordinal())))
    rating = shown + max(-2 * step, min(change, 2 * step))
    return replace(
        standing, rated=standing.rated + 1, mu=after.mu, sigma=after.sigma, rating=rating
    )
