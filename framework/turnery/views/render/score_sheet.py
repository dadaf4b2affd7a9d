"""The rows of the end screen's score sheet."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from babel.numbers import format_decimal

from turnery.engine.text import _
from turnery.views.i18n.translations import Translator
from turnery.views.render.messages import as_text
from turnery.views.render.parts.scores import read_score_sheet
from turnery.views.render.shown_scores import read_score


class Row(NamedTuple):
    label: str
    cells: list[tuple[str, str]]
    """Each player's points, and the cell's class."""


def sheet_rows(
    board: str, ranking: Sequence[Mapping[str, Any]], scores: Sequence[str], reader: Translator
) -> list[Row]:
    """The sheet that the board's template asked for, in the order of `ranking`."""
    rows = []
    for label, points in read_score_sheet(board):
        by_seat = dict(enumerate(points, 1))
        rows.append((label, [by_seat.get(entry["seat"], 0) for entry in ranking]))
    totals = [read_score(scores[entry["seat"] - 1], entry["score"]).value for entry in ranking]
    rest = [
        round(total - sum(points[index] for _label, points in rows), 2)
        for index, total in enumerate(totals)
    ]
    if rows and any(rest):
        rows.append((as_text(_("Other"), reader), rest))
    return [Row(label, [_cell(each, points, reader) for each in points]) for label, points in rows]


def _cell(points: float, row: list[float], reader: Translator) -> tuple[str, str]:
    kind = "is-nothing" if not points else "is-best" if min(row) < points == max(row) else ""
    return format_decimal(points, "#,##0.##", locale=reader.language), kind
