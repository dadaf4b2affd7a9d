"""The files of a project that someone else wrote: any encoding, and links that lead anywhere."""

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_FOREIGN = {"node_modules", "vendor", "__pycache__"}
_DEEPEST = 8
_MOST_FOLDERS = 5000
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Place:
    """A file, from the project's folder, and a line in it."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


def is_own_file(path: Path, folder: Path) -> bool:
    """Whether it is a regular file inside `folder`, wherever its links lead."""
    try:
        return path.is_file() and path.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError):
        return False


def files_under(folder: Path) -> Iterator[Path]:
    """In a steady order, without hidden files, links and other people's packages."""
    for count, (here, folders, names) in enumerate(os.walk(folder)):
        if count > _MOST_FOLDERS:
            return
        is_deep = len(Path(here).relative_to(folder).parts) >= _DEEPEST
        wanted = (name for name in folders if name[0] != "." and name not in _FOREIGN)
        folders[:] = [] if is_deep else sorted(wanted)
        for name in sorted(names):
            path = Path(here, name)
            if name[0] != "." and not path.is_symlink() and path.is_file():
                yield path


def decode(data: bytes) -> tuple[str, bool]:
    """The text, and whether any of it had to be taken for Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text, guesses = data.decode("utf-16", "replace"), 0
    else:
        text, guesses = _NOT_UTF8.subn(
            lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252", "replace"),
            data.decode("utf-8-sig", "surrogateescape"),
        )
    return re.sub(r"\r\n?", "\n", text), bool(guesses)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
