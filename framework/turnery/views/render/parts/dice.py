"""The helper that draws dice. static/js/table/addons/dice.js rolls them."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup, escape

from turnery.engine.text import _
from turnery.views.render.attributes import mark
from turnery.views.render.drawn import joined, stripped
from turnery.views.render.helpers import Body, HelperSet
from turnery.views.render.regions import call_macro

_MOST_PIPS = 6
_MOST_FLASHED = 8
"""A roll is too short to show more faces than this."""


class DiceHelpers(HelperSet):
    def by_name(self) -> dict[str, Any]:
        return {"dice": self.dice}

    def dice(
        self,
        faces: Iterable[Any],
        rolls: int | Iterable[int] = 0,
        *,
        action: str | None = None,
        pick: str | None = None,
        sides: int | Iterable[Any] = 6,
        name: Any = "",
        label: str | None = None,
        caller: Body | None = None,
        **more: Any,
    ) -> Markup:
        if not isinstance(faces, Iterable):
            raise TypeError(f"dice() takes a list of faces, as in dice([{faces!r}])")
        faces = list(faces)
        counts = list(rolls) if isinstance(rolls, Iterable) else [rolls] * len(faces)
        if len(counts) != len(faces):
            raise ValueError(f"dice() has {len(faces)} faces but {len(counts)} numbers of rolls")
        if (action is None) != (pick is None):
            raise TypeError('dice() needs both or neither, as in action="reroll", pick="which"')
        others = range(1, sides + 1) if isinstance(sides, int) else list(sides)
        has_pips = len(others) <= _MOST_PIPS and all(map(_fits_pips, others))
        rolled = self._text(_("Rolled: {faces}", faces="{faces}"))
        parts = [
            f"<span {self._start('t-dice', more, label or _('Dice'))}"
            f' data-dice-name="{escape(name)}" data-rolled="{rolled}">'
        ]
        for index, (face, count) in enumerate(zip(faces, counts, strict=True)):
            marks = mark(action, **{pick: index}) if action and pick else ""
            start = f'<span class="t-die" data-rolls="{escape(count)}"{marks}>'
            start += (
                f'<span class="visually-hidden">{self._text(_("Die {n}:", n=index + 1))}</span>'
            )
            parts.append(joined([start, self._face(face, has_pips, caller), "</span>"]))
        flashed = others[:: len(others) // _MOST_FLASHED + 1]
        parts.append('<span class="t-sides" hidden>')
        parts += [self._face(face, has_pips, caller) for face in flashed]
        return joined([*parts, "</span></span>"])

    def _face(self, face: Any, has_pips: bool, body: Body | None) -> str:
        if face is None:
            return ""
        if not body and has_pips and _fits_pips(face):
            return f'<span class="t-face t-pips-{face}" role="img" aria-label="{face}"></span>'
        drawn = stripped(call_macro(body, face)) if body else self._text(face)
        return joined(['<span class="t-face">', drawn, "</span>"])


def _fits_pips(face: Any) -> bool:
    return type(face) is int and 0 <= face <= _MOST_PIPS
