"""Toys and line-ups. A toy is a letter, and a line-up is four of them."""

from itertools import permutations

TOYS = "YMFLCP"
BEATS = dict(zip(TOYS, TOYS[1:] + TOYS[0], strict=True))  # each beats the next, round the wheel
LINEUPS = ["".join(toys) for toys in permutations(TOYS, 4)]


def standing(lineup: str, facing: str) -> str:
    """`lineup` after the clash, with "-" for each toy that is knocked out."""
    return "".join(
        "-" if BEATS.get(other) == toy else toy for toy, other in zip(lineup, facing, strict=True)
    )


def lineups_with(owed: str) -> list[str]:
    """The line-ups that hold all the `owed` toys."""
    lineups = LINEUPS
    for toy in owed:
        lineups = [lineup for lineup in lineups if toy in lineup]
    return lineups
