"""Looks a few moves ahead, and prefers corners and having many moves."""

from collections.abc import Iterator
from math import inf, isqrt
from random import Random
from typing import Any

from .board import can_move, captures, corners, legal_squares, square_names
from .game import GOAL, MOST_DISCS

DEPTH = 3
SOLVED_WITH_EMPTY_SQUARES = 7


def _after(board: list[int], square: int, seat: int) -> list[int]:
    played = board[:]
    for disc in (square, *captures(board, square, seat)):
        played[disc] = seat
    return played


def _corner_values(board: list[int]) -> Iterator[tuple[int, int]]:
    """Corners are safe for ever; the diagonal neighbour of an empty one gives it away."""
    size = isqrt(len(board))
    inward = (size + 1, size - 1, 1 - size, -size - 1)
    for corner, step in zip(corners(len(board)), inward, strict=True):
        yield (corner, 30) if board[corner] else (corner + step, -10)


def _estimate(board: list[int], seat: int, sign: int) -> float:
    side = {0: 0, seat: 1, 3 - seat: -1}
    mobility = len([*legal_squares(board, seat)]) - len([*legal_squares(board, 3 - seat)])
    return mobility + sign * sum(side[board[at]] * value for at, value in _corner_values(board))


def _value(board: list[int], seat: int, sign: int, depth: int, low: float, high: float) -> float:
    """Negamax with alpha-beta pruning: how good `board` is for `seat`, who is to move."""
    if not can_move(board, seat):
        if can_move(board, 3 - seat):
            return -_value(board, 3 - seat, sign, depth, -high, -low)
        return 1000 * sign * (board.count(seat) - board.count(3 - seat))
    if depth == 0:
        return _estimate(board, seat, sign)
    for square in legal_squares(board, seat):
        played = _after(board, square, seat)
        low = max(low, -_value(played, 3 - seat, sign, depth - 1, -high, -low))
        if low >= high:
            break
    return low


def choose_move(
    view: dict[str, Any], moves: list[dict[str, Any]], random: Random
) -> dict[str, Any]:
    board, seat = view["board"], view["seat"]
    sign = 1 if view["options"][GOAL] == MOST_DISCS else -1
    depth = board.count(0) if board.count(0) <= SOLVED_WITH_EMPTY_SQUARES else DEPTH
    best, chosen = -inf, moves[0]
    for move in random.sample(moves, len(moves)):
        played = _after(board, square_names(len(board)).index(move["args"]["square"]), seat)
        value = -_value(played, 3 - seat, sign, depth - 1, -inf, -best)
        if value > best:
            best, chosen = value, move
    return chosen
