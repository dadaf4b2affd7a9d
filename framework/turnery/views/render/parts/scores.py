"""The helpers about scoring: points that rise, the last round and the end screen's sheet."""

import html
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from turnery.engine.text import _
from turnery.views.render.helpers import HelperSet
from turnery.views.render.messages import as_text

_SHEET = re.compile(r'<span hidden class="t-sheet-points" data-rows="([^"]*)">')
_TARGET = re.compile(r'<span hidden class="t-to-beat" data-target="([^"]*)">')


class Category(NamedTuple):
    """A row of the score sheet, with its points in seat order."""

    label: str
    points: list[float]


def read_score_sheet(board: str) -> list[Category]:
    """What `score_sheet` left in a board's HTML."""
    found = _SHEET.search(board)
    return [Category(*row) for row in json.loads(html.unescape(found[1]))] if found else []


def read_score_to_beat(board: str) -> tuple[str, float] | None:
    """The label and the points that `score_to_beat` left in a board's HTML."""
    found = _TARGET.search(board)
    return tuple(json.loads(html.unescape(found[1]))) if found else None


class ScoreHelpers(HelperSet):
    def by_name(self) -> dict[str, Any]:
        helpers: list[Any] = [self.points_won, self.last_round_banner, self.score_sheet]
        helpers.append(self.score_to_beat)
        return {helper.__name__: helper for helper in helpers}

    def points_won(
        self,
        points: float,
        player: int | Mapping[str, Any] | None = None,
        *,
        at: Any = None,
        key: Any = None,
    ) -> Markup:
        shown = f"{_number(points, 'points_won()'):+}".replace("-", "−")
        given = {
            "player": player["seat"] if isinstance(player, Mapping) else player,
            "at": ",".join(map(str, at)) if type(at) in (list, tuple) else at,
            "once": key,
        }
        data = "".join(f' data-{k}="{escape(v)}"' for k, v in given.items() if v is not None)
        return Markup(f'<span hidden class="t-points-won"{data}>{shown}</span>')

    def last_round_banner(self, text: str | None = None, **more: Any) -> Markup:
        shown = self._text(text or _("Last round"))
        return Markup(f"<p {self._start('t-last-round', more)}>{shown}</p>")

    def score_to_beat(self, points: float, label: str | None = None) -> Markup:
        text = str(as_text(label or _("Score to beat"), self._translator))
        data = escape(json.dumps([text, _number(points, "score_to_beat()")], ensure_ascii=False))
        return Markup(f'<span hidden class="t-to-beat" data-target="{data}"></span>')

    def score_sheet(
        self, categories: Mapping[Any, str], points: Iterable[Mapping[Any, Any]]
    ) -> Markup:
        if not isinstance(categories, Mapping):
            raise TypeError('score_sheet() takes labels by key, as in {"roads": _("Roads")}')
        players = list(points)
        if not all(isinstance(each, Mapping) for each in players):
            raise TypeError("score_sheet() takes a dict of points for each player, in seat order")
        if any(each.get("seat", seat) != seat for seat, each in enumerate(players, 1)):
            raise ValueError("score_sheet() takes all players in seat order, as in view.players")
        rows = [
            Category(
                str(as_text(label, self._translator)),
                [_number(_find(each, key), f"score_sheet()'s {key!r}") for each in players],
            )
            for key, label in categories.items()
        ]
        data = escape(json.dumps(rows, separators=(",", ":"), ensure_ascii=False))
        return Markup(f'<span hidden class="t-sheet-points" data-rows="{data}"></span>')


def _find(points: Mapping[Any, Any], key: Any) -> Any:
    """A view may have made a number that is a key into text."""
    return points.get(key, points.get(str(key), 0))


def _number(value: Any, where: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        str(value)  # raises the error that names what is undefined
        raise TypeError(f"{where} needs a number, not {value!r}")
    return int(value) if value == int(value) else round(value, 2)
