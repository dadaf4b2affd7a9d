"""The difference between two texts, small enough to send after every move.

A patch is 0 for no change, a string for a new text, or a list of steps along the old text:

    12          keeps that many characters
    -12         drops them
    "text"      replaces as many characters as it has
    ["text"]    is inserted
    [30, 12]    inserts a piece of the old text, given by its start and length

The steps cover the old text exactly, so a patch for another text is noticed.
static/js/table/splice.js applies them.
"""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, compress, count, zip_longest
from operator import ne

_Step = int | str | tuple[str] | tuple[int, int]
Patch = int | str | tuple[_Step, ...]
_Edit = tuple[int, int, str]  # the start and end of what is replaced, and its replacement

_TOKEN = re.compile(r"\w+|\W")
_SHORTEST_PATCHED = 24
_SHORTEST_KEPT = 7  # keeping fewer characters costs more than sending them again
_SHORTEST_COPY = 20
_LONGEST_SEARCHED = 400
_LONGEST_REMEMBERED = 1000


def make_patch(old: str, new: str) -> Patch:
    if old == new:
        return 0
    if len(new) < _SHORTEST_PATCHED:
        return new
    return (_short_steps if len(old) + len(new) < _LONGEST_REMEMBERED else _long_steps)(old, new)


def _steps(old: str, new: str) -> tuple[_Step, ...]:
    steps: list[_Step] = []
    at = 0
    for start, end, text in _line_edits(old, new):
        if start > at:
            steps.append(start - at)
        if len(text) == end - start:
            steps.append(text)
        else:
            steps += [start - end] if end > start else []
            steps += _insertion(old, text)
        at = end
    return (*steps, len(old) - at) if at < len(old) else tuple(steps)


# The viewers of a table are drawn one after another, and often see the same board.
_long_steps = lru_cache(maxsize=16)(_steps)
_short_steps = lru_cache(maxsize=2048)(_steps)


def _insertion(old: str, text: str) -> Iterator[_Step]:
    """The text, with what the old one has already given by reference."""
    sent = at = 0
    while at <= min(len(text) - _SHORTEST_COPY, sent + _LONGEST_SEARCHED):
        found = old.find(text[at : at + _SHORTEST_COPY])
        if found < 0:
            at += _SHORTEST_COPY // 2
            continue
        source = old[found : found + len(text) - at]
        length = next(compress(count(), map(ne, source, text[at:])), len(source))
        if at > sent:
            yield (text[sent:at],)
        yield found, length
        sent = at = at + length
    if sent < len(text):
        yield (text[sent:],)


def _line_edits(old: str, new: str) -> Iterator[_Edit]:
    before, after = old.split("\n"), new.split("\n")
    lengths = [0, *accumulate(map(len, before))]
    for start, end, new_start, new_end in _changes(before, after, before, after):
        if end - start == new_end - new_start:
            pairs = list(zip(before[start:end], after[new_start:new_end], strict=True))
        else:
            # Each line takes its line break along; the last line of a text has none.
            tail = [""] if end < len(before) else []
            if not tail and start:
                start, new_start = start - 1, new_start - 1
            pairs = [
                ("\n".join(before[start:end] + tail), "\n".join(after[new_start:new_end] + tail))
            ]
        for line, (was, now) in enumerate(pairs, start):
            at = lengths[line] + line
            is_short = len(was) + len(now) < _LONGEST_REMEMBERED
            for first, last, text in (_remembered_edits if is_short else _word_edits)(was, now):
                yield at + first, at + last, text


def _word_edits(old: str, new: str) -> list[_Edit]:
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    before = _TOKEN.findall(old, head, len(old) - tail)
    after = _TOKEN.findall(new, head, len(new) - tail)
    offsets = list(accumulate(map(len, before), initial=head))
    edits: list[_Edit] = []
    for first, last, new_first, new_last in _changes(before, after, _runs(before), _runs(after)):
        start, text = offsets[first], "".join(after[new_first:new_last])
        if edits and start - edits[-1][1] < _SHORTEST_KEPT:
            earlier_start, earlier_end, earlier_text = edits.pop()
            start, text = earlier_start, earlier_text + old[earlier_end:start] + text
        edits.append((start, offsets[last], text))
    return edits


_remembered_edits = lru_cache(maxsize=8192)(_word_edits)


def _shared_start(old: str, new: str) -> int:
    """How many characters the two have in common before they differ."""
    return bisect_left(range(1, len(old) + 1), True, key=lambda n: not new.startswith(old[:n]))


def _runs(tokens: list[str]) -> list[tuple[str, ...]]:
    """Each token with the next few, since one token alone matches by chance too often."""
    padded = [*tokens, "", "", ""]
    return list(zip(tokens, padded[1:], padded[2:], padded[3:], strict=False))


def _changes(
    old: list[str], new: list[str], old_anchors: Sequence[Hashable], new_anchors: Sequence[Hashable]
) -> Iterator[tuple[int, int, int, int]]:
    """The stretches that differ. After each, it carries on from the nearest equal anchors."""
    here = there = 0
    while True:
        rest = min(len(old) - here, len(new) - there)
        equal = next(compress(count(), map(ne, old[here:], new[there:])), rest)
        here, there = here + equal, there + equal
        if here == len(old) and there == len(new):
            return
        if equal + 1 < rest and old_anchors[here + 1] == new_anchors[there + 1]:
            dropped = added = 1
        else:
            dropped, added = _nearest_match(old_anchors[here:], new_anchors[there:])
        yield here, here + dropped, there, there + added
        here, there = here + dropped, there + added


def _nearest_match(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int]:
    """How much of each comes before the first anchor that they share."""
    in_old: dict[Hashable, int] = {}
    in_new: dict[Hashable, int] = {}
    for index, (was, now) in enumerate(zip_longest(old, new)):
        in_old.setdefault(was, index)
        in_new.setdefault(now, index)
        if was in in_new:
            return index, in_new[was]
        if now in in_old:
            return in_old[now], index
    return len(old), len(new)
