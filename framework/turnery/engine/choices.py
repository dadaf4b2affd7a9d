"""Choices that are declared rather than listed."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol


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
        for size in range(self.fewest, self.most + 1):
            yield from map(list, arrange(self.items, size))

    def any(self, chance: Chance) -> list[Any]:
        rest = list(self.items)
        size = chance.randint(self.fewest, self.most)
        return [rest.pop(chance.randint(0, len(rest) - 1)) for _ in range(size)]

    def describe(self, encode: Callable[[Any], Any]) -> dict[str, Any]:
        items = encode(self.items)
        return {"$pick": items, "min": self.fewest, "max": self.most, "ordered": self.ordered}

    def __repr__(self) -> str:
        return f"Pick({self.items!r}, {self.fewest}, {self.most})"
