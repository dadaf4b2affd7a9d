"""IMPORT.md: what came across, what did not, and what is left to write."""

import re
from dataclasses import dataclass
from pathlib import Path

from turnery.importer.notes import Note, Notes, one_line
from turnery.studio.check.unfinished import MARK, Unfinished

REPORT_FILE = "IMPORT.md"


@dataclass(frozen=True)
class Report:
    source: Path
    project: Path
    counts: dict[str, int]
    """What came across, by the word for one."""
    notes: Notes
    left: list[Unfinished]

    @property
    def summary(self) -> str:
        return ", ".join(counted(count, word) for word, count in self.counts.items())

    def markdown(self) -> str:
        left = [
            f"| {_text(each.path.relative_to(self.project).as_posix())}:{each.line} "
            f"| {_text(each.text)} |"
            for each in self.left
        ]
        sections = [
            "# Imported from BGA Studio",
            f"From {_text(self.source.resolve().name)}: {self.summary}.",
            "Rules and scripts are not translated. The game can be clicked through, but until a "
            "step is written it only takes one of its transitions. Places in PHP files are given "
            "from the BGA game's folder.",
            *_section("Not imported", self.notes.lost, "Everything that was found could be read."),
            *_section("Choices made", self.notes.assumed, "None."),
            "## Left to write",
            f"Each place has a `{MARK}` comment. Delete it when you are done there; "
            "`turnery check` lists those that remain.",
            "\n".join(["| Where | What, and the source to read |", "|---|---|", *left]),
        ]
        return "\n\n".join(sections) + "\n"


def counted(count: int, word: str) -> str:
    return f"{count} {word}{'s' * (count != 1)}"


def _section(title: str, notes: list[Note], otherwise: str) -> tuple[str, str]:
    return f"## {title}", "\n".join(f"- {_text(str(note))}" for note in notes) or otherwise


def _text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<|&]|\b_|_\b", r"\\\g<0>", one_line(text))
