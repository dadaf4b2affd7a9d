"""Coordinates on boards of squares and of hexagons."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

_Node = TypeVar("_Node", bound=Hashable)


class _Pair(NamedTuple):
    x: int
    y: int


class Cell(_Pair):
    """What `Square` and `Hex` share. Outside the rules, a cell is text such as "2,-1"."""

    __slots__ = ()
    _STEPS: ClassVar[tuple[tuple[int, int], ...]]

    @classmethod
    def parse(cls, text: str) -> Self:
        """The cell that a view spells as `text`."""
        return cls(*read_cell(text))

    def __str__(self) -> str:
        return f"{self[0]},{self[1]}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self[0]!r}, {self[1]!r})"

    def __add__(self, other: tuple[int, int]) -> Self:  # type: ignore[override]
        return type(self)(self[0] + other[0], self[1] + other[1])

    def __sub__(self, other: tuple[int, int]) -> Self:
        return type(self)(self[0] - other[0], self[1] - other[1])

    def neighbour(self, direction: int) -> Self:
        """Direction 0 is to the right, and the others follow clockwise, round and round."""
        return self + self._STEPS[direction % len(self._STEPS)]

    def neighbours(self) -> list[Self]:
        """The cells that share an edge with this one, by direction."""
        (x, y), kind, new = self, type(self), tuple.__new__
        return [new(kind, (x + across, y + down)) for across, down in self._STEPS]

    def distance(self, other: Self) -> int:
        """The number of steps from neighbour to neighbour."""
        raise NotImplementedError

    def within(self, distance: int) -> list[Self]:
        """The cells at most that far away, this one too, in reading order."""
        span = range(-distance, distance + 1)
        near = (self + (x, y) for y in span for x in span)  # noqa: RUF005 - a sum, not a join
        return [cell for cell in near if self.distance(cell) <= distance]

    def turned(self, turns: int = 1, around: tuple[int, int] = (0, 0)) -> Self:
        """Turned clockwise by one direction for each of `turns`."""
        cell = self - around
        for _turn in range(turns % len(self._STEPS)):
            cell = cell._turned_once()
        return cell + around

    def _turned_once(self) -> Self:
        raise NotImplementedError


class Square(Cell):
    """A square: `x` grows to the right and `y` downwards."""

    __slots__ = ()
    _STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))

    def neighbours(self, diagonal: bool = False) -> list[Self]:
        """The four by direction, and with `diagonal` the four at the corners after them."""
        corners = ((1, 1), (-1, 1), (-1, -1), (1, -1)) if diagonal else ()
        return super().neighbours() + [self + step for step in corners]

    def distance(self, other: Self) -> int:
        return abs(self.x - other.x) + abs(self.y - other.y)

    def line_to(self, other: Self) -> list[Self]:
        """The straightest line, with both ends. It may step diagonally."""
        x, y = other - self
        steps = max(abs(x), abs(y))
        offsets = [(_nearest(x * n, steps), _nearest(y * n, steps)) for n in range(1, steps + 1)]
        return [self, *(self + offset for offset in offsets)]

    def flipped(self) -> Self:
        """Mirrored left to right, through the cell 0,0."""
        return type(self)(-self.x, self.y)

    def _turned_once(self) -> Self:
        return type(self)(-self.y, self.x)


class Hex(Cell):
    """A hexagon, in axial coordinates: `x` grows to the right and `y` down to the right."""

    __slots__ = ()
    _STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))

    def distance(self, other: Self) -> int:
        x, y = other - self
        return max(abs(x), abs(y), abs(x + y))

    def line_to(self, other: Self) -> list[Self]:
        """The straightest line from neighbour to neighbour, with both ends."""
        (x, y), steps = other - self, self.distance(other)
        line = [self]
        for n in range(1, steps + 1):
            misses = {}
            for cell in line[-1].neighbours():
                if cell.distance(other) == steps - n:
                    across, down = (
                        (cell.x - self.x) * steps - x * n,
                        (cell.y - self.y) * steps - y * n,
                    )
                    misses[cell] = across * across + across * down + down * down
            line.append(min(misses, key=misses.__getitem__))
        return line

    def flipped(self) -> Self:
        """Mirrored left to right, through the cell 0,0."""
        return type(self)(-self.x - self.y, self.y)

    def _turned_once(self) -> Self:
        return type(self)(-self.y, self.x + self.y)


def _nearest(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


@lru_cache(maxsize=8192)
def read_cell(text: str) -> tuple[int, int]:
    """Only one spelling counts, so that equal cells are equal texts."""
    try:
        x, y = map(int, text.split(","))
        if f"{x},{y}" == text:
            return x, y
    except (ValueError, AttributeError):
        pass
    raise ValueError(f'a cell is written like "2,-1", not {text!r}')


def _touching(cell: Any) -> Any:
    return cell.neighbours()


def connected(
    cells: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]] = _touching
) -> list[list[_Node]]:
    """Splits `cells` into connected areas, each listed outwards from its first cell.

    With your own `neighbours`, they may be anything, such as the parts of tiles.
    """
    given = list(cells)
    left, areas = set(given), []
    for start in given:
        if start in left:
            left.remove(start)
            area = [start]
            for cell in area:
                for other in neighbours(cell):
                    if other in left:
                        left.remove(other)
                        area.append(other)
            areas.append(area)
    return areas
