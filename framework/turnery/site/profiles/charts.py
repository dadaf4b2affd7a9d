"""The geometry of charts, in percent, so that they fit any width and their text keeps its size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from turnery.storage.ratings import RatingPoint
from turnery.tables.rating import FIRST_RATING

_MOST_GRID_LINES = 4


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    point: RatingPoint


@dataclass(frozen=True)
class LineChart:
    """`grid` has the height and the value of each horizontal line."""

    dots: list[Dot]
    grid: list[tuple[float, int]]

    @property
    def line(self) -> str:
        return " ".join(f"{dot.x},{dot.y}" for dot in self.dots)


def rating_chart(points: Sequence[RatingPoint]) -> LineChart | None:
    """The rating from before the first rated table to after the last."""
    if not points:
        return None
    points = [RatingPoint(0, points[0].at, FIRST_RATING), *points]
    ratings = [point.rating for point in points]
    step = _round_step(max(max(ratings) - min(ratings), 40) / _MOST_GRID_LINES)
    low, high = min(ratings) // step * step, (max(ratings) // step + 1) * step

    def height(rating: int) -> float:
        return round(100 * (high - rating) / (high - low), 2)

    return LineChart(
        [Dot(round(100 * p.number / points[-1].number, 2), height(p.rating), p) for p in points],
        [(height(value), value) for value in range(low, high + 1, step)],
    )


def _round_step(least: float) -> int:
    power: int = 10 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def bar_spans(values: Sequence[float], reach: float = 0) -> list[tuple[float, float]]:
    """The start and width of each bar, on an axis that holds 0, `reach` and every value."""
    low, high = min(0, *values), max(reach, *values)
    scale = 100 / (high - low) if high - low > 1e-9 else 0
    return [(round((min(v, 0) - low) * scale, 2), round(abs(v) * scale, 2)) for v in values]
