"""Scores as a game's `score` macro shows them, for the pages that do not draw its board."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d)[,\u00a0\u202f](?=\d{3}(?!\d))")
_LONGEST_TEXT = 24


class ShownScore(NamedTuple):
    """`value` is what adds up. `text` is for a score that is no plain number, such as 3:42."""

    value: float
    text: str | None = None


def read_score(html: str, score: int) -> ShownScore:
    """What the macro made of `score`. Words are dropped, since they are in one language."""
    text = Markup(html).striptags()
    plain = _THOUSANDS.sub("", text.replace("−", "-"))
    numbers = [float(each) if "." in each else int(each) for each in _NUMBER.findall(plain)]
    fitting = numbers if len(numbers) == 1 else [n for n in numbers if abs(n) == abs(score)]
    has_words = any(map(str.isalpha, text))
    is_special = not (has_words or _NUMBER.fullmatch(plain)) and 0 < len(text) <= _LONGEST_TEXT
    return ShownScore(fitting[0] if fitting else score, text if is_special else None)


def team_score(members: Iterable[ShownScore]) -> float:
    return round(sum(member.value for member in members), 6)
