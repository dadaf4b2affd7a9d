"""How the computer plays, from public facts alone. Stand-ins and the bot borrow it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from turnery import Random

from .cats import CATS, is_attracted, score
from .side import Side
from .toys import LINEUPS, lineups_with, standing

EASY, NORMAL, SMART = 1, 2, 3
GUESSES = 8

T = TypeVar("T")
Cats = frozenset[int]


class Effect(NamedTuple):
    """All that a line-up does to the row. Most line-ups share theirs, which keeps Smart quick."""

    matched: Cats
    spoiled: Cats  # the other side cannot attract these: a toy that they want would be knocked out


@cache
def _matching(cat: int) -> list[str]:
    return [lineup for lineup in LINEUPS if is_attracted(cat, lineup)]


@cache
def _spoiling(cat: int) -> list[str]:
    wants = CATS[cat].wants
    return [lineup for lineup in LINEUPS if standing(wants, lineup) != wants]


def _cats_by_lineup(row: Sequence[int], lineups_for: Callable[[int], list[str]]) -> dict[str, Cats]:
    found: dict[str, Cats] = dict.fromkeys(LINEUPS, frozenset())
    for cat in row:
        for lineup in lineups_for(cat):
            found[lineup] |= {cat}
    return found


def _gain(side: Side) -> Callable[[Cats], int]:
    """Gives a function: how much the side's score would rise with some more cats."""
    before = score(side.cats)
    return cache(lambda cats: score([*side.cats, *cats]) - before)


class Computer:
    """One side's thoughts about one position."""

    def __init__(self, row: Sequence[int], own: Side, other: Side, random: Random) -> None:
        self.row, self.own, self.other, self.random = row, own, other, random
        self.own_gain, self.other_gain = _gain(own), _gain(other)
        self.matched = _cats_by_lineup(row, _matching)

    def lineup(self, level: int) -> str:
        if level == SMART or (level == NORMAL and self.random.randint(1, 3) == 1):
            return self._outguess()
        legal = lineups_with(self.own.owed)
        return self.random.choice(legal, [self.own_gain(self.matched[x]) ** 3 for x in legal])

    def discard(self) -> int:
        """The cat that the other side would miss most, compared with this one."""
        alone = {cat: frozenset([cat]) for cat in self.row}
        return self._best({cat: self.other_gain(x) - self.own_gain(x) for cat, x in alone.items()})

    def margins(self, lineups: Iterable[str], guesses: Iterable[str]) -> dict[str, int]:
        """For each line-up, this side's gain minus the other's, summed over the guesses."""
        spoiled = _cats_by_lineup(self.row, _spoiling)
        effects = {lineup: Effect(self.matched[lineup], spoiled[lineup]) for lineup in lineups}
        replies = [Effect(self.matched[guess], spoiled[guess]) for guess in guesses]
        sums = {own: sum(self._margin(own, x) for x in replies) for own in set(effects.values())}
        return {lineup: sums[effect] for lineup, effect in effects.items()}

    def _margin(self, own: Effect, other: Effect) -> int:
        mine, theirs = own.matched - other.spoiled, other.matched - own.spoiled
        return self.own_gain(mine - theirs) - self.other_gain(theirs - mine)

    def _outguess(self) -> str:
        theirs = lineups_with(self.other.owed)
        weights = [self.other_gain(self.matched[lineup]) ** 4 for lineup in theirs]
        guesses = [self.random.choice(theirs, weights) for _ in range(GUESSES)]
        return self._best(self.margins(lineups_with(self.own.owed), guesses))

    def _best(self, values: dict[T, int]) -> T:
        top = max(values.values())
        return self.random.choice([item for item, value in values.items() if value == top])
