"""A whole table as one JSON file: for bug reports, the studio and regression tests."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from turnery.engine.match import Match, Rules, Setup, Step

FORMAT = 1
_CRASH_KINDS = (
    "start",
    "act",
    "stand_in",
    "random",
    "leave",
    "undo",
    "restart",
    "standing",
    "end",
    "view",
    "bot",
)


class RecordError(Exception):
    """A file is not a record that this release can read."""


@dataclass(frozen=True)
class Crash:
    """Something that was tried after step `version` and failed, so that it left no step."""

    version: int
    kind: str
    """A step's kind; `random` for a stand-in's random move; `view`; or `bot`."""
    seat: int | None = None
    action: str | None = None
    args: dict[str, Any] = field(default_factory=dict)
    """A move's arguments or, for `start`, the table's set-up."""

    def __str__(self) -> str:
        if self.kind == "start":
            return "the set-up"
        what = f"{self.action} {json.dumps(self.args)}" if self.action else self.kind
        return f"{what} for {f'seat {self.seat}' if self.seat else 'the table'}"


@dataclass
class Record:
    """It has no names, but it has every secret of the game. If the set-up crashed, no steps."""

    game: str
    setup: Setup
    steps: list[Step]
    result: list[dict[str, Any]] | None = None
    crashes: list[Crash] = field(default_factory=list)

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
        } | ({"crashes": list(map(asdict, self.crashes))} if self.crashes else {})

    @classmethod
    def from_json(cls, data: Any) -> "Record":
        try:
            if data["format"] != FORMAT:
                raise RecordError(f"the record has format {data['format']!r}: upgrade turnery")
            steps = [Step.from_json(step) for step in data["steps"]]
            record = cls(data["game"], Setup.from_json(data["setup"]), steps, data["result"])
            record.crashes = [_read_crash(each, len(steps)) for each in data.get("crashes", ())]
        except KeyError as error:
            raise RecordError(f"not a table record: {error} is missing") from None
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise RecordError(f"not a table record: {error}") from None
        numbers = [step.version for step in steps]
        if not (steps or record.crashes) or numbers != [*range(1, len(steps) + 1)]:
            raise RecordError("the record's steps must be numbered from 1, without gaps")
        return record

    @classmethod
    def read(cls, path: Path) -> "Record":
        try:
            return cls.from_json(json.loads(path.read_bytes()))
        except (OSError, ValueError, RecursionError, RecordError) as error:
            raise RecordError(f"{path}: {error}") from None


def _read_crash(data: Any, steps: int) -> Crash:
    crash = Crash(**data)
    if crash.kind == "start":
        Setup.from_json(crash.args)
    is_placed = crash.version in ((0,) if crash.kind == "start" else range(1, steps + 1))
    if crash.kind not in _CRASH_KINDS or not is_placed or not isinstance(crash.seat, int | None):
        raise ValueError(f"no {crash.kind!r} can have crashed after step {crash.version!r}")
    return crash
