"""A player of 9Up, and their grid."""

from dataclasses import dataclass

from turnery import Piece, Player, Public

from .cards import cancelled, points


@dataclass
class ScoredGrid:
    cards: list[str]
    cancelled: set[int]


class GridPlayer(Player):
    grid: Public[dict[int, Piece[str]]]
    changed: Public[list[int]]
    """The cells that the latest turn touched."""
    results: Public[list[int]]
    last_grid: Public[ScoredGrid | None] = None

    @property
    def points(self) -> Public[int]:
        """What the face-up cards are worth."""
        return points(self.face_up())

    @property
    def cancelled(self) -> Public[set[int]]:
        """The cells that a face-up zero points at."""
        return cancelled(self.face_up())

    def face_up(self) -> dict[int, str]:
        return {cell: card.face for cell, card in self.grid.items() if card.face_up}

    def face_down(self) -> list[int]:
        return [cell for cell, card in self.grid.items() if not card.face_up]

    def put(self, cell: int, card: Piece[str]) -> Piece[str]:
        """Lay a card in a cell, and return the one that was there."""
        old, self.grid[cell] = self.grid[cell], card
        self.changed.append(cell)
        return old

    def score_grid(self) -> None:
        for card in self.grid.values():
            card.face_up = True
        self.changed = []
        self.last_grid = ScoredGrid(list(self.face_up().values()), self.cancelled)
        self.results.append(self.points)
        self.score += self.points
