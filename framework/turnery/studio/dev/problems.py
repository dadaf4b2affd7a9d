"""Errors as the page shows them: the cause, and the line of the game's file."""

import re
import textwrap
import traceback
from dataclasses import dataclass
from pathlib import Path

from turnery.engine.errors import GameFault
from turnery.modules import ModuleError
from turnery.modules.module import blame
from turnery.modules.time_limit import Overdue
from turnery.studio.check.source import Source
from turnery.views.render.environment import ViewError

_LOCATED = re.compile(
    r"(?P<file>.+?\.\w+)(?:: ?(?:line )?(?P<line>\d+))?: (?P<cause>.*)", re.DOTALL
)
_LINES_AROUND = 2


@dataclass(frozen=True)
class Problem:
    title: str
    cause: str
    place: str = ""
    """`FILE:LINE` or `FILE`, within the game's folder."""
    excerpt: tuple[tuple[int, str], ...] = ()
    line: int | None = None
    trace: str = ""

    def repeats(self, other: "Problem") -> bool:
        return self.cause == other.cause or (self.line is not None and self.place == other.place)

    def __str__(self) -> str:
        return f"{self.place or self.title}: {self.cause}"


def from_error(
    title: str, error: BaseException, folder: Path, source: Source | None = None
) -> Problem:
    """`source` helps to place the engine's own errors, which come through no line of the game."""
    is_wrapper = isinstance(error, GameFault | ModuleError | ViewError)
    original = (is_wrapper and error.__cause__) or error
    trace = "".join(traceback.format_exception(original))
    where = blame(error, folder)
    if isinstance(original, Overdue):
        cause = "This was still running after several seconds. Is there an endless loop?"
    elif isinstance(error, ModuleError | ViewError) and not re.search(r"\.py:\d+$", where or ""):
        return from_text(title, str(error), folder, trace)
    else:
        detail = original.msg if isinstance(original, SyntaxError) else original
        cause = f"{type(original).__name__}: {detail}"
        if source and not where:
            where = source.place_named(str(original), state=str(error).partition(":")[0])
    if not where:
        return Problem(title, cause, trace=trace)
    return from_text(title, f"{where}: {cause}", folder, trace)


def from_text(title: str, text: str, folder: Path, trace: str = "") -> Problem:
    """For a message that reads `FILE:LINE: CAUSE` or `FILE: CAUSE`."""
    found = _LOCATED.fullmatch(text.removeprefix(f"{folder}/"))
    if not found:
        return Problem(title, text, trace=trace)
    file, cause = found["file"], found["cause"]
    try:
        content = (folder / file).read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        content = ""
    line = int(found["line"]) if found["line"] else None
    if line is None and ".json" in file:
        line = _line_of_keys(content, cause.partition(": ")[0])
    if line is None:
        return Problem(title, cause, file, trace=trace)
    first = max(1, line - _LINES_AROUND)
    around = "\n".join(content.split("\n")[first - 1 : line + _LINES_AROUND])
    excerpt = tuple(enumerate(textwrap.dedent(around).split("\n"), first)) if around else ()
    return Problem(title, cause, f"{file}:{line}", excerpt, line, trace)


def _line_of_keys(content: str, path: str) -> int | None:
    """How far a path of keys, such as `table.turns.type`, leads in a JSON text."""
    position = -1
    for key in re.split(r"[.\[\]]+", path):
        position = max(position, content.find(f'"{key}"', position + 1))
    return None if position < 0 else content.count("\n", 0, position) + 1
