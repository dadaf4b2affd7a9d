"""What a move costs at the usual size and at ten times it. Each function gives a section."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.load import Crowd, Effort, Played, crowd_at, players_for, steady_play
from benchmarks.processes import resident_mib
from benchmarks.report import figure, in_turn, ratio, table
from benchmarks.servers import scratch, turnery
from turnery.modules import Catalog, GameModule
from turnery.storage.database import SQLITE_FILE


def _steady(effort: Effort, tables: int, spectators: int = 1) -> Played:
    with turnery() as server:
        return steady_play(server, effort, html=True, tables=tables, spectators=spectators)


def tables(effort: Effort) -> str:
    """50 and 500 running tables"""
    played = in_turn(effort.runs, {count: partial(_steady, effort, count) for count in (50, 500)})
    rows = [
        [effort.sized(count), figure((run.cpu_ms for run in runs), 2)]
        for count, runs in played.items()
    ]
    return table(["Running tables", "CPU ms per move"], rows)


def spectators(effort: Effort) -> str:
    """20 and 200 spectators at a table"""
    crowds = {count: partial(_steady, effort, 1, count) for count in map(effort.sized, (20, 200))}
    rows = [
        [
            count,
            figure((run.cpu_ms for run in runs), 2),
            figure(1000 * run.cpu_ms / (count + 2) for run in runs),
        ]
        for count, runs in in_turn(effort.runs, crowds).items()
    ]
    return table(["Spectators", "CPU ms per move", "µs per move and viewer"], rows)


def length(effort: Effort) -> str:
    """Move 100 and move 1,000 of one game"""
    early, late, stretch = map(effort.sized, (100, 1000, 100))

    def measure() -> tuple[Played, Played]:
        with turnery() as server, crowd_at(server) as crowd:
            crowd.create(effort.sized(20), game="marathon", html=True)
            crowd.connect()
            crowd.play(moves=early - stretch // 2)
            first = crowd.play(moves=stretch)
            crowd.play(moves=late - early - stretch)
            return first, crowd.play(moves=stretch)

    stretches = zip(*(measure() for _ in range(effort.runs)), strict=True)
    rows = [
        [f"{move:,}", figure((run.cpu_ms for run in runs), 2), figure(r.wire_bytes for r in runs)]
        for move, runs in zip((early, late), stretches, strict=True)
    ]
    return table(["Around move", "CPU ms per move", "Bytes on the wire"], rows)


def memory(effort: Effort) -> str:
    """Memory as tables finish"""
    finished, sizes = [0], []
    with turnery() as server, crowd_at(server) as crowd:
        crowd.create(effort.sized(50), html=True)
        crowd.connect()
        sizes.append(resident_mib(server.pid))
        for _ in range(6):
            finished.append(finished[-1] + crowd.play(games=effort.sized(10)).games)
            sizes.append(resident_mib(server.pid))
    heading = ["Finished tables", *(f"{count:,}" for count in finished)]
    return table(heading, [["MiB", *(f"{size:.1f}" for size in sizes)]])


def stored_bytes(data: Path) -> int:
    with closing(sqlite3.connect(data / SQLITE_FILE)) as database:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(database.execute(query).fetchone()[0])


def whole_games(crowd: Crowd, data: Path) -> tuple[Played, int]:
    """A game at each table, and the bytes that they left.

    SQLite grows by pages. Games so short that they fit into its spare room are played again.
    """
    while True:
        before = stored_bytes(data)
        played = crowd.play(games=1)
        if grown := stored_bytes(data) - before:
            return played, grown


def games(effort: Effort) -> str:
    """Each game's cost per move, and what a finished game leaves in SQLite"""

    def measure(module: GameModule, players: int) -> tuple[Played, float]:
        with scratch() as data, turnery(data=data) as server, crowd_at(server) as crowd:
            crowd.create(effort.sized(6), game=module.name, players=players, html=True)
            crowd.connect()
            played, stored = whole_games(crowd, data)
            return played, stored / played.games

    modules = Catalog().games
    rows = []
    for name in effort.among(sorted(modules)):
        module = modules[name]
        players = players_for(module)
        runs, stored = zip(*(measure(module, players) for _ in range(effort.runs)), strict=True)
        rows.append(
            [
                module.info.name,
                players,
                figure(run.moves / run.games for run in runs),
                figure((run.cpu_ms for run in runs), 2),
                figure(run.wire_bytes for run in runs),
                figure(size / 1024 for size in stored),
            ]
        )
    heading = ["Game", "Players", "Moves per game", "CPU ms per move", "Bytes on the wire"]
    return table([*heading, "KiB stored per game"], rows)


def workers(effort: Effort) -> str:
    """One worker and two, on PostgreSQL and Redis"""

    def measure(count: int, rate: float) -> Played:
        with turnery(postgres=True, workers=count) as server:
            return steady_play(server, effort, html=True, rate=rate)

    # Flat out, a small machine's processes fight for its cores. At a paced rate they do not.
    setups = {(count, rate): partial(measure, count, rate) for rate in (0, 100) for count in (1, 2)}
    played = in_turn(effort.runs, setups)
    rows = [
        [
            f"{count}, {'paced' if rate else 'flat out'}",
            figure(run.rate for run in runs),
            figure((run.server_ms for run in runs), 2),
            figure((run.services_ms for run in runs), 2),
        ]
        for (count, rate), runs in played.items()
    ]
    gain = ratio(*([run.rate for run in played[count, 0]] for count in (2, 1)))
    heading = ["Workers", "Moves a second", "Workers' CPU ms per move", "PostgreSQL's and Redis's"]
    return f"{table(heading, rows)}\n\n- Moves a second flat out, two workers to one: {gain:.2f}"
