"""A player's 4 x 4 grid: a list in reading order, with None for an empty cell."""

Grid = list[int | None]

CELLS = [f"{column}{row}" for row in "1234" for column in "abcd"]
DIAGONAL = [0, 5, 10, 15]


def fits(grid: Grid, number: int, cell: int) -> bool:
    """Whether the cell's row and column would still rise with `number` in it."""
    row, column = divmod(cell, 4)
    for other in (*range(row * 4, row * 4 + 4), *range(column, 16, 4)):
        tile = grid[other]
        if tile and other != cell and (tile >= number if other < cell else tile <= number):
            return False
    return True


def cells_for(grid: Grid, number: int) -> list[int]:
    """Where `number` may go. Swapping a tile for its twin would be a free pass."""
    return [cell for cell in range(16) if grid[cell] != number and fits(grid, number, cell)]


def touches_twin(grid: Grid, cell: int) -> bool:
    """Whether the tile in `cell` meets an equal one corner to corner."""
    return any(
        tile == grid[cell] and abs(other // 4 - cell // 4) == abs(other % 4 - cell % 4) == 1
        for other, tile in enumerate(grid)
    )
