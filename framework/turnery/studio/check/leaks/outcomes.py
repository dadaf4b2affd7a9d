"""A move as it went or as it might have gone, and what one viewer got of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from turnery.engine.match import Match, Step
from turnery.engine.notify import visible
from turnery.engine.position import Saved
from turnery.studio.check.leaks.changes import Change, fingerprint
from turnery.studio.check.leaks.observing import marked_values
from turnery.studio.check.play import Attempt

_OF_THE_COURSE = ("state", "args", "active", "progression")


@dataclass
class Outcome:
    attempt: Attempt
    changes: list[Change]
    before: Saved
    match: Match
    step: Step
    again: Callable[[], tuple[Match, Step]]
    """Runs the move once more, for a tracer."""


class Seen:
    """One outcome, as it reached one viewer."""

    def __init__(self, outcome: Outcome, viewer: int | None) -> None:
        self.outcome, self.viewer = outcome, viewer
        match, step = outcome.match, outcome.step
        sent = [each for each in step.notifications if each.get("to", viewer) == viewer]
        paused = [
            Match.load(match.rules, match.setup, f["state"], step.version) for f in step.frames
        ]
        self.views = [moment.view(viewer) for moment in (*paused, match)]
        self.marked = [*marked_values(sent, viewer), *step.revealed]
        self.events: dict[str, Any] = {
            "log": visible(sent, viewer),
            "pauses": [frame["seconds"] for frame in step.frames],
        }
        self.course: dict[str, Any] = {
            "end": match.finished,
            "state": match.state_name(viewer),
            "asked": list(match.active),
            "prompt": match.prompt(viewer),
            "time": dict(sorted(step.extra_time.items())),
            "undo": match.can_undo(viewer),
        }

    @cached_property
    def tables(self) -> list[dict[str, Any]]:
        """The fields and properties in each pause and at the end. A repeat tells nothing new."""
        distinct = {fingerprint(table): table for table in map(table_of, self.views)}
        return list(distinct.values())

    @property
    def last_table(self) -> dict[str, Any]:
        return table_of(self.views[-1]) | {"victory": self.outcome.step.state.get("victory")}

    @cached_property
    def marked_args(self) -> list[Any]:
        return list(marked_values(self.outcome.match.position.state_args(self.viewer), self.viewer))

    @property
    def entitled(self) -> list[Any]:
        """If this differs, the viewer is meant to learn something, and the log may say so."""
        return [self.tables, self.last_table, self.views[-1], self.marked]

    @property
    def everything(self) -> list[Any]:
        return [self.entitled, self.course, self.events]


def table_of(view: dict[str, Any]) -> dict[str, Any]:
    """A view without what says where the game stands in its course."""
    return {key: value for key, value in view.items() if key not in _OF_THE_COURSE}
