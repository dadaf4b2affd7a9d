"""turnery beside boardgame.io. Each function gives a section of the report."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

from benchmarks.load import Effort, Played, crowd_at, steady_play
from benchmarks.processes import HERE, resident_mib, running
from benchmarks.report import figure, in_turn, ratio, table, target
from benchmarks.sampler import OTHER, PARTS
from benchmarks.servers import Server, boardgame, scratch, turnery
from turnery.modules import load_module
from turnery.testing import Table

PACED_RATE = 300


class Contender(NamedTuple):
    name: str
    start: Callable[[], AbstractContextManager[Server]]
    html: bool = False


CONTENDERS = {
    "json": Contender("turnery, SQLite, JSON viewers", turnery),
    "html": Contender("turnery, SQLite, HTML updates", turnery, html=True),
    "postgres": Contender("turnery, PostgreSQL, JSON viewers", partial(turnery, postgres=True)),
    "bgio-memory": Contender("boardgame.io, in memory", partial(boardgame, "memory")),
    "bgio-flatfile": Contender("boardgame.io, FlatFile", partial(boardgame, "flatfile")),
    "bgio-postgres": Contender("boardgame.io, bgio-postgres", partial(boardgame, "postgres")),
    "bgio-deflate": Contender(
        "boardgame.io, in memory, compression turned on",
        partial(boardgame, "memory", compress=True),
    ),
}


def _play(effort: Effort, keys: list[str], rate: float = 0) -> Mapping[str, list[Played]]:
    def measure(contender: Contender) -> Played:
        with contender.start() as server:
            return steady_play(server, effort, html=contender.html, rate=rate)

    chosen = effort.among(keys)
    return in_turn(effort.runs, {key: partial(measure, CONTENDERS[key]) for key in chosen})


def moves(effort: Effort) -> str:
    """CPU time and bytes per move, flat out"""
    played = _play(effort, list(CONTENDERS))
    heading = ["", "Moves per CPU second", "CPU ms per move", "of which the database"]
    rows = [
        [
            CONTENDERS[key].name,
            figure(1000 / run.cpu_ms for run in runs),
            figure((run.cpu_ms for run in runs), 2),
            figure((run.services_ms for run in runs), 2) if "postgres" in key else "",
            figure(run.wire_bytes for run in runs),
            figure(run.text_bytes for run in runs),
        ]
        for key, runs in played.items()
    ]
    lines = [table([*heading, "Bytes on the wire", "Uncompressed"], rows), ""]
    cost = {key: [run.cpu_ms for run in runs] for key, runs in played.items()}
    for ours, theirs, times in [
        ("json", "bgio-flatfile", 3),
        ("html", "bgio-flatfile", 2),
        ("postgres", "bgio-postgres", 3),
    ]:
        if ours in cost and theirs in cost:
            what = f"Moves per CPU second, {ours} to {theirs}"
            lines.append(target(what, ratio(cost[theirs], cost[ours]), at_least=times))
    if "html" in played and "bgio-flatfile" in played:
        sizes = ([run.wire_bytes for run in played[key]] for key in ("html", "bgio-flatfile"))
        lines.append(target("Bytes, html to bgio-flatfile", ratio(*sizes), at_most=0.5))
    return "\n".join(lines)


def parts(effort: Effort) -> str:
    """Where turnery's CPU time goes, flat out on SQLite"""

    def measure(html: bool) -> dict[str, float]:
        with scratch() as folder:
            with turnery(samples=folder / "samples") as server:
                begin = partial(os.kill, server.pid, signal.SIGUSR1)
                steady_play(server, effort, html=html, when_warm=begin)
                os.kill(server.pid, signal.SIGUSR2)
            counts = json.loads((folder / "samples").read_text())
        return {part: 100 * count / sum(counts.values()) for part, count in counts.items()}

    chosen = effort.among(["json", "html"])
    shares = in_turn(effort.runs, {key: partial(measure, CONTENDERS[key].html) for key in chosen})
    rows = [
        [part, *(figure(run.get(part, 0) for run in runs) for runs in shares.values())]
        for part in (*PARTS, OTHER)
    ]
    return table(["", *(f"% with {key.upper()}" for key in shares)], rows)


def delay(effort: Effort) -> str:
    """From a move to its last viewer, at 300 moves a second"""
    played = _play(effort, ["json", "html", "bgio-flatfile"], PACED_RATE)
    rows = [
        [
            CONTENDERS[key].name,
            figure((run.median_ms for run in runs), 1),
            figure((run.p99_ms for run in runs), 1),
            figure(run.rate for run in runs),
            figure((run.cpu_ms for run in runs), 2),
        ]
        for key, runs in played.items()
    ]
    heading = ["", "Median ms", "99th percentile ms", "Moves a second", "CPU ms per move"]
    targets = [
        target(f"99th percentile, {key}", ratio((run.p99_ms for run in runs), [1]), at_most=50)
        for key, runs in played.items()
        if key in ("json", "html")
    ]
    return "\n".join([table(heading, rows), "", *targets])


def sockets(effort: Effort) -> str:
    """Memory for 1,000 idle sockets"""
    tables, idle_seconds = effort.sized(250), effort.sized(20)

    def measure(contender: Contender) -> tuple[float, float, float]:
        with contender.start() as server, crowd_at(server) as first, crowd_at(server) as crowd:
            first.create(1, html=contender.html)  # loads whatever is loaded on first use
            first.connect()
            first.play(games=1)
            crowd.create(tables, html=contender.html, spectators=2)
            before = resident_mib(server.pid)
            crowd.connect()
            connected = server.cpu()[0]
            time.sleep(idle_seconds)
            after = resident_mib(server.pid)
            return after - before, after, 100 * (server.cpu()[0] - connected) / idle_seconds

    chosen = effort.among(["html", "bgio-memory"])
    used = in_turn(effort.runs, {key: partial(measure, CONTENDERS[key]) for key in chosen})
    added = {key: [run[0] for run in runs] for key, runs in used.items()}
    rows = [
        [CONTENDERS[key].name, *(figure(values, 1) for values in zip(*runs, strict=True))]
        for key, runs in used.items()
    ]
    lines = [table(["", f"MiB for {4 * tables:,} sockets", "MiB in all", "% of a core"], rows), ""]
    if len(added) == 2:
        lines.append(target("Memory, html to bgio-memory", ratio(*added.values()), at_most=1.5))
    return "\n".join(lines)


def engine(effort: Effort) -> str:
    """Random games of Reversi without a server"""
    seconds, reversi = effort.seconds / 4, load_module("reversi")

    def ours() -> float:
        began, games = time.process_time(), 0
        while time.process_time() - began < seconds:
            Table(reversi, seed=games).play()
            games += 1
        return games / (time.process_time() - began)

    def theirs() -> float:
        command = ["node", HERE / "boardgame" / "local.js", seconds]
        with running(command, stdout=subprocess.PIPE) as process:
            return float(process.communicate()[0])

    both = {"turnery.testing.Table": ours, "boardgame.io's local client": theirs}
    speeds = in_turn(effort.runs, both)
    rows = [[name, figure(runs)] for name, runs in speeds.items()]
    verdict = target("turnery to boardgame.io", ratio(*speeds.values()), at_least=2)
    return "\n".join([table(["", "Games per CPU second"], rows), "", verdict])
