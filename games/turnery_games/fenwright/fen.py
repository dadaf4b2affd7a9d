"""The map: where a tile may go, and what its parts add up to. The rules and the bot share it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from turnery import Hex

from .tiles import ANY, CAUSEWAY, MERE, REEDS, Laid, edges_of, fitting_turns, parts_of

Fen = dict[Hex, Laid]

PER_HERON, PER_STEP, PER_PUMPED, FEE = 3, 3, 2, 3


@dataclass
class Feature:
    """Parts of one kind that join up."""

    kind: str
    parts: dict[Hex, list[int]]
    """By cell, the numbers of the tile's parts. A feature may come back to a tile."""
    herons: int
    gaps: set[Hex]
    """The empty cells that it runs into. It is complete when there are none."""

    @property
    def size(self) -> int:
        return len(self.parts)

    def covers(self, cell: Hex, part: int) -> bool:
        return part in self.parts.get(cell, ())

    def ends(self) -> tuple[Hex, Hex]:
        """Its two tiles that are farthest apart."""
        return max(combinations(self.parts, 2), key=lambda pair: pair[0].distance(pair[1]))

    def points(self) -> int:
        """What a reed bed or a causeway scores when it is complete. A mere is fished instead."""
        if self.kind == REEDS:
            return self.size + PER_HERON * self.herons
        assert self.kind == CAUSEWAY
        return PER_STEP * Hex.distance(*self.ends()) if self.size > 1 else 0


def needs_at(fen: Fen, cell: Hex) -> str:
    """The edges that a tile must have to lie in this cell."""
    around = enumerate(map(fen.get, cell.neighbours()))
    return "".join(
        edges_of(laid.tile, laid.turns)[edge - 3] if laid else ANY for edge, laid in around
    )


def snugness(fen: Fen, cell: Hex) -> int:
    """What a tile in this cell scores at once: 1 for each neighbour after the first."""
    return sum(other in fen for other in cell.neighbours()) - 1


def border(fen: Fen) -> dict[Hex, str]:
    """The empty cells that touch the map, and the edges that each needs."""
    needs: dict[Hex, list[str]] = {}
    for cell, laid in fen.items():
        edges = edges_of(laid.tile, laid.turns)
        for edge, other in enumerate(cell.neighbours()):
            if other not in fen:
                needs.setdefault(other, [ANY] * 6)[edge - 3] = edges[edge]
    return {cell: "".join(edges) for cell, edges in needs.items()}


def placements(fen: Fen, tiles: list[str]) -> Iterator[tuple[str, Hex, tuple[int, ...]]]:
    """Each tile and cell that go together, with the turns that make them fit."""
    cells = border(fen).items()
    for tile in dict.fromkeys(tiles):
        for cell, needs in cells:
            if turns := fitting_turns(tile, needs):
                yield tile, cell, turns


def feature_at(fen: Fen, cell: Hex, part: int) -> Feature:
    feature = Feature(parts_of(fen[cell].tile)[part].kind, {cell: [part]}, 0, set())
    reached = [(cell, part)]
    for here, number in reached:
        own = parts_of(fen[here].tile, fen[here].turns)[number]
        feature.herons += own.heron
        for edge in own.edges:
            there = here.neighbour(edge)
            if (laid := fen.get(there)) is None:
                feature.gaps.add(there)
                continue
            for index, other in enumerate(parts_of(laid.tile, laid.turns)):
                if (edge + 3) % 6 in other.edges and not feature.covers(there, index):
                    feature.parts.setdefault(there, []).append(index)
                    reached.append((there, index))
    return feature


def features_on(fen: Fen, cells: list[Hex]) -> list[Feature]:
    """The meres, reed beds and causeways that lie on any of these cells, each once."""
    found: list[Feature] = []
    for cell in filter(fen.__contains__, cells):
        for number, part in enumerate(parts_of(fen[cell].tile)):
            is_known = any(feature.covers(cell, number) for feature in found)
            if part.kind in (MERE, REEDS, CAUSEWAY) and not is_known:
                found.append(feature_at(fen, cell, number))
    return found


def pumped(fen: Fen, cell: Hex) -> list[Feature]:
    """The complete features that a windpump in this cell scores for."""
    return [each for each in features_on(fen, [cell, *cell.neighbours()]) if not each.gaps]
