"""What one accepted change to a table leaves behind."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Step:
    """A change, its notifications and the state after it. It holds secrets."""

    version: int
    kind: str
    """start, act, stand_in, leave, undo, restart, standing, end or debug."""
    seat: int | None
    action: str | None
    args: dict[str, Any]
    notifications: list[dict[str, Any]]
    frames: list[dict[str, Any]]
    """Pauses within the change: `{"state", "seconds", "after"}`, after that many notifications."""
    state: dict[str, Any]
    extra_time: dict[int, int | None] = field(default_factory=dict)
    revealed: list[Any] = field(default_factory=list, compare=False)
    """The turns of events that the rules marked with `reveal`. It is not stored."""

    def to_json(self) -> dict[str, Any]:
        return {
            "version": self.version,
            "kind": self.kind,
            "seat": self.seat,
            "action": self.action,
            "args": self.args,
            "notifications": self.notifications,
            "frames": self.frames,
            "state": self.state,
            "extra_time": {str(seat): time for seat, time in self.extra_time.items()},
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Step":
        extra_time = {int(seat): time for seat, time in data["extra_time"].items()}
        return cls(**{**data, "extra_time": extra_time})


def is_own_move(kind: str, mover: int | None, viewer: int | None) -> bool:
    """Whether the viewer made a step of this kind themselves, at the board."""
    return mover == viewer and viewer is not None and kind in ("act", "undo", "restart")
