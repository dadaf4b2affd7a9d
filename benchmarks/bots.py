"""How the games' bots do against random play."""

import time
from statistics import mean

from benchmarks.load import Effort
from benchmarks.report import table
from turnery.modules import Catalog, GameModule
from turnery.testing import Table


def _row(module: GameModule, games: int) -> list[object]:
    """One bot, in each seat in turn, at the smallest table that has an opponent."""
    players = min(count for count in module.info.players if count > 1)
    wins = 0
    own: list[int] = []
    others: list[int] = []
    started = time.process_time()
    for seed in range(games):
        seat = seed % players + 1
        played = Table(module, players, seed=seed)
        played.play(bots=[seat])
        wins += played.ranks[seat - 1] == 1 and played.ranks.count(1) == 1
        own.append(played.scores[seat - 1])
        others += played.scores[: seat - 1] + played.scores[seat:]
    seconds = (time.process_time() - started) / games
    figures = [f"{wins / games:.1%}", f"{mean(own):.1f}", f"{mean(others):.1f}", f"{seconds:.2f}"]
    return [module.info.name, players, *figures]


def bots(effort: Effort) -> str:
    """Each game's bot against random play, in 200 seeded games"""
    modules = {name: module for name, module in Catalog().games.items() if module.info.bots}
    rows = [_row(modules[name], effort.sized(200)) for name in effort.among(sorted(modules))]
    heading = ["Game", "Players", "Bot wins alone", "Bot's score", "Random's score"]
    return table([*heading, "CPU s per game"], rows)
