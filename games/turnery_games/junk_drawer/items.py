"""The 21 items, and the ways in which they can lie in a 5 x 5 compartment."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from turnery import _

Cell = tuple[int, int]
"""A row and a column, from the top left."""
Cells = frozenset[Cell]

SIDE = 5
GRID: list[Cell] = list(product(range(SIDE), range(SIDE)))
ORIENTATIONS = list(product((False, True), range(4)))
"""Each `flip` with each number of `turns`."""


def cells_in(picture: str, letter: str = "#") -> Cells:
    """Where `letter` is in a picture such as "##./.##", whose rows go from the top down."""
    rows = enumerate(picture.split("/"))
    return frozenset((r, c) for r, row in rows for c, sign in enumerate(row) if sign == letter)


@dataclass(frozen=True)
class Item:
    name: str
    shape: str

    @cached_property
    def width(self) -> int:
        return len(self.shape.split("/")[0])

    @cached_property
    def height(self) -> int:
        return len(self.shape.split("/"))

    @cache  # noqa: B019 - items last for ever, and this lets drawings of them be reused
    def cell_names(self, flip: bool, turns: int, row: int, column: int) -> str:
        """What it covers, for those who cannot see it: "a1" is the top left, "e1" the top right."""
        cells = positions(self.shape, flip, turns)[row, column]
        return " ".join(f"{'abcde'[c]}{r + 1}" for r, c in sorted(cells))


ITEMS = {
    "A": Item(_("Button"), "#"),
    "B": Item(_("Eraser"), "##"),
    "C": Item(_("Battery"), "###"),
    "D": Item(_("Bracket"), "##/#."),
    "E": Item(_("Pencil"), "####"),
    "F": Item(_("Notepad"), "##/##"),
    "G": Item(_("Corkscrew"), "###/.#."),
    "H": Item(_("Hex key"), "###/#.."),
    "I": Item(_("Ribbon"), ".##/##."),
    "J": Item(_("Ruler"), "#####"),
    "K": Item(_("Toothbrush"), "####/#..."),
    "L": Item(_("Spare key"), "####/.#.."),
    "M": Item(_("Cable"), "###./..##"),
    "N": Item(_("Tape measure"), "###/##."),
    "O": Item(_("Magnet"), "#.#/###"),
    "P": Item(_("Hammer"), "###/.#./.#."),
    "Q": Item(_("Set square"), "#../#../###"),
    "R": Item(_("Bead string"), "#../##./.##"),
    "S": Item(_("Hook"), "##./.#./.##"),
    "T": Item(_("Key ring"), ".##/##./.#."),
    "U": Item(_("Spinner"), ".#./###/.#."),
}


class Placement(NamedTuple):
    """An item in a drawer: mirrored, then turned clockwise, with its top left on a cell."""

    item: str
    compartment: int
    flip: bool
    turns: int
    row: int
    column: int

    @property
    def cells(self) -> Cells:
        return positions(ITEMS[self.item].shape, self.flip, self.turns)[self.row, self.column]

    @property
    def arguments(self) -> dict[str, int]:
        """Those of the action `place`."""
        return dict(zip(self._fields[1:], self[1:], strict=True))


@cache
def positions(picture: str, flip: bool, turns: int) -> dict[Cell, Cells]:
    """The cells that a shape covers, for each top left corner that keeps it in the grid."""
    shape = [(r, -c if flip else c) for r, c in cells_in(picture)]
    for _turn in range(turns):
        shape = [(c, -r) for r, c in shape]
    top, left = min(r for r, _c in shape), min(c for _r, c in shape)
    moved = {
        (row, column): frozenset((r - top + row, c - left + column) for r, c in shape)
        for row, column in GRID
    }
    return {corner: cells for corner, cells in moved.items() if cells.issubset(GRID)}


@cache
def ways_to_lie(item: str) -> dict[Cells, tuple[bool, int, int, int]]:
    """Each set of cells that an item can cover, in placement order, with one way to do it."""
    ways: dict[Cells, tuple[bool, int, int, int]] = {}
    for flip, turns in ORIENTATIONS:
        for (row, column), cells in positions(ITEMS[item].shape, flip, turns).items():
            ways.setdefault(cells, (flip, turns, row, column))
    return {cells: ways[cells] for cells in sorted(ways, key=sorted)}


def fits(item: str, covered: Cells) -> bool:
    return any(map(covered.isdisjoint, ways_to_lie(item)))


def free_corners(
    item: str, flip: bool, turns: int, covered: Cells
) -> list[tuple[list[int], tuple[int, ...]]]:
    """Where the item's top left may go, as a few blocks of rows by columns."""
    columns_by_row: dict[int, list[int]] = {}
    for (row, column), cells in positions(ITEMS[item].shape, flip, turns).items():
        if covered.isdisjoint(cells):
            columns_by_row.setdefault(row, []).append(column)
    blocks: dict[tuple[int, ...], list[int]] = {}
    for row, columns in columns_by_row.items():
        blocks.setdefault(tuple(columns), []).append(row)
    return [(rows, columns) for columns, rows in blocks.items()]


def contents(placed: Iterable[Placement], compartment: int) -> list[Cells]:
    """The cells of each item in one compartment."""
    return [placement.cells for placement in placed if placement.compartment == compartment]


def covered_by(items: Iterable[Cells]) -> Cells:
    return frozenset().union(*items)


def placements_in(picture: str, compartment: int = 1) -> list[Placement]:
    """Reads a compartment that is drawn with the items' letters, such as "BB.../...../A...."."""
    return [
        Placement(item, compartment, *ways_to_lie(item)[cells_in(picture, item)])
        for item in ITEMS
        if item in picture
    ]
