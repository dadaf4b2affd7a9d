"""Choices that are declared rather than listed."""

import itertools
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol

from turnery.engine.errors import RulesError
from turnery.engine.text import _


class Chance(Protocol):
    def randint(self, low: int, high: int, /) -> int: ...


class Choice:
    """Stands for many values of one argument of a move."""

    def __bool__(self) -> bool:
        raise NotImplementedError

    def __contains__(self, value: Any) -> bool:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError

    def any(self, chance: Chance) -> Any:
        """One of the values, at random."""
        raise NotImplementedError

    def describe(self, encode: Callable[[Any], Any]) -> dict[str, Any]:
        """The choice as JSON, for the page. `encode` converts a value of the argument."""
        raise NotImplementedError

    def objection(self, value: Any) -> str | None:
        """Why `value` is not among them, where the choice can say it better than the rules."""
        return None


class OneOf(Choice):
    """Any one of `items`. A `range` is never expanded, however long it is."""

    def __init__(self, items: Iterable[Any]) -> None:
        self.items: Sequence[Any] = items if isinstance(items, range) else list(items)

    def __bool__(self) -> bool:
        return bool(self.items)

    def __contains__(self, value: Any) -> bool:
        return value in self.items

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)

    def any(self, chance: Chance) -> Any:
        return self.items[chance.randint(0, len(self.items) - 1)]

    def describe(self, encode: Callable[[Any], Any]) -> dict[str, Any]:
        if isinstance(self.items, range):
            return {"$range": [self.items.start, self.items.stop, self.items.step]}
        return {"$one_of": [encode(item) for item in self.items]}

    def describe_if_all(self, kinds: frozenset[type]) -> dict[str, Any] | None:
        """A quicker `describe`, for a list of values that are their own JSON."""
        if type(self.items) is list and kinds.issuperset(map(type, self.items)):
            return {"$one_of": self.items.copy()}
        return None

    def __repr__(self) -> str:
        return f"OneOf({self.items!r})"


class Pick(Choice):
    """A list of `count` of the `items`, or of `count` to `up_to` of them, none used twice.

    With `ordered`, each order is a move of its own.
    """

    def __init__(
        self, items: Iterable[Any], count: int, up_to: int | None = None, *, ordered: bool = False
    ) -> None:
        self.items = list(items)
        self.fewest = count
        self.most = min(count if up_to is None else up_to, len(self.items))
        self.ordered = ordered

    def __bool__(self) -> bool:
        return self.fewest <= self.most

    def __contains__(self, value: Any) -> bool:
        if not isinstance(value, list) or not self.fewest <= len(value) <= self.most:
            return False
        return all(value.count(item) <= self.items.count(item) for item in value)

    def __iter__(self) -> Iterator[list[Any]]:
        arrange = itertools.permutations if self.ordered else itertools.combinations
        kinds = [item for n, item in enumerate(self.items) if item not in self.items[:n]]
        stock = [self.items.count(kind) for kind in kinds]
        for size in range(self.fewest, self.most + 1):
            if len(kinds) == len(self.items):
                yield from map(list, arrange(self.items, size))
            else:
                yield from ([kinds[n] for n in each] for each in self._takings(stock, size, 0))

    def _takings(self, stock: list[int], size: int, first: int) -> Iterator[list[int]]:
        """Each way to take `size` from piles of equal items, as the numbers of the piles."""
        if size == 0:
            yield []
        elif size <= sum(stock[first:]):
            for pile in range(first, len(stock)):
                if stock[pile]:
                    left = [count - (n == pile) for n, count in enumerate(stock)]
                    for rest in self._takings(left, size - 1, 0 if self.ordered else pile):
                        yield [pile, *rest]

    def any(self, chance: Chance) -> list[Any]:
        rest = list(self.items)
        size = chance.randint(self.fewest, self.most)
        return [rest.pop(chance.randint(0, len(rest) - 1)) for _ in range(size)]

    def describe(self, encode: Callable[[Any], Any]) -> dict[str, Any]:
        items = encode(self.items)
        return {"$pick": items, "min": self.fewest, "max": self.most, "ordered": self.ordered}

    def __repr__(self) -> str:
        return f"Pick({self.items!r}, {self.fewest}, {self.most})"


class FreeText(Choice):
    """Any one line of text, up to `max_length` characters. Bots and listed moves use `examples`."""

    def __init__(self, max_length: int, examples: Iterable[str] = ("?",)) -> None:
        self.max_length = max_length
        self.examples = [examples] if isinstance(examples, str) else list(examples)
        if not self.examples:
            raise RulesError("FreeText needs at least one example, for bots and stand-ins")
        for example in self.examples:
            if objection := self.objection(example):
                raise RulesError(f"FreeText would refuse its example {example!r}: {objection}")

    def __bool__(self) -> bool:
        return True

    def __contains__(self, value: Any) -> bool:
        return self.objection(value) is None

    def objection(self, value: Any) -> str | None:
        if not isinstance(value, str) or not value.strip():
            return _("Type something first")
        if len(value) > self.max_length:
            return _(
                "That text is too long: it has {length} characters, and the limit is {limit}",
                length=len(value),
                limit=self.max_length,
            )
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in value):
            return _("The text must be a single line, without control characters")
        return None

    def __iter__(self) -> Iterator[str]:
        return iter(self.examples)

    def any(self, chance: Chance) -> str:
        return self.examples[chance.randint(0, len(self.examples) - 1)]

    def describe(self, encode: Callable[[Any], Any]) -> dict[str, Any]:
        encode(self.examples[0])  # fails unless the argument is a str
        return {"$free_text": self.max_length}

    def __repr__(self) -> str:
        return f"FreeText({self.max_length})"
