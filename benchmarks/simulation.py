"""Prints the random moves that one turnery simulates in a CPU second, for each game named.

It is run as a script against the baseline too, which has no worlds and plays through `Match`.
"""

import json
import random
import sys
import time
from importlib.util import find_spec
from typing import Any

from turnery.engine.match import Match
from turnery.modules import load_module


def _through_match(module: Any, start: Match, chance: random.Random) -> int:
    match = Match.load(start.rules, start.setup, start.state, 1)
    while not match.finished:
        seat = match.active[0]
        match.act(seat, *match.random_move(seat, chance))
    return match.version - 1


def _in_a_world(module: Any, start: Match, chance: random.Random) -> int:
    from turnery.bots.mask import mask_of
    from turnery.bots.worlds import Imagination
    from turnery.engine.text import without_arguments

    mask = mask_of(start, start.active[0])
    with without_arguments():
        world = Imagination(module.rules, module.bots.hooks, mask, {}, chance).new_world()
        return world.play_at_random()


def moves_a_second(name: str, seconds: float) -> float:
    module, chance = load_module(name), random.Random(1)
    setup = module.new_setup(min(count for count in module.info.players if count > 1), seed=1)
    start = Match.start(module.rules, setup)[0]
    play = _in_a_world if find_spec("turnery.bots") else _through_match
    play(module, start, chance)
    moves, began = 0, time.process_time()
    while time.process_time() - began < seconds:
        moves += play(module, start, chance)
    return moves / (time.process_time() - began)


if __name__ == "__main__":
    print(json.dumps({name: moves_a_second(name, float(sys.argv[1])) for name in sys.argv[2:]}))
