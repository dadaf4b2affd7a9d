"""The difference between two drawings, read off the parts that they were joined from.

A patch is 0 for no change, a string for a new text, or a list of steps along the old text:

    12          keeps that many characters
    -12         drops them
    "text"      replaces as many characters as it has
    ["text"]    is inserted

The steps cover the old text exactly, so a patch for another text is noticed.
static/js/table/splice.js applies them.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, count, zip_longest
from operator import ne
from typing import TypeVar

_T = TypeVar("_T")
_Step = int | str | tuple[str]
Patch = int | str | tuple[_Step, ...]
_Edit = tuple[int, int, str]  # the start and end of what is replaced, and its replacement

_BEFORE_TAG = re.compile("(?=<[^/])")
_SHORTEST_PATCHED = 24
_SHORTEST_KEPT = 7  # keeping fewer characters costs more than sending them again
_LONGEST_SHORT = 1000
_MOST_PAIRED = 12


def make_patch(old: str, new: str) -> Patch:
    if old == new:
        return 0
    if len(new) < _SHORTEST_PATCHED:
        return str(new)
    return (_short_steps if len(old) + len(new) < _LONGEST_SHORT else _long_steps)(old, new)


def _steps(old: str, new: str) -> tuple[_Step, ...]:
    steps: list[_Step] = []
    at = 0
    for start, end, text in _merged(_edits(old, new), old):
        if start > at:
            steps.append(start - at)
        if len(text) == end - start:
            steps.append(str(text))
        else:
            steps += [start - end] if end > start else []
            if text:
                steps.append((str(text),))
        at = end
    return (*steps, len(old) - at) if at < len(old) else tuple(steps)


def _edits(old: str, new: str) -> list[_Edit]:
    if not old or len(new) < _SHORTEST_KEPT:
        return [(0, len(old), new)]
    before: Sequence[str] = getattr(old, "parts", ())
    after: Sequence[str] = getattr(new, "parts", ())
    if not (before and after):
        # A filter's output, for one, has lost its parts. Tags stand in for them.
        before, after = _BEFORE_TAG.split(old), _BEFORE_TAG.split(new)
        if len(before) <= 2 and len(after) <= 2:
            return [_trimmed(str(old), str(new))]
    edits: list[_Edit] = []
    at = counted = 0
    for start, end, new_start, new_end in _changes(before, after):
        at += sum(map(len, before[counted:start]))
        if end - start != new_end - new_start:
            counted = start
            length = sum(map(len, before[start:end]))
            edits.append((at, at + length, "".join(after[new_start:new_end])))
            continue
        counted = end
        for index in range(start, end):
            was, now = before[index], after[index - start + new_start]
            if was != now:
                if not was or len(now) < _SHORTEST_KEPT:
                    edits.append((at, at + len(was), now))
                else:
                    inner = _short_edits if len(was) + len(now) < _LONGEST_SHORT else _long_edits
                    for first, last, text in inner(was, now):
                        edits.append((at + first, at + last, text))
            at += len(was)
    return edits


def _remembered(compare: Callable[[str, str], _T], most: int) -> Callable[[str, str], _T]:
    """For long texts, known by identity: hashing one would cost as much as comparing it."""
    known: dict[tuple[int, int], tuple[_T, str, str]] = {}

    def remembering(old: str, new: str) -> _T:
        key = id(old), id(new)
        if (found := known.get(key)) is None:
            found = compare(old, new), old, new  # holding them keeps their ids theirs
            if len(known) >= most:
                known.clear()
            known[key] = found
        return found[0]

    return remembering


class _LatestSteps:
    """Where nothing is hidden, each viewer's board is a new text that equals the one before."""

    def __init__(self) -> None:
        self._latest: tuple[str, str, tuple[_Step, ...]] = "", "", ()

    def __call__(self, old: str, new: str) -> tuple[_Step, ...]:
        latest = self._latest
        if latest[1] != new or latest[0] != old:
            latest = self._latest = old, new, _steps(old, new)
        return latest[2]


# The viewers of a table are drawn one after another, and often see the same change.
_short_steps, _short_edits = lru_cache(maxsize=1024)(_steps), lru_cache(maxsize=2048)(_edits)
_long_steps, _long_edits = _LatestSteps(), _remembered(_edits, most=64)


def _trimmed(old: str, new: str) -> _Edit:
    """One edit, without the start and the end that the two have in common."""
    most = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), most)
    tail = min(next(compress(count(), map(ne, reversed(old), reversed(new))), most), most - head)
    return head, len(old) - tail, new[head : len(new) - tail]


def _changes(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """The stretches of parts that differ. After each, it carries on from the nearest equal ones."""
    if len(old) == len(new):
        differing = [*compress(count(), map(ne, old, new))]
        if len(differing) == 1:
            return [(index := differing[0], index + 1, index, index + 1)]
        if len(differing) <= _MOST_PAIRED:
            return [(index, index + 1, index, index + 1) for index in differing]
    changes: list[tuple[int, int, int, int]] = []
    here = there = 0
    while True:
        rest = min(len(old) - here, len(new) - there)
        equal = next(compress(count(), map(ne, old[here:], new[there:])), rest)
        here, there = here + equal, there + equal
        if here == len(old) and there == len(new):
            return changes
        dropped, added = _nearest_match(old[here:], new[there:])
        changes.append((here, here + dropped, there, there + added))
        here, there = here + dropped, there + added


def _nearest_match(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How much of each comes before the first part that they share. Short ones match by chance."""
    in_old: dict[str, int] = {}
    in_new: dict[str, int] = {}
    for index, (was, now) in enumerate(zip_longest(old, new, fillvalue="")):
        if len(was) >= _SHORTEST_KEPT:
            in_old.setdefault(was, index)
        if len(now) >= _SHORTEST_KEPT:
            in_new.setdefault(now, index)
        if was in in_new:
            return index, in_new[was]
        if now in in_old:
            return in_old[now], index
    return len(old), len(new)


def _merged(edits: list[_Edit], old: str) -> list[_Edit]:
    merged = edits[:1]
    for start, end, text in edits[1:]:
        first, last, earlier = merged[-1]
        if start - last < _SHORTEST_KEPT:
            between = str.__getitem__(old, slice(last, start))
            merged[-1] = first, end, "".join((earlier, between, text))
        else:
            merged.append((start, end, text))
    return merged
