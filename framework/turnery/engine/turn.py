"""Where a game stands in its state machine."""

from dataclasses import dataclass, field
from typing import Any

from turnery.engine.teams import Teams


@dataclass(slots=True)
class Turn:
    state: str = ""
    """Empty before the first state, and in the frame of a pause."""
    prompts: dict[int, int] = field(default_factory=dict)
    """For each active seat, the version at which it was given its decision."""
    private: dict[int, str] = field(default_factory=dict)
    """The private state of each seat that has one."""
    finished: bool = False
    undo: tuple[int, int] | None = None
    """The seat that may undo, and the version that it would return to."""
    began: int = 0
    """The version that "Restart turn" returns to; 0 once something in the turn is final."""
    is_new: bool = False
    """Whether the running step has begun a turn."""
    teams: Teams | None = None
    standing: dict[int, dict[str, str]] = field(default_factory=dict)
    """For each seat, how it has chosen to answer each `ReactionState`."""
    left_when_out: tuple[int, ...] = ()
    """The seats whose players left only after they were eliminated."""
    pause: dict[str, Any] | None = None
    """The exported values of a pause, in its frame."""
    version: int = 0
    """The version that the running step will get."""
    extra_time: dict[int, int | None] = field(default_factory=dict)
    """What the running step grants, by seat; None is the game's usual amount."""
