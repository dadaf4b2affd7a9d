"""Estimates with 95% intervals, so that noise does not pass for a finding."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean, variance
from typing import Any

Estimate = dict[str, Any]
"""`{"mean", "low", "high"}`. The bounds are None if there are too few games to give any."""

_BARS = 14


def _z(comparisons: int) -> float:
    """Of many comparisons, one would stand out by chance. So each gets a share of the 5%."""
    return NormalDist().inv_cdf(1 - 0.025 / max(1, comparisons))


def _t(freedom: float, comparisons: int) -> float:
    """Student's t, by the Cornish-Fisher series. Close from about five games on."""
    z = _z(comparisons)
    return (
        z
        + (z**3 + z) / (4 * freedom)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
        + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * freedom**3)
    )


def share(wins: float, games: int, comparisons: int = 1) -> Estimate:
    """Wilson's interval."""
    if not games:
        return {"mean": 0.0, "low": 0.0, "high": 1.0}
    z, found = _z(comparisons), min(1.0, wins / games)
    centre = (found + z * z / (2 * games)) / (1 + z * z / games)
    half = z * math.sqrt(found * (1 - found) / games + z * z / (4 * games**2)) / (1 + z * z / games)
    return {"mean": found, "low": max(0.0, centre - half), "high": min(1.0, centre + half)}


def mean(values: Sequence[float], comparisons: int = 1) -> Estimate:
    centre = fmean(values) if values else 0.0
    if len(values) < 5:
        return {"mean": centre, "low": None, "high": None}
    half = _t(len(values) - 1, comparisons) * math.sqrt(variance(values) / len(values))
    return {"mean": centre, "low": centre - half, "high": centre + half}


def difference(these: Sequence[float], those: Sequence[float], comparisons: int = 1) -> Estimate:
    """Of two means from separate games."""
    centre = fmean(these or [0]) - fmean(those or [0])
    fewest = min(len(these), len(those))
    if fewest < 5:
        return {"mean": centre, "low": None, "high": None}
    error = math.sqrt(variance(these) / len(these) + variance(those) / len(those))
    half = _t(fewest - 1, comparisons) * error
    return {"mean": centre, "low": centre - half, "high": centre + half}


def excludes(estimate: Estimate, value: float) -> bool:
    low, high = estimate["low"], estimate["high"]
    return low is not None and not low - 1e-9 <= value <= high + 1e-9


def spread(by_game: Sequence[Sequence[float]]) -> dict[str, Any]:
    """Values from one game are not independent, so the interval is of the games' own means."""
    values = sorted(float(value) for game in by_game for value in game)
    low, high = values[0], values[-1]
    is_whole = all(value.is_integer() for value in values)
    width = math.ceil((high - low + 1) / _BARS) if is_whole else (high - low) / _BARS or 1
    counts = Counter(min(_BARS - 1, int((value - low) / width)) for value in values)
    return mean([fmean(game) for game in by_game if game]) | {
        "min": low,
        "median": values[len(values) // 2],
        "max": high,
        "bars": [{"from": low + n * width, "count": counts[n]} for n in range(max(counts) + 1)],
    }
