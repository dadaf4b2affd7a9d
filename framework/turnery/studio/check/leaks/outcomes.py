"""A move as it went or as it might have gone, and what one viewer got of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from turnery.engine.marks import Allowed
from turnery.engine.match import Match, Step
from turnery.engine.notify import visible
from turnery.engine.position import Saved
from turnery.engine.states import PlayerState
from turnery.engine.visibility import resolve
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
        in_pauses = [frame["state"].get("pause", {}) for frame in step.frames]
        self.marked = [*marked_values([sent, in_pauses], viewer), *step.revealed]
        self.events: dict[str, Any] = {
            "log": visible(sent, viewer),
            "pauses": [frame["seconds"] for frame in step.frames],
            "values": resolve(in_pauses, viewer),
        }
        self.course: dict[str, Any] = {
            "end": match.finished,
            "state": match.state_name(viewer),
            "asked": list(match.active),
            "prompt": match.prompt(viewer),
            "time": dict(sorted(step.extra_time.items())),
            "undo": match.can_undo(viewer),
            "restart": match.can_restart(viewer),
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
        """The state's marked arguments and fields. Whom it asks is part of the course."""
        position, shown = self.outcome.match.position, self.views[-1]["args"]
        args = position.state_args(self.viewer)
        fields = [name for name, value in args.items() if isinstance(value, Allowed)]
        if isinstance(position.flow.table_state(), PlayerState):
            fields = [name for name in fields if name != "player"]
        return [*marked_values(args, self.viewer), *(shown[name] for name in fields)]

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
