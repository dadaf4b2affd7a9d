"""This checkout beside an earlier commit. Each function gives a section of the report.

All servers of a section stay up and take turns at short stretches, so that a slow minute hits them
alike.
"""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from statistics import geometric_mean, mean

from benchmarks.comparison import PACED_RATE
from benchmarks.growth import whole_games
from benchmarks.load import Effort, crowd_at, players_for, warm_crowd
from benchmarks.processes import resident_mib, running
from benchmarks.report import figure, in_turn, ratio, table, target
from benchmarks.servers import THIS_BUILD, Build, boardgame, checked_out, scratch, turnery
from turnery.modules import Catalog, GameModule

NOW = "Now"
FLATFILE = "boardgame.io, FlatFile"
_LIGHT_GAME = "reversi"
_TABLES = 6
# Cheap games need more moves, for the kernel counts CPU time in hundredths of a second.
_MOVES_IN_A_STRETCH = {"reversi": 120, "lucky_numbers": 52}
# Enough of each for SQLite's pages of 4 KiB not to matter.
_GAMES_TO_STORE = {"hearts": 3, "lucky_numbers": 4, "nine_up": 8, "katulhu": 10}
_STAGES, _MOVES_BEFORE_THE_CUT = 6, 2


def _games(effort: Effort) -> list[GameModule]:
    """Those that the baseline has too."""
    modules = Catalog().games
    with checked_out(effort.baseline) as baseline:
        return [modules[name] for name in effort.among(baseline.games)]


@contextmanager
def _builds(effort: Effort) -> Iterator[dict[str, Build]]:
    """The baseline, this checkout, and this checkout on the other Python if one was named."""
    with checked_out(effort.baseline) as baseline:
        builds = {effort.baseline: baseline, NOW: THIS_BUILD}
        if effort.python:
            with running([effort.python, "--version"], stdout=subprocess.PIPE) as python:
                builds[f"Now, {python.communicate()[0].strip()}"] = Build(python=effort.python)
        yield builds


def cost(effort: Effort) -> str:
    """CPU ms per move with HTML viewers, beside the baseline"""
    rows, verdicts, gains, python_gains = [], [], [], []
    with _builds(effort) as builds, ExitStack() as stack:
        servers = {name: stack.enter_context(turnery(build=each)) for name, each in builds.items()}
        for game in _games(effort):
            moves = effort.sized(_MOVES_IN_A_STRETCH.get(game.name, 26))
            with ExitStack() as drivers:
                stretches = {}
                for name, server in servers.items():
                    crowd = drivers.enter_context(crowd_at(server))
                    crowd.create(_TABLES, html=True, mix=[game])
                    crowd.connect()
                    crowd.play(moves=moves)
                    stretches[name] = partial(crowd.play, moves=moves)
                played = in_turn(effort.runs, stretches)
            before, now, *other = ([run.cpu_ms for run in runs] for runs in played.values())
            costs = (figure(each, 2) for each in (before, now, *other))
            rows.append([game.info.name, players_for(game), *costs])
            verdicts.append(
                target(f"Times cheaper, {game.info.name}", ratio(before, now), at_least=1)
            )
            if game.name != _LIGHT_GAME:
                gains.append(ratio(before, now))
                python_gains += [ratio(now, each) for each in other]
    heavier = f"geometric mean of {len(gains)} heavier games"
    if gains:
        verdicts.append(target(f"Times cheaper, {heavier}", geometric_mean(gains), at_least=1.7))
    if python_gains:
        verdicts.append(f"- The other Python's gain, {heavier}: {geometric_mean(python_gains):.2f}")
    return "\n".join([table(["Game", "Players", *builds], rows), "", *verdicts])


def storage(effort: Effort) -> str:
    """KiB that a finished game leaves in SQLite, beside the baseline"""
    games = _games(effort)

    def measure(build: Build) -> Iterator[tuple[float, float]]:
        """For each game, its moves and the bytes that each of them left."""
        with scratch() as data, turnery(data=data, build=build) as server:
            for game in games:
                with crowd_at(server) as crowd:
                    count = effort.sized(_GAMES_TO_STORE.get(game.name, 24))
                    crowd.create(count, mix=[game], spectators=0)
                    crowd.connect()
                    played, stored = whole_games(crowd, data)
                yield played.moves / played.games, stored / played.moves

    with checked_out(effort.baseline) as baseline:
        measured = [list(measure(build)) for build in (baseline, THIS_BUILD)]
    rows, verdicts = [], []
    for game, before, now in zip(games, *measured, strict=True):
        moves = mean([before[0], now[0]])  # random games differ in length, so both get the same
        sizes = (figure([moves * each[1] / 1024]) for each in (before, now))
        rows.append([game.info.name, figure([moves]), *sizes])
        most = 0.25 if game.name == "hearts" else 0.5
        verdicts.append(target(f"Share, {game.info.name}", now[1] / before[1], at_most=most))
    return "\n".join([table(["Game", "Moves", effort.baseline, NOW], rows), "", *verdicts])


def reversi(effort: Effort) -> str:
    """Reversi beside the baseline and boardgame.io: flat out, and at 300 moves a second"""
    with _builds(effort) as builds, ExitStack() as stack:
        crowds = {}
        for name, build in builds.items():
            for viewers in ("JSON", "HTML"):
                server = stack.enter_context(turnery(build=build))
                crowd = warm_crowd(server, effort, html=viewers == "HTML")
                crowds[f"{name}, {viewers}"] = stack.enter_context(crowd)
        server = stack.enter_context(boardgame("flatfile"))
        crowds[FLATFILE] = stack.enter_context(warm_crowd(server, effort, html=False))
        flat_out = in_turn(
            effort.runs,
            {name: partial(each.play, seconds=effort.seconds / 2) for name, each in crowds.items()},
        )
        pace = {"seconds": effort.seconds, "rate": PACED_RATE * effort.scale}
        paced = in_turn(
            effort.runs,
            {name: partial(each.play, **pace) for name, each in crowds.items() if "HTML" in name},
        )
    costs = {name: [run.cpu_ms for run in runs] for name, runs in flat_out.items()}
    gains = {name: ratio(costs[FLATFILE], each) for name, each in costs.items()}
    rows = [
        [
            name,
            figure(costs[name], 2),
            f"{gains[name]:.2f}",
            figure((run.median_ms for run in paced[name]), 1) if name in paced else "",
            figure((run.p99_ms for run in paced[name]), 1) if name in paced else "",
        ]
        for name in crowds
    ]
    heading = ["", "CPU ms per move", "Times FlatFile's moves", "Median ms", "99th percentile ms"]
    delay = ratio((run.p99_ms for run in paced[f"{NOW}, HTML"]), [1])
    verdicts = [
        target("Times FlatFile's moves, JSON", gains[f"{NOW}, JSON"], at_least=2.5),
        target("Times FlatFile's moves, HTML", gains[f"{NOW}, HTML"], at_least=1.5),
        target("To the last HTML viewer, 99th percentile in ms", delay, at_most=50),
    ]
    return "\n".join([table(heading, rows), "", *verdicts])


def mixed(effort: Effort) -> str:
    """A worker's memory over 3,000 tables of mixed games, with HTML viewers"""
    games = _games(effort)
    each = max(2, -(-effort.sized(3000) // (_STAGES * len(games))))
    cut = {} if effort.whole_games else {"cut": _MOVES_BEFORE_THE_CUT}
    ended, whole, moves = [0], 0, 0
    with turnery() as server, crowd_at(server) as crowd:
        crowd.create(len(games), html=True, mix=games)
        crowd.connect()
        sizes = [resident_mib(server.pid)]
        for _ in range(_STAGES):
            stage = [crowd.play(games=1), crowd.play(games=each - 1, **cut)]
            ended.append(ended[-1] + sum(played.games for played in stage))
            whole += stage[0].games
            moves += sum(played.moves for played in stage)
            sizes.append(resident_mib(server.pid))
    heading = ["Ended tables", *(f"{count:,}" for count in ended)]
    rise = 100 * (sizes[-1] / sizes[_STAGES // 2] - 1)
    how = f"{whole} games were played out, the rest abandoned after {_MOVES_BEFORE_THE_CUT} moves"
    lines = [
        table(heading, [["MiB", *(f"{size:.1f}" for size in sizes)]]),
        "",
        f"- {how if cut else 'All games were played out'}: {moves:,} moves",
        target("MiB at the end", sizes[-1], at_most=200),
        target("Rise over the second half, in %", rise, at_most=5),
    ]
    return "\n".join(lines)
