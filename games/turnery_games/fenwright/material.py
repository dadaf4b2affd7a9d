"""How tiles are drawn and named.

A tile is a stack of pictures: grass, then each part, turned. Herons, huts and windpumps stay
upright. Places are in hundredths of a tile's width, from its middle.
"""

from dataclasses import dataclass
from math import cos, pi, sin

from turnery import _

from .fishing import BOOT, EEL, FACES, PERCH, PIKE
from .tiles import BOX, CAUSEWAY, MERE, PUMP, REEDS, START, Part, parts_of

# By the edges of a part's picture: the direction and distance of its worker, and of its heron.
_SHAPES = {
    "": ((1.5, 31), (0, 0)),
    "0": ((-0.1, 34), (0.25, 35)),
    "01": ((0.25, 29), (0.95, 34)),
    "02": ((0.6, 19), (1.9, 31)),
    "03": ((0, 26), (3, 24)),
    "012": ((0.6, 24), (1.7, 31)),
    "024": ((0, 0), (2, 30)),
}
_ON_CAUSEWAY = {"0": (0, 35), "02": (1, 14), "03": (3, 32)}


@dataclass(frozen=True)
class Drawing:
    """One part of a tile that lies a certain way."""

    kind: str
    picture: str
    degrees: int
    edges: tuple[int, ...]
    worker: str
    """Where a worker stands, as a style."""
    figure: str
    figure_at: str


def _place(direction: float, distance: float, turns: int = 0) -> str:
    angle = (direction + turns) * pi / 3
    return f"--x:{round(distance * cos(angle))};--y:{round(distance * sin(angle))}"


def _draw(part: Part, turned: Part, turns: int) -> Drawing:
    first = part.edges[0] if part.edges else 0
    shape, turns = "".join(str(edge - first) for edge in part.edges), turns + first
    worker, figure_at = _SHAPES[shape]
    figure = "heron" if part.heron else PUMP if part.kind == PUMP else ""
    if part.kind == CAUSEWAY:
        worker, figure_at, figure = _ON_CAUSEWAY[shape], (0, 0), "hut" if shape == "0" else ""
    picture = f"{part.kind}-{shape}" if shape else ""
    places = _place(*worker, turns), _place(*figure_at, turns)
    return Drawing(part.kind, picture, turns % 6 * 60, turned.edges, places[0], figure, places[1])


def _drawings(tile: str, turns: int) -> tuple[Drawing, ...]:
    pairs = zip(parts_of(tile), parts_of(tile, turns), strict=True)
    return tuple(_draw(part, turned, turns) for part, turned in pairs)


_TILES = list(dict.fromkeys([START, *BOX]))

CATEGORIES = {
    MERE: _("Meres"),
    REEDS: _("Reed beds"),
    CAUSEWAY: _("Causeways"),
    "fits": _("Snug fits"),
    "fees": _("Fees"),
    "unfinished": _("Unfinished work"),
    PUMP: _("Windpumps"),
}

MATERIAL = {
    "tiles": {tile: [_drawings(tile, turns) for turns in range(6)] for tile in _TILES},
    "grass": {tile: f"grass-{number % 3}" for number, tile in enumerate(_TILES)},
    "faces": list(FACES),
    "names": {
        MERE: _("Mere"),
        REEDS: _("Reed bed"),
        CAUSEWAY: _("Causeway"),
        PUMP: _("Windpump"),
        EEL: _("Eel"),
        PERCH: _("Perch"),
        PIKE: _("Pike"),
        BOOT: _("Old boot"),
    },
    "directions": [
        _("east"),
        _("south-east"),
        _("south-west"),
        _("west"),
        _("north-west"),
        _("north-east"),
    ],
    "categories": CATEGORIES,
}
