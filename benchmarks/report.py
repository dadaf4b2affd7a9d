"""Runs measurements in turn, and words them as Markdown."""

import os
import platform
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")


def in_turn(runs: int, measurements: Mapping[K, Callable[[], T]]) -> dict[K, list[T]]:
    """Each measurement `runs` times, interleaved, so that a slow minute hits them all alike."""
    results: dict[K, list[T]] = {name: [] for name in measurements}
    for _ in range(runs):
        for name, measure in measurements.items():
            results[name].append(measure())
    return results


def figure(values: Iterable[float], digits: int = 0) -> str:
    """The median, with the lowest and the highest in brackets unless they are the same."""
    ordered = sorted(values)
    low, middle, high = (f"{x:,.{digits}f}" for x in (ordered[0], median(ordered), ordered[-1]))
    return middle if low == high else f"{middle} ({low}–{high})"


def ratio(these: Iterable[float], those: Iterable[float]) -> float:
    """Of the medians."""
    below = median(those)
    return median(these) / below if below else float("nan")


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heading, *rows)]
    lines.insert(1, "|---|" + "--:|" * (len(heading) - 1))
    return "\n".join(lines)


def target(what: str, found: float, *, at_least: float = 0, at_most: float = 0) -> str:
    wanted = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    is_met = found >= at_least if at_least else found <= at_most
    return f"- {what}: {found:.2f}; the target is {wanted}: **{'met' if is_met else 'missed'}**"


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}. Load average at the start: {os.getloadavg()[0]:.2f}."
    )
