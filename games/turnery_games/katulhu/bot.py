"""Plays a seat as the Smart computer would."""

import random as chance
from typing import Any

from turnery import Random

from .computer import SMART, Computer
from .side import Side


def choose_move(
    view: dict[str, Any], moves: list[dict[str, Any]], random: chance.Random
) -> dict[str, Any]:
    sides = [Side(**side) for side in view["sides"]]
    own = sides.pop(view["seat"] - 1)
    computer = Computer(view["row"], own, sides[0], Random(str(random.random())))
    if moves[0]["action"] == "discard":
        return {"action": "discard", "args": {"cat": computer.discard()}}
    return {"action": "confirm", "args": {"lineup": computer.lineup(SMART)}}
