"""Where the cells of a map or a hex grid lie, measured in widths of a cell."""

from collections.abc import Iterable
from functools import lru_cache
from math import sqrt
from typing import Any

from turnery.engine.cells import Cell, Hex, Square, read_cell

_ROW = sqrt(3) / 2
_REMEMBERED = 8192


class Layout:
    """Cells are named as in a view. What is known of each is kept, since a map seldom changes."""

    def __init__(
        self,
        name: str,
        kind: type[Cell],
        right: tuple[float, float],
        down: tuple[float, float],
        height: float,
    ) -> None:
        self.name, self.height = name, height
        self._kind, self._right, self._down = kind, right, down
        self.centre = lru_cache(_REMEMBERED)(self._centre)
        self._order = lru_cache(_REMEMBERED)(self._order_of)
        self._around = lru_cache(_REMEMBERED)(self._around_of)
        self.arranged = lru_cache(64)(self._arranged)

    def _centre(self, cell: str) -> tuple[float, float]:
        (x, y), right, down = read_cell(cell), self._right, self._down
        return round(x * right[0] + y * down[0], 3), round(x * right[1] + y * down[1], 3)

    def _order_of(self, cell: str) -> int:
        """Row by row, or column by column where rows zigzag."""
        x, y = read_cell(cell)
        return (x << 32) + y if self._right[1] else (y << 32) + x

    def _around_of(self, cell: str) -> tuple[str, ...]:
        return tuple(map(str, self._kind.parse(cell).neighbours()))

    def _arranged(
        self, full: tuple[str, ...], empty: tuple[str, ...], border: bool
    ) -> tuple[list[str], tuple[float, ...]]:
        """All cells in reading order, and the left, top, width and height of their box."""
        around = map(self._around, full) if border else ()
        names = sorted(set(full).union(empty, *around), key=self._order)
        xs, ys = zip(*map(self.centre, names or ["0,0"]), strict=True)
        left, top = min(xs), min(ys)
        box = left - 0.5, top - self.height / 2, max(xs) - left + 1, max(ys) - top + self.height
        return names, tuple(round(each, 3) for each in box)


_LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout("square", Square, (1, 0), (0, 1), 1),
        Layout("hex", Hex, (1, 0), (0.5, _ROW), 1 / _ROW),
        Layout("flat-hex", Hex, (0.75, _ROW / 2), (0, _ROW), _ROW),
    )
}


def layout_for(shape: str) -> Layout:
    if shape not in _LAYOUTS:
        raise ValueError(f"a map's shape is one of {', '.join(_LAYOUTS)}, not {shape!r}")
    return _LAYOUTS[shape]


def cell_names(cells: Iterable[Any] | str | None) -> tuple[str, ...]:
    """For one cell or several. Those in the material's own objects are still pairs."""
    if cells is None:
        return ()
    names = (cells,) if isinstance(cells, str | Cell) else tuple(cells)
    if {str}.issuperset(map(type, names)):
        return names  # type: ignore[return-value]
    return tuple(str(each) for each in names)
