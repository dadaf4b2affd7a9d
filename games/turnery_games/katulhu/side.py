"""One side of the table: a player's, or the computer's."""

from dataclasses import dataclass, field


@dataclass
class Side:
    """All that everyone knows about a side."""

    cats: list[int] = field(default_factory=list)
    score: int = 0
    lineup: str = ""  # the last one revealed
    standing: str = ""  # that line-up after its clash
    owed: str = ""  # rested toys that must play next
    calls: list[int] = field(default_factory=list)  # cats in the row, just attracted or picked
