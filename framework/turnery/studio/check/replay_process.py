"""A program that replays the records on its input, and writes where each first departs."""

import json
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

from turnery.modules import GameModule
from turnery.modules.records import Record
from turnery.studio.check.replaying import first_departure


def main(name: str, folder: str, package: str) -> None:
    with redirect_stdout(sys.stderr):  # a game may print
        # A game that was loaded from its folder has a made-up package, which only its process has.
        module = GameModule(name, Path(folder), package if find_spec(package) else None)
        records = map(Record.from_json, json.load(sys.stdin))
        found = [first_departure(module, record.setup, record.steps) for record in records]
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
