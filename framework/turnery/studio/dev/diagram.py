"""Lays a state machine out in one column: arrows on to the right of it, arrows back to the left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from turnery.engine.states import (
    ActivePlayerState,
    GameEnd,
    GameState,
    MultipleActiveState,
    PlayerState,
    PrivateState,
    ReactionState,
)
from turnery.studio.dev.machine import DONE, START, Edge

BOX_WIDTH, BOX_HEIGHT = 170, 40
_GAP, _LANE, _CORNER, _MARGIN = 24, 12, 6, 8
_KINDS = {
    GameEnd: "end",
    GameState: "automatic",
    PrivateState: "private",
    ReactionState: "reaction",
    PlayerState: "a named player",
    MultipleActiveState: "several players",
    ActivePlayerState: "one player",
}


@dataclass(frozen=True)
class Box:
    name: str
    kind: str
    top: int


@dataclass
class Arrow:
    """All the edges from one state to another."""

    edges: list[Edge]
    start: int
    end: int
    """Rows, from 0 for the start."""
    path: str = ""
    label_at: tuple[float, float] | None = None

    @property
    def is_straight(self) -> bool:
        return self.end == self.start + 1

    @property
    def goes_back(self) -> bool:
        return self.end < self.start

    @property
    def observed(self) -> bool:
        return all(edge.observed for edge in self.edges)

    @property
    def actions(self) -> str:
        return ", ".join(edge.cause for edge in self.edges if not edge.is_automatic)

    def __str__(self) -> str:
        first, causes = self.edges[0], ", ".join(edge.cause for edge in self.edges)
        return f"{first.source or 'Start'} → {first.target}: {causes}"


@dataclass(frozen=True)
class Diagram:
    boxes: list[Box]
    arrows: list[Arrow]
    view_box: tuple[int, int, int, int]
    box_size = (BOX_WIDTH, BOX_HEIGHT)


def lay_out(states: Mapping[str, type], edges: Sequence[Edge]) -> Diagram:
    kinds = {name: _kind(state) for name, state in {GameEnd.__name__: GameEnd, **states}.items()}
    if any(DONE in (edge.source, edge.target) for edge in edges):
        kinds[DONE] = "next on the stack"
    rows = {name: row for row, name in enumerate(_in_order(states, kinds, edges))}
    arrows: dict[tuple[int, int], Arrow] = {}
    for edge in edges:
        if edge.source in rows and edge.target in rows:
            ends = rows[edge.source], rows[edge.target]
            arrows.setdefault(ends, Arrow([], *ends)).edges.append(edge)
    for arrow in arrows.values():
        if arrow.is_straight:
            y = _top(arrow.start) + BOX_HEIGHT
            arrow.path = f"M{BOX_WIDTH / 2} {y}v{_GAP - 1}"
            arrow.label_at = (BOX_WIDTH / 2 + 9, y + _GAP / 2 + 3)
    bent = [arrow for arrow in arrows.values() if not arrow.is_straight]
    left = _route([arrow for arrow in bent if arrow.goes_back], 0, -1)
    right = _route([arrow for arrow in bent if not arrow.goes_back], BOX_WIDTH, 1)
    side = max(left, right) + _MARGIN
    boxes = [Box(name, kinds[name], _top(row)) for name, row in rows.items() if name != START]
    top = BOX_HEIGHT - 2 * _MARGIN
    height = _top(len(rows)) - _GAP + _MARGIN - top
    return Diagram(boxes, list(arrows.values()), (-side, top, BOX_WIDTH + 2 * side, height))


def _kind(state: type) -> str:
    return next((kind for base, kind in _KINDS.items() if issubclass(state, base)), "")


def _top(row: int) -> int:
    return row * (BOX_HEIGHT + _GAP)


def _in_order(
    states: Mapping[str, type], kinds: Mapping[str, str], edges: Sequence[Edge]
) -> list[str]:
    """As a game goes through them, then those that nothing leads to, and the ends last."""
    visited, finished = {START}, []

    def visit(name: str) -> None:
        for edge in edges:
            if edge.source == name and edge.target in kinds and edge.target not in visited:
                visited.add(edge.target)
                visit(edge.target)
        finished.append(name)

    visit(START)
    order = finished[::-1]
    order += [name for name in states if name not in visited and not states[name].__subclasses__()]
    order += sorted({e.target for e in edges if e.source in order} & kinds.keys() - set(order))
    return sorted(order, key=lambda name: kinds.get(name) == "end")


def _route(arrows: Sequence[Arrow], x: int, outwards: int) -> int:
    """Give each arrow on one side a lane, the shortest innermost. Returns the width they take."""
    ports = _ports(arrows)
    taken: list[tuple[float, float, int]] = []
    for arrow in sorted(arrows, key=lambda arrow: abs(arrow.end - arrow.start)):
        start, end = ports[arrow.start, arrow.end, "out"], ports[arrow.start, arrow.end, "in"]
        high, low = sorted((start, end))
        crossed = (lane for top, bottom, lane in taken if top <= low and high <= bottom)
        lane = max(crossed, default=_LANE // 2) + _LANE
        taken.append((high, low, lane))
        across = outwards * _CORNER
        down = min(_CORNER, (low - high) / 2) * (1 if end > start else -1)
        arrow.path = (
            f"M{x} {start:g}h{outwards * lane - across}q{across} 0 {across} {down:g}"
            f"V{end - down:g}q0 {down:g} {-across} {down:g}H{x + outwards}"
        )
    return max((lane for _, _, lane in taken), default=0)


def _ports(arrows: Sequence[Arrow]) -> dict[tuple[int, int, str], float]:
    """The height at which each arrow leaves and enters, so that those of one box do not cross."""
    by_row: dict[int, list[tuple[int, tuple[int, int, str]]]] = {}
    for arrow in arrows:
        start, end = arrow.start, arrow.end
        by_row.setdefault(start, []).append((end - start, (start, end, "out")))
        by_row.setdefault(end, []).append((start - end, (start, end, "in")))
    ports = {}
    for row, meeting in by_row.items():
        meeting.sort(key=lambda each: ((each[0] > 0) - (each[0] < 0), -each[0]))
        for place, (_, port) in enumerate(meeting):
            ports[port] = round(_top(row) + BOX_HEIGHT * (place + 1) / (len(meeting) + 1), 1)
    return ports
