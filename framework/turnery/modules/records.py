"""A whole table as one JSON file: for bug reports, the studio and regression tests."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from turnery.engine.match import Match, Rules, Setup, Step

FORMAT = 1


class RecordError(Exception):
    """A file is not a record that this release can read."""


@dataclass
class Record:
    """It has no names, but it has every secret of the game."""

    game: str
    setup: Setup
    steps: list[Step]
    result: list[dict[str, Any]] | None = None

    def match_at(self, rules: Rules, version: int) -> Match:
        """The stored position at `version`, counted from 1. No rule is run again."""
        return Match.load(rules, self.setup, self.steps[version - 1].state, version)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self.game,
            "setup": self.setup.to_json(),
            "steps": [step.to_json() for step in self.steps],
            "result": self.result,
        }

    @classmethod
    def from_json(cls, data: Any) -> "Record":
        try:
            if data["format"] != FORMAT:
                raise RecordError(f"the record has format {data['format']!r}: upgrade turnery")
            steps = [Step.from_json(step) for step in data["steps"]]
            record = cls(data["game"], Setup.from_json(data["setup"]), steps, data["result"])
        except KeyError as error:
            raise RecordError(f"not a table record: {error} is missing") from None
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise RecordError(f"not a table record: {error}") from None
        if not steps or [step.version for step in steps] != [*range(1, len(steps) + 1)]:
            raise RecordError("the record's steps must be numbered from 1, without gaps")
        return record

    @classmethod
    def read(cls, path: Path) -> "Record":
        try:
            return cls.from_json(json.loads(path.read_bytes()))
        except (OSError, ValueError, RecursionError, RecordError) as error:
            raise RecordError(f"{path}: {error}") from None
