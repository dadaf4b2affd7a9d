"""What the check reports."""

from __future__ import annotations

import linecache
import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from turnery.studio.check.play import Play

_LOCATED = re.compile(r"(.+):(\d+)")
_JUDGEMENTS = frozenset({"unreached", "mismatch", "marks", "text", "style", "chance"})


@dataclass(frozen=True)
class Finding:
    """One fault. `where` is `FILE` or `FILE:LINE`."""

    kind: str
    where: str
    why: str
    fix: str
    play: Play | None = field(default=None, repr=False, compare=False)
    """The game that showed it, if it took one."""
    version: int = 0

    def at(self, play: Play, version: int) -> Finding:
        return replace(self, play=play, version=version)

    @property
    def identity(self) -> tuple[str, ...]:
        """Findings that share it are one fault, met several times."""
        located = self.play or _LOCATED.fullmatch(self.where)
        return (self.kind, self.where) if located else (self.kind, self.where, self.why)

    @property
    def is_waived(self) -> bool:
        """Whether the author has answered it with `check: allow KIND` on its line."""
        located = _LOCATED.fullmatch(self.where)
        if not located or self.kind not in _JUDGEMENTS:
            return False
        linecache.checkcache(located[1])
        return f"check: allow {self.kind}" in linecache.getline(located[1], int(located[2]))
