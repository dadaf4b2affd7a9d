"""Measures turnery, beside boardgame.io and as it grows, and prints Markdown."""

import argparse
import sys
import time
from dataclasses import replace

from benchmarks import art, bots, comparison, growth, maps, pages, release, restart, search, studio
from benchmarks.load import Effort, install_driver
from benchmarks.processes import BenchmarkError
from benchmarks.report import machine

GROUPS = {
    "compare": [
        *(comparison.moves, comparison.parts, comparison.delay),
        *(comparison.sockets, comparison.engine),
    ],
    "growth": [
        *(growth.tables, growth.spectators, growth.length, pages.history),
        *(growth.memory, growth.games, growth.workers, pages.weight, maps.tiles),
    ],
    "release": [release.cost, release.storage, release.reversi, release.mixed],
    "outages": [restart.restart],
    "authors": [bots.bots, studio.reload, art.art],
    "search": [search.simulation, search.against_random, search.against_own, search.against_mcts],
}
SECTIONS = {section.__name__: section for group in GROUPS.values() for section in group}
BRIEF = Effort(runs=1, seconds=1, scale=0.1)


def _parser() -> argparse.ArgumentParser:
    listing = "\n".join(
        f"{name}:\n" + "".join(f"  {each.__name__:12}{each.__doc__}\n" for each in group)
        for name, group in GROUPS.items()
    )
    parser = argparse.ArgumentParser(
        "benchmarks/run",
        description=__doc__,
        epilog=listing,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "names", nargs="*", metavar="NAME", default=["compare"], help="sections or groups (compare)"
    )
    add("--brief", action="store_true", help="one short run at a tenth of the size")
    add("--runs", type=int, help=f"runs of each measurement ({Effort.runs})")
    add("--seconds", type=float, help=f"length of a timed run ({Effort.seconds})")
    add("--baseline", metavar="COMMIT", default=Effort.baseline, help="for release (%(default)s)")
    add("--python", metavar="PATH", help="for release: a second Python with turnery's libraries")
    add("--whole-games", action="store_true", help="for mixed: cut no game short; takes hours")
    rows = ", ".join(comparison.CONTENDERS)
    add(
        "--only", action="append", metavar="ROW", help=f"a game, or one of: {rows}; may be repeated"
    )
    return parser


def main() -> None:
    parser = _parser()
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {*GROUPS, *SECTIONS}:
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    effort = BRIEF if arguments.brief else Effort()
    for name in ("runs", "seconds"):
        if (value := getattr(arguments, name)) is not None:
            if not 0 < value < 3600:
                parser.error(f"--{name} must be above 0 and below 3600")
            effort = replace(effort, **{name: value})
    chosen = {name: getattr(arguments, name) for name in ("baseline", "python", "whole_games")}
    effort = replace(effort, only=tuple(arguments.only or ()), **chosen)
    if sys.platform != "linux":
        parser.error("the benchmarks read CPU time and memory from Linux's /proc")
    try:
        install_driver()
        print(f"{machine()} Median (lowest–highest) of {effort.runs}.", flush=True)
        for name in arguments.names:
            for section in GROUPS.get(name) or [SECTIONS[name]]:
                began = time.monotonic()
                print(f"\n## {section.__doc__}\n\n{section(effort).strip()}", flush=True)
                print(f"({section.__name__}: {time.monotonic() - began:.0f} s)", file=sys.stderr)
    except BenchmarkError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
