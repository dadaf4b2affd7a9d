"""The deck, and what a grid is worth. Cells are numbered 1 to 9, top row first."""

from collections.abc import Mapping

CELLS = range(1, 10)
CENTRE = 5

ABILITY_CARDS = {"A1": 1, "A3": 3, "A9": 9, "A10": 10}
ARROWS = {"ZU": (-1, 0), "ZD": (1, 0), "ZL": (0, -1), "ZR": (0, 1)}  # rows down, columns right
NUMBERS = {str(value): value for value in (-10, -5, 2, 4, 5, 6, 7, 8, 10)}
VALUES = NUMBERS | ABILITY_CARDS | dict.fromkeys(ARROWS, 0)
COPIES = dict.fromkeys(VALUES, 4) | {"-10": 2} | dict.fromkeys(ARROWS, 1)
DECK = [card for card, copies in COPIES.items() for _copy in range(copies)]

Cards = Mapping[int, str]
"""Cards by cell. Those that are not known are left out."""


def decks_for(players: int) -> int:
    return 1 if players <= 4 else 2


def cancelled(cards: Cards) -> set[int]:
    """The cells that a zero points at."""
    cells = set()
    for cell, card in cards.items():
        if card in ARROWS:
            (row, column), (down, right) = divmod(cell - 1, 3), ARROWS[card]
            if 0 <= row + down < 3 and 0 <= column + right < 3:
                cells.add(cell + 3 * down + right)
    return cells


def weights(cards: Cards) -> dict[int, int]:
    """How many times each cell counts."""
    return dict.fromkeys(CELLS, 1) | {CENTRE: 2} | dict.fromkeys(cancelled(cards), 0)


def points(cards: Cards) -> int:
    weight = weights(cards)
    return sum(weight[cell] * VALUES[card] for cell, card in cards.items())
