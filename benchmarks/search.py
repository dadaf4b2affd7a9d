"""How the free search bot does, with no code for any game."""

import json
import random
import subprocess
import time
from functools import partial
from statistics import geometric_mean

from benchmarks.load import Effort
from benchmarks.processes import HERE, running
from benchmarks.report import figure, in_turn, ratio, table, target
from benchmarks.servers import THIS_BUILD, Build, checked_out
from turnery.engine.match import Match
from turnery.modules import Catalog, GameModule, load_module
from turnery.studio.playtest import intervals
from turnery.studio.playtest.games import Plan, cores, play_all, seated
from turnery.studio.playtest.report import report_of
from turnery.studio.playtest.writing import with_interval

# Games, CPU seconds a move, and options. Long games think less, to end within minutes.
_USUAL = 40, 0.03, dict[int, int]()
_SETTINGS = {"hearts": (100, 0.15, {100: 3}), "nine_up": (40, 0.2, {100: 1})}
_MCTS_GAMES, _MCTS_SECONDS = 20, 0.1


def _searchable(effort: Effort) -> list[GameModule]:
    games = {name: game for name, game in Catalog().games.items() if game.bots.hooks.may_search}
    return [games[name] for name in effort.among(sorted(games))]


def simulation(effort: Effort) -> str:
    """Simulated moves per CPU second, beside the baseline's way of looking ahead"""

    def measure(build: Build, names: list[str]) -> dict[str, float]:
        command = [build.python, "-P", HERE / "simulation.py", effort.seconds / 12, *names]
        with running(command, env=build.environment, stdout=subprocess.PIPE) as process:
            return dict(json.loads(process.communicate()[0]))

    with checked_out(effort.baseline) as baseline:
        names = [game.name for game in _searchable(effort) if game.name in baseline.games]
        builds = {"then": baseline, "now": THIS_BUILD}
        runs = in_turn(effort.runs, {key: partial(measure, b, names) for key, b in builds.items()})
    speeds = {name: [[run[name] for run in runs[key]] for key in builds] for name in names}
    gains = {name: ratio(now, then) for name, (then, now) in speeds.items()}
    rows = [[name, *map(figure, speeds[name]), f"{gains[name]:.1f}"] for name in names]
    verdict = target("Geometric mean", geometric_mean(gains.values()), at_least=4)
    return "\n".join([table(["Game", effort.baseline, "Now", "Times"], rows), "", verdict])


def _against(kind: str, effort: Effort, scale: float) -> str:
    """One search bot at the smallest table that has an opponent, in each seat in turn."""
    rows = []
    for module in _searchable(effort):
        games, think, options = _SETTINGS.get(module.name, _USUAL)
        players = min(count for count in module.info.players if count > 1)
        kinds = ["search", *[kind] * (players - 1)]
        plans = [
            Plan(module.name, seated(kinds, players, n), options, n, think)
            for n in range(effort.sized(round(games * scale)))
        ]
        report = report_of(module, list(play_all(plans, cores())), kinds, None)
        search, other = report["bots"].values()
        figures = [
            with_interval(search["share"], True),
            *(f"{b['score']['mean']:.1f}" for b in (search, other)),
        ]
        rows.append([module.info.name, players, report["games"], think, *figures])
    heading = ["Game", "Players", "Games", "CPU s a move", "Search wins", "Its score"]
    return table([*heading, "The others' score"], rows)


def against_random(effort: Effort) -> str:
    """The search bot against random play"""
    return _against("random", effort, 1)


def against_own(effort: Effort) -> str:
    """The search bot against each game's bot.py"""
    return _against("own", effort, 0.3)


def against_mcts(effort: Effort) -> str:
    """Reversi against boardgame.io's MCTS bot, at equal CPU time"""
    module, games, wins = load_module("reversi"), effort.sized(_MCTS_GAMES), 0.0
    ours: list[float] = []
    theirs: list[float] = []
    command = ["node", HERE / "boardgame" / "mcts.js", _MCTS_SECONDS]
    with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as rival:
        assert rival.stdin and rival.stdout
        tell = partial(print, file=rival.stdin, flush=True)
        for game in range(games):
            match = Match.start(module.rules, module.new_setup(2, seed=game))[0]
            chance, seat = random.Random(game), game % 2 + 1
            module.bots.audit(2, match.setup.options)
            tell("new")
            while not match.finished:
                if seat in match.active:
                    began, question = time.process_time(), module.bots.ask("search", match, seat)
                    args = module.bots.answer("search", question, chance, _MCTS_SECONDS)["args"]
                    ours.append(time.process_time() - began)
                    tell("abcdefgh".index(args["square"][0]) + 8 * (int(args["square"][1]) - 1))
                else:
                    tell("go")
                    square, took = rival.stdout.readline().split()
                    theirs.append(float(took))
                    args = {"square": f"{'abcdefgh'[int(square) % 8]}{int(square) // 8 + 1}"}
                match.act(match.active[0], "play", args)
            won = [entry["won"] for entry in match.result()]
            wins += won[seat - 1] / sum(won)
    times = [f"{sum(each) / len(each):.3f}" for each in (ours, theirs)]
    row = [games, *times, with_interval(intervals.share(wins, games), True)]
    heading = ["Games", "Our CPU s a move", "Its CPU s a move", "Search wins"]
    return "\n".join([table(heading, [row]), "", target("Wins", wins / games, at_least=0.7)])
