"""Chance, as a keyed hash of a secret seed and a counter."""

from bisect import bisect_right
from collections.abc import MutableSequence, Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import Any, TypeVar

from turnery.engine.piece import Piece
from turnery.engine.rules_error import RulesError

T = TypeVar("T")


class Random:
    """A game's only source of chance. The same seed gives the same numbers in any process."""

    def __init__(self, seed: str) -> None:
        self._key = blake2b(seed.encode(), digest_size=32).digest()
        self.counter = 0

    def _hash(self, purpose: bytes, number: int) -> bytes:
        return blake2b(number.to_bytes(8), key=self._key, person=purpose, digest_size=16).digest()

    def _below(self, bound: int) -> int:
        if bound <= 0:
            raise RulesError("there is nothing to choose from")
        self.counter += 1
        return int.from_bytes(self._hash(b"chance", self.counter)) % bound

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return self._below(1 << 53) / (1 << 53)

    def randint(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + self._below(high - low + 1)

    def choice(self, items: Sequence[T], weights: Sequence[float] | None = None) -> T:
        """One item, with chances in proportion to `weights`; even chances if they are all 0."""
        if weights is None or not any(weights):
            return items[self._below(len(items))]
        if len(weights) != len(items):
            raise RulesError(f"{len(items)} items need as many weights, not {len(weights)}")
        totals = list(accumulate(weights))
        return items[bisect_right(totals, self.random() * totals[-1], hi=len(items) - 1)]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """`count` different items, in random order."""
        rest = list(items)
        return [rest.pop(self._below(len(rest))) for _ in range(count)]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Shuffle in place. Pieces end face down, known to nobody and with new ids."""
        for last in range(len(items) - 1, 0, -1):
            other = self._below(last + 1)
            items[last], items[other] = items[other], items[last]
        for item in items:
            if isinstance(item, Piece):
                item.forget()


def opaque_id(random: Random, number: int) -> str:
    """A name that tells nothing of `number`, and that uses up no chance."""
    return random._hash(b"piece", number)[:5].hex()
