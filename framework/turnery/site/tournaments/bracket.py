"""Lays out a knockout's bracket: a column of boxes for each round, and the lines between them.

Lengths are in rem, so that the drawing grows with the reader's text.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import mean

from turnery.storage.tournaments import Pairing, Tournament
from turnery.tournaments.pairing.knockout import rounds_to_come
from turnery.tournaments.standings import going_on

WIDTH, GAP = 13.5, 2.75  # of a box, and between two columns
HEAD, ROW, SPACE = 1.75, 2.0, 0.75  # a box's heading, each of its players, and between two boxes


@dataclass(eq=False)
class Box:
    """A table or bye; without a pairing, one of a later round. An open seat is None."""

    round: int
    number: int
    users: list[int | None]
    advancing: int
    pairing: Pairing | None = None
    through: list[int] = field(default_factory=list)
    top: float = 0
    feeders: list["Box"] = field(default_factory=list)

    @property
    def left(self) -> float:
        return (self.round - 1) * (WIDTH + GAP)

    @property
    def height(self) -> float:
        return HEAD + ROW * len(self.users)

    def level(self, user: int | None = None) -> float:
        """Where a line meets the box: at the user's row, or else amid its rows."""
        rows = self.users.index(user) + 0.5 if user else len(self.users) / 2
        return self.top + HEAD + ROW * rows


@dataclass
class Bracket:
    """Each line is an SVG path, with the user who took it if that is known."""

    columns: list[list[Box]]
    lines: list[tuple[str, int | None]]
    width: float
    height: float


def bracket(tournament: Tournament) -> Bracket:
    """Of a knockout that has had its first draw."""
    columns = [
        [_played(tournament, pairing) for pairing in tournament.in_round(number)]
        for number in range(1, tournament.round + 1)
    ]
    is_tree = tournament.players == 2
    if tournament.status == "playing":
        columns += (_tree_to_come if is_tree else _draws_to_come)(tournament, columns[-1])
    for before, column in zip([[], *columns], columns, strict=False):
        floor = 0.0
        for box in column:
            box.feeders = [each for each in before if _feeds(each, box, is_tree, len(column))]
        for box in column if is_tree or not before else _centred(column, before):
            if is_tree and box.feeders:
                box.top = mean(each.level() for each in box.feeders) - box.level()
            box.top = max(box.top, floor)
            floor = box.top + box.height + SPACE
    boxes = [box for column in columns for box in column]
    return Bracket(
        columns,
        [line for box in boxes for line in _lines(box, is_tree)],
        len(columns) * (WIDTH + GAP) - GAP,
        max(box.top + box.height for box in boxes),
    )


def _played(tournament: Tournament, pairing: Pairing) -> Box:
    users, through = [*pairing.users], going_on(tournament, pairing)
    return Box(pairing.round, pairing.number, [*users], pairing.advancing or 0, pairing, through)


def _tree_to_come(tournament: Tournament, column: list[Box]) -> Iterator[list[Box]]:
    for number in range(tournament.round + 1, (tournament.rounds or 0) + 1):
        boxes: dict[int, Box] = {}
        for before in column:
            place = (before.number + 1) // 2
            box = Box(number, place, [None, None], int(number != tournament.rounds))
            for user in before.through:
                boxes.setdefault(place, box).users[(before.number + 1) % 2] = user
            boxes.setdefault(place, box)
        yield (column := [*boxes.values()])


def _draws_to_come(tournament: Tournament, column: list[Box]) -> Iterator[list[Box]]:
    count = sum(len(box.through) or box.advancing for box in column if box.advancing)
    for number, shapes in enumerate(rounds_to_come(count, tournament.sizes), tournament.round + 1):
        yield [Box(number, n, [None] * s.size, s.advancing) for n, s in enumerate(shapes, 1)]


def _feeds(before: Box, box: Box, is_tree: bool, boxes_in_round: int) -> bool:
    if is_tree:
        return (before.number + 1) // 2 == box.number
    if box.pairing:
        return any(user in box.users for user in before.through)
    return boxes_in_round == 1


def _centred(column: list[Box], before: list[Box]) -> list[Box]:
    """Spread the boxes evenly beside those of the round before."""
    top, bottom = before[0].top, before[-1].top + before[-1].height
    for index, box in enumerate(column):
        box.top = top + (bottom - top) * (index + 0.5) / len(column) - box.height / 2
    return column


def _lines(box: Box, is_tree: bool) -> Iterator[tuple[str, int | None]]:
    for before in box.feeders:
        start, end, half = before.left + WIDTH, box.left, GAP / 2
        users: list[int | None] = [user for user in before.through if user in box.users]
        for user in users or [None]:
            if is_tree:
                yield f"M{start:g} {before.level():g}h{half:g}V{box.level():g}H{end:g}", user
            else:
                out, into = before.level(user), box.level(user)
                bend = f"C{start + half:g} {out:g} {start + half:g} {into:g} {end:g} {into:g}"
                yield f"M{start:g} {out:g}{bend}", user
