"""Keeps its grid easy to finish: each empty cell should have many numbers that could fill it."""

from math import log
from random import Random
from typing import Any

from .grid import CELLS, DIAGONAL, Grid

WORTH_OF_A_TILE = 0.8
WORTH_OF_A_DRAW = 0.45


def _room(grid: Grid, cell: int) -> int:
    """How many numbers suit `cell`, leaving room for all cells between it and each tile."""
    row, column = divmod(cell, 4)
    low, high = 1 + row + column, 14 + row + column
    for other, tile in enumerate(grid):
        down, right = other // 4 - row, other % 4 - column
        if tile and down <= 0 and right <= 0:
            low = max(low, tile - down - right)
        elif tile and down >= 0 and right >= 0:
            high = min(high, tile - down - right)
    return high - low + 1


def _promise(grid: Grid) -> float:
    rooms = (_room(grid, cell) for cell in range(16) if not grid[cell])
    return sum(0.4 * log(max(room, 0.1) / 14) - WORTH_OF_A_TILE for room in rooms)


def _worth(move: dict[str, Any], grid: Grid, drawn: int) -> float:
    if move["action"] == "draw":
        return _promise(grid) + WORTH_OF_A_DRAW
    if move["action"] == "discard":
        return _promise(grid)
    cell = CELLS.index(move["args"]["cell"])
    number: int = move["args"].get("number", drawn)
    if move["action"] == "place_start":
        return -abs(number - 3 - 5 * DIAGONAL.index(cell))
    return _promise([*grid[:cell], number, *grid[cell + 1 :]])


def choose_move(
    view: dict[str, Any], moves: list[dict[str, Any]], random: Random
) -> dict[str, Any]:
    grid = view["players"][view["seat"] - 1]["grid"]
    return max(random.sample(moves, len(moves)), key=lambda move: _worth(move, grid, view["drawn"]))
