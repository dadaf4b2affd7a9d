"""The board's geometry. A board is a list in reading order: 0 for empty, else the owner's seat."""

from collections.abc import Iterator
from functools import cache
from math import isqrt

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


@cache
def square_names(squares: int) -> list[str]:
    size = isqrt(squares)
    return [f"{column}{row + 1}" for row in range(size) for column in "abcdefgh"[:size]]


def corners(squares: int) -> tuple[int, ...]:
    return 0, isqrt(squares) - 1, squares - isqrt(squares), squares - 1


@cache
def _rays(squares: int) -> list[list[tuple[int, list[int]]]]:
    """From each square, in each direction with room to capture: its neighbour and those beyond."""
    size = isqrt(squares)

    def ray(row: int, column: int, down: int, right: int) -> list[int]:
        steps = ((row + down * step, column + right * step) for step in range(1, size))
        return [r * size + c for r, c in steps if 0 <= r < size and 0 <= c < size]

    rays = ([ray(*divmod(square, size), *way) for way in DIRECTIONS] for square in range(squares))
    return [[(line[0], line[1:]) for line in lines if len(line) > 1] for lines in rays]


def captures(board: list[int], square: int, seat: int) -> list[int]:
    """The discs that `seat` would turn by playing on the empty `square`."""
    turned = []
    for neighbour, beyond in _rays(len(board))[square]:
        if board[neighbour] == 3 - seat:
            for steps, other in enumerate(beyond):
                if board[other] != 3 - seat:
                    if board[other] == seat:
                        turned += [neighbour, *beyond[:steps]]
                    break
    return turned


def legal_squares(board: list[int], seat: int) -> Iterator[int]:
    """The squares where `seat` captures something, in reading order."""
    opponent = 3 - seat
    for square, rays in enumerate(_rays(len(board))):
        if not board[square]:
            for neighbour, beyond in rays:
                if board[neighbour] == opponent:
                    for other in beyond:
                        if board[other] != opponent:
                            break
                    if board[other] == seat:
                        yield square
                        break


def can_move(board: list[int], seat: int) -> bool:
    return next(legal_squares(board, seat), None) is not None
