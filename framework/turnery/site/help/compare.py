"""Differences between two texts, and the merging of two edits of one text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from typing import Literal

CONTEXT_LINES = 2
_EFFORT = 400_000  # comparisons for one diff: under a tenth of a second

Lines = list[str]


@dataclass
class _Effort:
    left: int = _EFFORT


class _Matcher(SequenceMatcher[str]):
    """difflib can take cubic time. This one gives a coarser, still true answer instead."""

    def __init__(self, old: list[str], new: list[str], effort: _Effort) -> None:
        super().__init__(None, old, new)
        self._effort = effort
        self._costs = [1 + len(self.b2j.get(item, ())) for item in old]  # type: ignore[attr-defined]

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        self._effort.left -= sum(self._costs[alo:ahi])
        if self._effort.left < 0:
            return Match(alo, blo, 0)
        return super().find_longest_match(alo, ahi, blo, bhi)


@dataclass(frozen=True)
class Passage:
    """Lines of a diff, in pieces. A piece is (text, whether these very words changed)."""

    kind: Literal["same", "removed", "added"]
    pieces: list[tuple[str, bool]]


def differences(old: str, new: str) -> list[list[Passage]]:
    """Each changed place, with the lines around it."""
    before, after, effort = _lines(old), _lines(new), _Effort()
    places = []
    for group in _Matcher(before, after, effort).get_grouped_opcodes(CONTEXT_LINES):
        place = []
        for tag, i1, i2, j1, j2 in group:
            removed, added = "\n".join(before[i1:i2]), "\n".join(after[j1:j2])
            if tag == "replace":
                place += _word_by_word(removed, added, effort)
            elif tag == "delete":
                place.append(Passage("removed", [(removed, False)]))
            else:
                place.append(Passage("same" if tag == "equal" else "added", [(added, False)]))
        places.append(place)
    return places


def _word_by_word(removed: str, added: str, effort: _Effort) -> list[Passage]:
    old, new = re.findall(r"\w+|\W", removed), re.findall(r"\w+|\W", added)
    steps = _Matcher(old, new, effort).get_opcodes()
    gone = [("".join(old[i1:i2]), tag != "equal") for tag, i1, i2, _j1, _j2 in steps if i2 > i1]
    come = [("".join(new[j1:j2]), tag != "equal") for tag, _i1, _i2, j1, j2 in steps if j2 > j1]
    return [Passage("removed", gone), Passage("added", come)]


def merge(
    base: str, ours: str, theirs: str, settle: Callable[[Lines, Lines], Lines]
) -> tuple[str, bool]:
    """Both edits of `base` in one text, and whether they clashed.

    Where both changed the same lines, `settle(ours, theirs)` says what stands there.
    """
    merged: Lines = []
    clashed = False
    for was, our, their in _stretches(_lines(base), _lines(ours), _lines(theirs)):
        if our == was:
            merged += their
        elif their in (was, our):
            merged += our
        else:
            merged += settle(our, their)
            clashed = True
    return "\n".join(merged), clashed


def _stretches(base: Lines, ours: Lines, theirs: Lines) -> Iterator[tuple[Lines, Lines, Lines]]:
    """The three texts, cut at each line that both edits left alone."""
    in_ours, in_theirs = _kept_lines(base, ours), _kept_lines(base, theirs)
    b = o = t = 0
    for line in sorted(in_ours.keys() & in_theirs.keys()):
        yield base[b:line], ours[o : in_ours[line]], theirs[t : in_theirs[line]]
        yield [base[line]], [base[line]], [base[line]]
        b, o, t = line + 1, in_ours[line] + 1, in_theirs[line] + 1
    yield base[b:], ours[o:], theirs[t:]


def _kept_lines(old: Lines, new: Lines) -> dict[int, int]:
    blocks = _Matcher(old, new, _Effort()).get_matching_blocks()
    return {block.a + n: block.b + n for block in blocks for n in range(block.size)}


def _lines(text: str) -> Lines:
    return text.split("\n") if text else []
