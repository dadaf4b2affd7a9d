"""The helpers that lay out cells by their coordinates: the map and the hex grid."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

from markupsafe import Markup, escape

from turnery.engine.text import _
from turnery.views.render.drawn import joined, parts_of, stripped
from turnery.views.render.helpers import Body, HelperSet
from turnery.views.render.parts.layout import Layout, cell_names, layout_for
from turnery.views.render.regions import draw_each

Cells = Mapping[Any, Any] | Iterable[Any]

# static/js/table/map/cells.js finds each cell by these comments, without parsing the others.
_CELLS, _END_OF_CELLS = "<!--cells-->", "<!--/cells-->"
_BUTTONS = {
    "in": (_("Zoom in"), "M4 10h12M10 4v12"),
    "out": (_("Zoom out"), "M4 10h12"),
    "fit": (_("Show the whole map"), "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4"),
}


class MapHelpers(HelperSet):
    def by_name(self) -> dict[str, Any]:
        return {"tile_map": self.tile_map, "hex_grid": self.hex_grid}

    def tile_map(
        self,
        cells: Cells,
        shape: str = "square",
        *,
        layers: Sequence[Cells] = (),
        border: bool = False,
        spots: Iterable[Any] = (),
        last: Any = None,
        highlight: Iterable[Any] = (),
        label: str | None = None,
        caller: Body,
        **more: Any,
    ) -> Markup:
        layout, values = layout_for(shape), _by_name(cells)
        spots = cell_names(spots) or (("0,0",) if border and not values else ())
        names, box = layout.arranged(tuple(values), spots, bool(border))
        classes = {"is-last": cell_names(last), "is-highlighted": cell_names(highlight)}
        drawn = _draw(caller, layout, names, values, layers, classes)
        keys = self._text(_("Arrow keys move the map, + and - zoom, and 0 shows all of it"))
        buttons = "".join(
            f'<button type="button" data-zoom="{name}" aria-label="{self._text(text)}"'
            f' title="{self._text(text)}"><svg viewBox="0 0 20 20" aria-hidden="true">'
            f'<path d="{path}"/></svg></button>'
            for name, (text, path) in _BUTTONS.items()
        )
        start = [
            f'<div {self._start("t-map", more)} data-shape="{shape}" data-box="',
            " ".join(f"{each:.3f}" for each in box),
            '" data-last="',
            str(escape(" ".join(classes["is-last"]))),
            f'"><div class="t-map-window" tabindex="0" role="group" aria-description="{keys}"'
            f' aria-label="{self._text(label or _("Map"))}">'
            f'<div class="t-map-cells" data-owned>{_CELLS}',
        ]
        end = f'{_END_OF_CELLS}</div></div><div class="t-map-buttons">{buttons}</div></div>'
        return joined([joined(start), joined(drawn), end])

    def hex_grid(
        self,
        cells: Cells,
        *,
        flat: bool = False,
        layers: Sequence[Cells] = (),
        highlight: Iterable[Any] = (),
        label: str | None = None,
        caller: Body,
        **more: Any,
    ) -> Markup:
        layout, values = layout_for("flat-hex" if flat else "hex"), _by_name(cells)
        names, (left, top, width, height) = layout.arranged(tuple(values), (), False)
        classes = {"is-highlighted": cell_names(highlight)}
        start = (
            f'<div {self._start("t-hex-grid", more, label)} data-shape="{layout.name}" style="'
            f'--box-x:{left};--box-y:{top};--box-width:{width};--box-height:{height}">'
        )
        return joined([start, *_draw(caller, layout, names, values, layers, classes), "</div>"])


def _by_name(cells: Cells, value: Any = None) -> Mapping[str, Any]:
    if not isinstance(cells, Mapping):
        return dict.fromkeys(cell_names(cells), value)
    if {str}.issuperset(map(type, cells)):
        return cells
    return dict(zip(cell_names(list(cells)), cells.values(), strict=True))


def _draw(
    body: Body,
    layout: Layout,
    names: list[str],
    values: Mapping[str, Any],
    layers: Sequence[Cells],
    classes: dict[str, tuple[str, ...]],
) -> list[str]:
    if isinstance(layers, Mapping):
        raise TypeError("layers is a list, as in layers=[view.workers]")
    columns = [map(each.get, names) for each in (values, *map(_by_name, layers, repeat(True)))]
    drawn = draw_each(body, _cell, [*zip(repeat(layout.name), names, *columns)])
    for name, cells in classes.items():
        for cell in dict.fromkeys(cells):
            if cell in names:
                index = names.index(cell)
                start, *rest = parts_of(drawn[index])
                drawn[index] = joined([start.replace("t-cell", f"t-cell {name}", 1), *rest])
    return drawn


def _cell(body: Body, shape: str, name: str, value: Any, *more: Any) -> str:
    x, y = layout_for(shape).centre(name)
    classes = "t-cell is-empty" if value is None else "t-cell"
    start = f'<!--cell {name}--><div class="{classes}" data-cell="{name}"'
    place = f' style="--cell-x:{x};--cell-y:{y}">'
    inside = stripped(body(name, value, *more))
    if "<!--cell" in inside:
        raise ValueError("a map or a hex grid cannot be inside a cell of another")
    return joined([start, place, inside, "</div>"])
