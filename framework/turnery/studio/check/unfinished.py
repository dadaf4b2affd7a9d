"""The places that `turnery import` marked as left to write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from turnery.studio.check.findings import Finding
from turnery.studio.check.source import Source

MARK = "TODO(import):"
KIND = "todo"
# In Python a long one goes on in lines that start with `#` and three spaces.
_COMMENT = re.compile(
    rf"(?:#|/\*|<!--) {re.escape(MARK)} (.*?(?:\n *#   .*?)*)(?: #\}}| \*/| -->|\n(?! *#   )|\Z)"
)


@dataclass(frozen=True)
class Unfinished:
    path: Path
    line: int
    text: str


def unfinished_in(path: Path, text: str) -> Iterator[Unfinished]:
    for found in _COMMENT.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        yield Unfinished(path, line, re.sub(r"\n *#   ", " ", found[1]))


def marked_places(source: Source) -> Iterator[Finding]:
    texts, help_page = dict(source.files), source.folder / "help.md"
    if help_page.is_file():
        texts[help_page] = help_page.read_text(encoding="utf-8-sig", errors="replace")
    for path, text in texts.items():
        for each in unfinished_in(path, text):
            yield Finding(KIND, f"{path}:{each.line}", each.text, "Do so, and delete the comment.")


def rules_are_unfinished(source: Source) -> bool:
    """Random play would then find only what the marks already say."""
    return any(any(unfinished_in(path, text)) for path, text in source.texts(".py").items())
