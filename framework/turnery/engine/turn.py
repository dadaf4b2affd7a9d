"""Where a game stands in its state machine."""

from dataclasses import dataclass, field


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
    version: int = 0
    """The version that the running step will get."""
    extra_time: dict[int, int | None] = field(default_factory=dict)
    """What the running step grants, by seat; None is the game's usual amount."""
