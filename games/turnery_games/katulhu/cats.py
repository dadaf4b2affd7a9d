"""The cats: what each one wants, and what a collection is worth. A cat is its id."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

MUFFIN = 53
COMMON, RARE = ("red", "yellow", "blue"), ("black", "white")


class Cat(NamedTuple):
    color: str
    wants: str  # a toy for each position, or "-" for anything


_WANTS = {
    "red": "YM-- MF-- FL-- LC-- CP-- PY-- --YL --MC --FP --LY --CM --PF",
    "yellow": "Y-F- M-L- F-C- L-P- C-Y- P-M- -Y-P -M-Y -F-M -L-F -C-L -P-C",
    "blue": "Y--C M--P F--Y L--M C--F P--L -YF- -ML- -FC- -LP- -CY- -PM-",
    "black": "PLM- MPY- YC-F CM-Y L-CP F-PC -FLM -YFL",
    "white": "FCM- YML- CY-P MF-L P-YM L-FC -PCF -LPY",
    "purple": "CFYL",
}
CATS = dict(enumerate((Cat(c, wants) for c, row in _WANTS.items() for wants in row.split()), 1))


def is_attracted(cat: int, toys: str) -> bool:
    """Whether every toy that the cat wants stands in its position."""
    return all(want in ("-", toy) for want, toy in zip(CATS[cat].wants, toys, strict=True))


def points(color: str, count: int) -> int:
    """What `count` cats of one colour are worth together."""
    if color in COMMON:
        return count * (count + 3) // 2
    if color in RARE:
        return count * (count + 7) // 2
    return count * 10


def count_colors(cats: Iterable[int]) -> Counter[str]:
    return Counter(CATS[cat].color for cat in cats)


def score(cats: Iterable[int]) -> int:
    return sum(points(color, count) for color, count in count_colors(cats).items())


def tie_break(cats: Iterable[int]) -> int:
    """The three tie-breakers as one number."""
    counts = count_colors(cats)
    rare, common = [counts[color] for color in RARE], [counts[color] for color in COMMON]
    return 10_000 * max(rare) + 100 * max(common) + sum(rare)
