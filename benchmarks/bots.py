"""How the games' bots do against random play: `python benchmarks/bots.py [GAME ...]`."""

import argparse
import time
from statistics import mean

from turnery.modules import Catalog, GameModule
from turnery.testing import Table


def measure(module: GameModule, games: int) -> str:
    """One bot, in each seat in turn, at the smallest table that has an opponent."""
    players = min(count for count in module.info.players if count > 1)
    wins = 0
    own: list[int] = []
    others: list[int] = []
    started = time.process_time()
    for seed in range(games):
        seat = seed % players + 1
        table = Table(module, players, seed=seed)
        table.play(bots=[seat])
        wins += table.ranks[seat - 1] == 1 and table.ranks.count(1) == 1
        own.append(table.scores[seat - 1])
        others += table.scores[: seat - 1] + table.scores[seat:]
    seconds = (time.process_time() - started) / games
    figures = f"{wins / games:.1%} | {mean(own):.1f} | {mean(others):.1f} | {seconds:.2f}"
    return f"| {module.info.name} | {players} | {figures} |"


def main() -> None:
    catalog = Catalog().games
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", default=sorted(catalog))
    parser.add_argument("--games", type=int, default=200, help="games for each (200)")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(catalog):
        parser.error(f"no such game: {', '.join(sorted(unknown))}")
    print("| Game | Players | Bot wins alone | Bot's score | Random's score | CPU s per game |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in arguments.names:
        print(measure(catalog[name], arguments.games), flush=True)


if __name__ == "__main__":
    main()
