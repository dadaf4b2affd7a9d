"""The 15 goal cards. Each scores one compartment, given as the cells of each item in it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from turnery import _

from .items import (
    GRID,
    SIDE,
    Cell,
    Cells,
    Placement,
    contents,
    covered_by,
    placements_in,
    ways_to_lie,
)

EASY, MEDIUM, HARD = 1, 2, 3
LEVELS = {EASY: _("Easy"), MEDIUM: _("Medium"), HARD: _("Hard")}

RIM = frozenset((r, c) for r, c in GRID if {r, c} & {0, 4})
INNER = frozenset(GRID) - RIM
CORNERS = frozenset((r, c) for r, c in GRID if {r, c} <= {0, 4})
DIAGONALS = frozenset((r, c) for r, c in GRID if r == c or r + c == 4)
EVEN = frozenset((r, c) for r, c in GRID if (r + c) % 2 == 0)


@dataclass(frozen=True)
class PerCell:
    """Points for each covered cell that is `tinted`, and `elsewhere` for each other one."""

    tinted: Cells
    points: int
    elsewhere: int = 0

    def worth(self, cell: Cell) -> int:
        return self.points if cell in self.tinted else self.elsewhere

    def __call__(self, items: list[Cells]) -> int:
        return sum(map(self.worth, covered_by(items)))


@dataclass(frozen=True)
class Goal:
    level: int
    name: str
    rule: str
    picture: str
    count: Callable[[list[Cells]], int]

    def score(self, items: list[Cells]) -> int:
        return max(0, self.count(items))

    @cached_property
    def example(self) -> list[Placement]:
        return placements_in(self.picture)

    @cached_property
    def example_score(self) -> int:
        return self.score([placement.cells for placement in self.example])

    @cached_property
    def tints(self) -> list[int]:
        """What each cell is worth, in reading order; empty unless the goal counts single cells."""
        return list(map(self.count.worth, GRID)) if isinstance(self.count, PerCell) else []


def _beside(cells: Iterable[Cell]) -> set[Cell]:
    return {near for r, c in cells for near in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))}


def _gaps(items: list[Cells]) -> Iterator[set[Cell]]:
    empty = set(GRID) - covered_by(items)
    while empty:
        gap = edge = {empty.pop()}
        while edge := _beside(edge) & empty:
            empty -= edge
            gap |= edge
        yield gap


def _neat_rows(items: list[Cells]) -> int:
    rows = Counter(r for r, _c in covered_by(items))
    return 6 * list(rows.values()).count(SIDE)


def _pinholes(items: list[Cells]) -> int:
    return 4 * sum(len(gap) == 1 for gap in _gaps(items))


def _pockets(items: list[Cells]) -> int:
    return 5 * sum(len(gap) == 2 for gap in _gaps(items))


def _packed_tight(items: list[Cells]) -> int:
    covered = covered_by(items)
    return 2 * sum({(r, c + 1), (r + 1, c), (r + 1, c + 1)} <= covered for r, c in covered)


def _elbow_room(items: list[Cells]) -> int:
    covered = covered_by(items)
    return 6 * sum(_beside(item).isdisjoint(covered - item) for item in items)


def _mirror(items: list[Cells]) -> int:
    pairs = Counter((r, abs(c - 2)) for r, c in covered_by(items) if c != 2)
    return sum(3 if count == 2 else -1 for count in pairs.values())


def _odds_and_ends(items: list[Cells]) -> int:
    return 5 * len({len(gap) for gap in _gaps(items) if len(gap) <= 5})


def _rule_of_three(items: list[Cells]) -> int:
    covered = covered_by(items)
    rows, columns = Counter(r for r, _c in covered), Counter(c for _r, c in covered)
    return 3 * [*rows.values(), *columns.values()].count(3)


def _hiding_place(items: list[Cells]) -> int:
    return 4 * sum(len(gap) for gap in _gaps(items) if gap <= INNER)


GOALS = {
    1: Goal(
        EASY,
        _("Along the walls"),
        _("1 point for each covered cell of the rim."),
        ".MMM./E..MM/EO.OQ/EOOOQ/E.QQQ",
        PerCell(RIM, 1),
    ),
    2: Goal(
        EASY,
        _("In the middle"),
        _("2 points for each covered inner cell."),
        ".BGGG/.BUGL/.UUUL/..ULL/....L",
        PerCell(INNER, 2),
    ),
    3: Goal(
        EASY,
        _("Neat rows"),
        _("6 points for each full row. Columns do not count."),
        "KKNNN/.KSNN/.KSSS/.K..S/JJJJJ",
        _neat_rows,
    ),
    4: Goal(
        EASY,
        _("Criss-cross"),
        _("2 points for each covered cell on a diagonal."),
        "..QQQ/.NNNQ/RNNIQ/RR.II/.RR.I",
        PerCell(DIAGONALS, 2),
    ),
    5: Goal(
        EASY,
        _("Corners"),
        _("4 points for each covered corner."),
        "PPP.C/.P..C/.P..C/.II.B/II..B",
        PerCell(CORNERS, 4),
    ),
    6: Goal(
        MEDIUM,
        _("Pinholes"),
        _("4 points for each gap of exactly 1 cell."),
        "..QQQ/EEEEQ/.TS.Q/TTSSS/.TT.S",
        _pinholes,
    ),
    7: Goal(
        MEDIUM,
        _("Pockets"),
        _("5 points for each gap of exactly 2 cells."),
        "QQQFF/..QFF/TTQ.G/.TTGG/.T..G",
        _pockets,
    ),
    8: Goal(
        MEDIUM,
        _("Checked liner"),
        _("2 points for each covered tinted cell, −1 for each other covered cell."),
        "G.O.O/GGOOO/GII../II.../.EEEE",
        PerCell(EVEN, 2, elsewhere=-1),
    ),
    9: Goal(
        MEDIUM,
        _("Off the walls"),
        _("2 points for each covered inner cell, −1 for each covered cell of the rim."),
        "EEEEH/.PHHH/.PPP./.PBB./.....",
        PerCell(INNER, 2, elsewhere=-1),
    ),
    10: Goal(
        MEDIUM,
        _("Packed tight"),
        _("2 points for each covered 2 × 2 square. Squares may overlap."),
        ".KKKK/.KPPP/.RRPH/RR.PH/R..HH",
        _packed_tight,
    ),
    11: Goal(
        HARD,
        _("Elbow room"),
        _("6 points for each item that shares no side with another."),
        ".RR../RR.II/R.IIQ/.A..Q/..QQQ",
        _elbow_room,
    ),
    12: Goal(
        HARD,
        _("Mirror"),
        _("Cells pair up left and right: 3 points if both are covered, −1 if just one is."),
        "JJJJJ/.DDSS/.BDS./.BSS./.....",
        _mirror,
    ),
    13: Goal(
        HARD,
        _("Odds and ends"),
        _("5 points for each different size of gap, from 1 to 5 cells."),
        "OOONN/OLONN/LL.N./.LCCC/.L...",
        _odds_and_ends,
    ),
    14: Goal(
        HARD,
        _("Rule of three"),
        _("3 points for each row or column with exactly 3 covered cells."),
        ".G.MJ/GG.MJ/RGMMJ/RRM.J/.RR.J",
        _rule_of_three,
    ),
    15: Goal(
        HARD,
        _("Hiding place"),
        _("4 points for each cell of a gap that does not reach the rim."),
        "..QQQ/MMM.Q/G.MMQ/GG.L./GLLLL",
        _hiding_place,
    ),
}


def gains(
    item: str, placed: list[Placement], compartments: list[int], goals: list[int]
) -> dict[Placement, int]:
    """What each legal placement in these compartments adds to the score, in placement order."""
    found = {}
    for compartment in compartments:
        goal, items = GOALS[goals[compartment - 1]], contents(placed, compartment)
        covered, before = covered_by(items), goal.score(items)
        for cells, way in ways_to_lie(item).items():
            if covered.isdisjoint(cells):
                found[Placement(item, compartment, *way)] = goal.score([*items, cells]) - before
    return found
