"""Packs pictures into one SVG sheet and writes the classes that show them."""

import math
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from tinycss2.serializer import serialize_identifier

from turnery.views.assets.pictures import (
    SVG_NAMESPACE,
    Drawing,
    PictureError,
    cut_raster,
    read_raster,
    read_svg,
)

Grid = Sequence[Sequence[str | None]]

# In sheet units. Every picture is scaled to fit a cell; the gutter is still a whole pixel wide
# when the sprite is shown 5 px wide.
_CELL = 100
_GUTTER = 20


class SpriteSheet:
    """Add pictures, then take `svg()` and `css()`."""

    def __init__(self) -> None:
        self._sprites: dict[str, Drawing] = {}
        self._grids = Element("defs")
        self._pictures_read = 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._sprites)

    def add(self, name: str, data: bytes, *, is_svg: bool) -> None:
        """Add one picture. Raises PictureError."""
        self._name(name, self._read_svg(data) if is_svg else read_raster(data))

    def add_grid(self, names: Grid, data: bytes, *, is_svg: bool) -> None:
        """Add the cells of a ready-made sheet, given their names row by row (None to skip one)."""
        columns, rows = len(names[0]), len(names)
        cut = self._cut_svg if is_svg else cut_raster
        flat = [name for row in names for name in row]
        for name, cell in zip(flat, cut(data, columns, rows), strict=True):
            if name is not None:
                self._name(name, cell)

    def svg(self) -> bytes:
        width, height = self._size()
        sheet = Element(
            "svg", xmlns=SVG_NAMESPACE, viewBox=f"0 0 {width} {height}", preserveAspectRatio="none"
        )
        if len(self._grids):
            sheet.append(self._grids)
        for name, place in self._places().items():
            box = dict(zip(("x", "y", "width", "height"), map(_number, place), strict=True))
            SubElement(sheet, "svg", box).append(self._sprites[name].element)
        return ElementTree.tostring(sheet, encoding="unicode").encode()

    def css(self, scope: str, url: str) -> list[str]:
        """The rules. They weigh one class, so that any rule of the game overrides them."""
        sheet_width, sheet_height = self._size()
        rules = [
            f":where({scope}) .sprite{{display:inline-block;background-repeat:no-repeat;"
            "background-origin:border-box;print-color-adjust:exact}"
        ]
        for name, (x, y, width, height) in self._places().items():
            drawing = self._sprites[name]
            across, down = sheet_width / width, sheet_height / height
            # A position of p% lines up the point at p% of the sheet with that of the element.
            left, top = x / (sheet_width - width), y / (sheet_height - height)
            rules.append(
                f":where({scope}) .{serialize_identifier(f'sprite-{name}')}{{"
                f"aspect-ratio:{_number(drawing.width)}/{_number(drawing.height)};"
                f"background-image:url({url});"
                f"background-size:{_percent(across)} {_percent(down)};"
                f"background-position:{_percent(left)} {_percent(top)}}}"
            )
        return rules

    def _name(self, name: str, drawing: Drawing) -> None:
        if name.split() != [name] or not name.isprintable():
            raise PictureError(f"{name!r} cannot be part of a class name; use no spaces")
        if name in self._sprites:
            raise PictureError(f'there is already a sprite named "{name}"')
        self._sprites[name] = drawing

    def _read_svg(self, data: bytes) -> Drawing:
        self._pictures_read += 1
        return read_svg(data, f"p{self._pictures_read}")

    def _cut_svg(self, data: bytes, columns: int, rows: int) -> list[Drawing]:
        whole = self._read_svg(data)
        whole.element.attrib.update(width=_number(whole.width), height=_number(whole.height))
        id_ = f"grid{len(self._grids)}"
        SubElement(self._grids, "g", id=id_).append(whole.element)
        width, height = whole.width / columns, whole.height / rows
        cells = []
        for row in range(rows):
            for column in range(columns):
                view = " ".join(map(_number, (column * width, row * height, width, height)))
                window = Element("svg", viewBox=view, preserveAspectRatio="none")
                SubElement(window, "use", href=f"#{id_}")
                cells.append(Drawing(window, width, height))
        return cells

    def _columns(self) -> int:
        return math.ceil(math.sqrt(len(self._sprites))) or 1

    def _size(self) -> tuple[int, int]:
        rows = math.ceil(len(self._sprites) / self._columns())
        return _GUTTER + self._columns() * (_CELL + _GUTTER), _GUTTER + rows * (_CELL + _GUTTER)

    def _places(self) -> dict[str, tuple[float, float, float, float]]:
        places: dict[str, tuple[float, float, float, float]] = {}
        for position, (name, drawing) in enumerate(self._sprites.items()):
            row, column = divmod(position, self._columns())
            x, y = (_GUTTER + index * (_CELL + _GUTTER) for index in (column, row))
            scale = _CELL / max(drawing.width, drawing.height)
            places[name] = (x, y, drawing.width * scale, drawing.height * scale)
        return places


def _number(value: float) -> str:
    return f"{value:.8g}"


def _percent(share: float) -> str:
    return f"{_number(share * 100)}%"
