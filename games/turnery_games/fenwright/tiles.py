"""The tiles. A tile's name says what is on it, so "m0-r3h" needs no table.

Each part is a letter, the edges that it reaches, and "h" if it has a heron. Edge 0 is on the
right and the others follow clockwise. Edges that no part reaches are grass.
"""

from dataclasses import dataclass
from functools import cache

MERE, REEDS, CAUSEWAY, PUMP = "mere", "reeds", "causeway", "pump"
GRASS, ANY = ".", "?"
_KINDS = {"m": MERE, "r": REEDS, "c": CAUSEWAY, "p": PUMP}

START = "m0-r2-c4"
_DESIGNS = """
    m0-r3h   m0-r2    m0-r4h   m0-m2    r0-r2h   m03      r03h     m02-r4   r02h-m4
    m01-r3h  r01-m3   m01-c35  r01h-c35 m024     r024h    m012-c4  r012h-c4 c03
    c03-m1   c03-r1h  c03-m1-r4 m14-c03 r14-c03  c02-m4   c02-r4   c0-m3    c0-r3h
    c0-m24   c0-r24   c0-c2-c4 c0-c3-r1 c0-m2    p-m0     p-r0     p-r0-r3  p-m0-r3
"""
BOX = _DESIGNS.split() * 2


@dataclass(frozen=True)
class Part:
    kind: str
    edges: tuple[int, ...]
    heron: bool


@dataclass(frozen=True)
class Laid:
    """A tile on the map, turned clockwise by so many edges."""

    tile: str
    turns: int


@cache
def parts_of(tile: str, turns: int = 0) -> tuple[Part, ...]:
    return tuple(
        Part(
            _KINDS[part[0]],
            tuple((int(edge) + turns) % 6 for edge in part[1:].rstrip("h")),
            part.endswith("h"),
        )
        for part in tile.split("-")
    )


@cache
def edges_of(tile: str, turns: int) -> str:
    """A letter for each edge, as in "m.r.c."."""
    letters = {edge: part.kind[0] for part in parts_of(tile, turns) for edge in part.edges}
    return "".join(letters.get(edge, GRASS) for edge in range(6))


@cache
def fitting_turns(tile: str, needs: str) -> tuple[int, ...]:
    """The ways to turn a tile so that it has these edges. Of those that look alike, the first."""
    ways: dict[frozenset[tuple[str, frozenset[int], bool]], int] = {}
    for turns in range(6):
        if all(need in (ANY, has) for need, has in zip(needs, edges_of(tile, turns), strict=True)):
            parts = parts_of(tile, turns)
            ways.setdefault(frozenset((p.kind, frozenset(p.edges), p.heron) for p in parts), turns)
    return tuple(ways.values())
