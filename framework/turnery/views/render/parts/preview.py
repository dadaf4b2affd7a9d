"""The helper that draws a piece in each way that it can face, for the page to try out."""

import json
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup, escape

from turnery.engine.cells import Cell, Square
from turnery.engine.text import _
from turnery.views.render.attributes import plain
from turnery.views.render.drawn import joined, stripped
from turnery.views.render.helpers import Body, HelperSet
from turnery.views.render.messages import as_text
from turnery.views.render.regions import call_macro

_MOST_SIDES = 24
_WORDS = {
    "turn": _("Rotate"),
    "flip": _("Flip"),
    "confirm": _("Confirm"),
    "turned": _("turned by {degrees} degrees", degrees="{degrees}"),
    "flipped": _("flipped"),
    "legal": _("It fits"),
    "illegal": _("It does not fit"),
}


class PreviewHelpers(HelperSet):
    def by_name(self) -> dict[str, Any]:
        return {"move_preview": self.move_preview}

    def move_preview(
        self,
        action: str,
        *,
        turn: str | None = None,
        flip: str | None = None,
        sides: int = 4,
        shape: str | None = None,
        given: Mapping[str, Any] | None = None,
        hint: str | None = None,
        label: str | None = None,
        caller: Body,
        **more: Any,
    ) -> Markup:
        _check(action, turn, flip, sides, shape)
        words = _WORDS | ({"hint": hint} if hint else {})
        settings = {
            "action": action,
            "turn": turn,
            "flip": flip,
            "sides": sides if turn else 1,
            "given": {k: str(v) if isinstance(v, Cell) else v for k, v in (given or {}).items()},
            "words": {name: as_text(text, self._translator) for name, text in words.items()},
        }
        parts = [
            f"<div {self._start('t-preview', more, label)}{' hidden' if given else ''}"
            f' data-preview="{escape(json.dumps(settings, default=plain, ensure_ascii=False))}">'
        ]
        for flipped in (False, True) if flip else (False,):
            for turns in range(sides if turn else 1):
                args = [value for value, name in ((turns, turn), (flipped, flip)) if name]
                covers = _covers(shape, turns, flipped) if shape else ""
                start = f'<div class="t-facing"{covers}{" hidden" if turns or flipped else ""}>'
                parts.append(joined([start, stripped(call_macro(caller, *args)), "</div>"]))
        return joined([*parts, "</div>"])


def _check(action: Any, turn: Any, flip: Any, sides: Any, shape: Any) -> None:
    if not isinstance(action, str) or not action.isidentifier() or action.startswith("act_"):
        raise ValueError(f"move_preview() needs an action's name without act_, not {action!r}")
    if not all(name is None or isinstance(name, str) for name in (turn, flip)):
        raise ValueError('move_preview() takes the names of parameters, as in turn="turns"')
    if type(sides) is not int or not 1 <= sides <= _MOST_SIDES:
        raise ValueError(f"move_preview() takes from 1 to {_MOST_SIDES} sides, not {sides!r}")
    if shape is None:
        return
    if not isinstance(shape, str) or "#" not in shape or set(shape) - set("#./") or sides != 4:
        raise ValueError(f'a preview\'s shape has 4 sides and reads like "##./.##", not {shape!r}')


def _covers(shape: str, turns: int, flipped: bool) -> str:
    """Attributes: the squares that are covered, from the top left of their box, and its size."""
    rows = enumerate(shape.split("/"))
    cells = [Square(x, y) for y, row in rows for x, sign in enumerate(row) if sign == "#"]
    cells = [(cell.flipped() if flipped else cell).turned(turns) for cell in cells]
    corner = min(cell.x for cell in cells), min(cell.y for cell in cells)
    cells = sorted((cell - corner for cell in cells), key=lambda cell: (cell.y, cell.x))
    across, down = max(cell.x for cell in cells) + 1, cells[-1].y + 1
    return f' data-covers="{" ".join(map(str, cells))}" style="--across:{across};--down:{down}"'
