"""Takes the most points now, less a charge for the items to come that would no longer fit."""

from random import Random
from typing import Any

from .goals import gains
from .items import ITEMS, Cells, Placement, contents, covered_by, fits

WORTH_OF_ROOM = 6
"""In points, of a compartment that could take every item still in the deck."""
SHORTLIST = 40


def choose_move(
    view: dict[str, Any], moves: list[dict[str, Any]], random: Random
) -> dict[str, Any]:
    me = view["players"][view["seat"] - 1]
    placed = [Placement(*entry) for entry in me["placed"]]
    points = gains(view["item"], placed, me["open"], view["goals"])
    if not points:
        return moves[0]
    to_come = [item for item in ITEMS if item not in view["revealed"]]

    def room(covered: Cells) -> float:
        return WORTH_OF_ROOM * sum(fits(item, covered) for item in to_come) / len(to_come)

    def worth(placement: Placement) -> float:
        covered = covered_by(contents(placed, placement.compartment))
        return points[placement] + room(covered | placement.cells) - room(covered)

    shuffled = random.sample(list(points), len(points))
    shortlist = sorted(shuffled, key=points.__getitem__, reverse=True)[:SHORTLIST]
    return {"action": "place", "args": max(shortlist, key=worth).arguments}
