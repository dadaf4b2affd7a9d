"""The template helpers that draw: grid, hand, pile and the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from markupsafe import Markup, escape

from turnery.engine.text import _
from turnery.views.i18n.translations import Translator
from turnery.views.render.attributes import mark, piece, place
from turnery.views.render.drawn import joined, parts_of, stripped
from turnery.views.render.keys import Keyed, digest
from turnery.views.render.messages import as_text, name_html
from turnery.views.render.regions import call_macro, draw_each

Body = Callable[..., str]


class HelperSet:
    """Some helpers of one game in one language.

    What each gives is reused, so it must depend on nothing but its arguments.
    """

    def __init__(self, translator: Translator, sprites: Iterable[str]) -> None:
        self._translator = translator
        self._sprites = frozenset(sprites)

    def by_name(self) -> dict[str, Any]:
        raise NotImplementedError

    def _text(self, text: Any) -> Markup:
        return escape(as_text(text, self._translator))

    def _start(self, kind: str, more: dict[str, Any], label: Any = None) -> str:
        """The class and label attributes. `class` arrives in `more`, as Python reserves it."""
        extra = more.pop("class", "")
        if more:
            raise TypeError(f"{kind.removeprefix('t-')}() has no argument {next(iter(more))!r}")
        classes = f'class="{kind} {escape(extra)}"' if extra else f'class="{kind}"'
        return f'{classes} role="group" aria-label="{self._text(label)}"' if label else classes


class Helpers(HelperSet):
    """Those that docs/templates.md describes."""

    def by_name(self) -> dict[str, Any]:
        drawing = [self.grid, self.hand, self.pile, self.player_panel, self.dialog, self.counter]
        others = [self.sprite, self.tooltip, self.ask_before, mark, piece, place]
        helpers: list[Any] = [*drawing, *others]
        return {helper.__name__: helper for helper in helpers}

    def grid(
        self,
        cells: Sequence[Any] | Mapping[Any, Any],
        columns: int | None = None,
        names: str | int | Sequence[Any] = "a1",
        *,
        label: str | None = None,
        highlight: Iterable[Any] = (),
        coordinates: bool = False,
        caller: Body,
        **more: Any,
    ) -> Markup:
        values, columns = _flatten(cells, columns)
        if isinstance(cells, Mapping):
            names = list(cells)
        elif isinstance(names, str | int):
            names = _cell_names(names, len(values), columns)
        if len(names) != len(values):
            raise ValueError(f"grid() has {len(values)} cells but {len(names)} names")
        drawn = draw_each(caller, _cell, [*zip(names, values, strict=True)])
        for each in highlight:
            name: Any = tuple(each) if isinstance(each, list) else each
            if name in names:
                index = names.index(name)
                start, *rest = parts_of(drawn[index])
                drawn[index] = joined([start.replace("t-cell", "t-cell is-highlighted", 1), *rest])
        start = f'<div {self._start("t-grid", more, label)} style="--columns:{columns:d}">'
        if coordinates:
            rulers = f'<div class="t-coordinates">{_rulers(len(values), columns)}'
            return joined([rulers, start, *drawn, "</div></div>"])
        return joined([start, *drawn, "</div>"])

    def hand(
        self,
        cards: Any,
        *,
        label: str | None = None,
        caller: Body,
        **more: Any,
    ) -> Markup:
        count, known = _contents(cards)
        values = [None] * count if known is None else known
        drawn = draw_each(caller, _card, [*zip(values, strict=True)])
        start = f'<div {self._start("t-hand", more, label)} style="--count:{count}">'
        return joined([start, *drawn, "</div>"])

    def pile(
        self,
        deck: Any,
        *,
        name: str | None = None,
        label: str | None = None,
        marks: str = "",
        caller: Body | None = None,
        **more: Any,
    ) -> Markup:
        count, known = _contents(deck)
        top = '<div class="t-card is-face-down"></div>' if count else ""
        if count and caller:
            top = stripped(call_macro(caller, known[0] if known else None))
        kind = "t-pile" if count > 1 else "t-pile is-thin" if count else "t-pile is-empty"
        caption = f'<span class="t-caption">{self._text(label)}</span>' if label else ""
        start = f"<div {self._start(kind, more)}{escape(marks)}>"
        start += f'<div class="t-top"{place(name) if name else ""}>'
        end = f'</div>{caption}<span class="t-count">'
        return joined([start, top, end, str(count), "</span></div>"])

    def player_panel(self, player: Mapping[str, Any], *, caller: Body, **more: Any) -> Markup:
        seat, name = player["seat"], player["name"]
        start = (
            f'<div {self._start(f"t-player seat-{seat}", more, name)} data-seat="{seat}"'
            f' data-place="player-{seat}"><div class="t-player-name">{name_html(seat, name)}</div>'
        )
        return joined([start, call_macro(caller), "</div>"])

    def dialog(
        self,
        id: str,
        title: str,
        *,
        button: str | None = None,
        open: bool = False,
        caller: Body,
        **more: Any,
    ) -> Markup:
        own_id, heading = escape(f"dialog-{id}"), self._text(title)
        close = self._text(_("Close"))
        opener = f'<button type="button" class="button small" data-opens="{own_id}">'
        start = (
            (f"{opener}{self._text(button)}</button>" if button else "")
            + f'<dialog {self._start("t-dialog", more)} id="{own_id}" aria-label="{heading}"'
            f"{' data-open' if open else ''}><header><h2>{heading}</h2>"
            f'<button type="button" class="button small" data-closes>{close}</button>'
            "</header>"
        )
        return joined([start, call_macro(caller), "</dialog>"])

    def counter(self, value: Any, label: str, *, icon: str | None = None, **more: Any) -> Markup:
        text = self._text(label)
        caption = self.sprite(icon, label=label) if icon else f"<span>{text}</span>"
        start = self._start("t-counter", more) + (f' title="{text}"' if icon else "")
        return Markup(f"<span {start}>{caption} <b>{self._text(value)}</b></span>")

    def sprite(self, name: Any, *, label: str | None = None, **more: Any) -> Markup:
        if str(name) not in self._sprites:
            known = ", ".join(sorted(self._sprites)) or "none"
            raise ValueError(f"there is no sprite {name!r} in img/ (there are: {known})")
        described = f' role="img" aria-label="{self._text(label)}"' if label else ""
        return Markup(
            f"<span {self._start(f'sprite sprite-{escape(name)}', more)}{described}></span>"
        )

    def tooltip(self, text: str) -> Markup:
        shown = self._text(text)
        return Markup(f' data-tooltip="{shown}" aria-description="{shown}" ')

    def ask_before(self, action: str, question: str) -> Markup:
        return Markup(f'<p hidden data-ask-before="{escape(action)}">{self._text(question)}</p>')


class PlayerNames(Keyed):
    """`player_name` in a template. It knows one table's players, so it is not a constant."""

    def __init__(self, names: Mapping[int, str]) -> None:
        self._html = {seat: Markup(name_html(seat, name)) for seat, name in names.items()}
        self._key = digest(ascii(self._html).encode())

    def __call__(self, player: int | Mapping[str, Any]) -> Markup:
        return self._html[player if isinstance(player, int) else player["seat"]]

    def key(self) -> bytes:
        return self._key


def _cell(body: Body, name: Any, value: Any) -> str:
    text = ",".join(map(str, name)) if isinstance(name, tuple | list) else name
    start = f'<div class="t-cell" data-cell="{escape(text)}">'
    return joined([start, stripped(body(name, value)), "</div>"])


def _card(body: Body, card: Any) -> str:
    return stripped(body(card))


def _contents(cards: Any) -> tuple[int, Sequence[Any] | None]:
    if isinstance(cards, int):
        return cards, None
    if isinstance(cards, dict):
        return cards["count"], cards["cards"]
    listed = list(cards)
    return len(listed), listed


def _flatten(cells: Any, columns: int | None) -> tuple[list[Any], int]:
    values = list(cells.values() if isinstance(cells, dict) else cells)
    if columns is not None:
        return values, columns
    if not values or not all(isinstance(row, list | tuple | str) for row in values):
        raise ValueError("grid() needs columns=, unless its cells are a list of rows")
    return [value for row in values for value in row], len(values[0])


class _Pair(tuple[int, ...], Keyed):
    """A cell's row and column. It equals the list that a tuple field becomes in a view."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return tuple(self) == (tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def key(self) -> bytes:
        return b"cell %d,%d" % self


@lru_cache(maxsize=256)
def _cell_names(scheme: str | int, count: int, columns: int) -> Sequence[Any]:
    if isinstance(scheme, int):
        return tuple(range(scheme, scheme + count))
    positions = [divmod(index, columns) for index in range(count)]
    if scheme == "row,column":
        return tuple(map(_Pair, positions))
    if scheme != "a1" or columns > len(ascii_lowercase):
        raise ValueError('grid() names are "a1" (up to 26 columns), "row,column", 0, 1 or a list')
    return tuple(f"{ascii_lowercase[column]}{row + 1}" for row, column in positions)


@lru_cache(maxsize=64)
def _rulers(count: int, columns: int) -> str:
    letters = "".join(f"<span>{letter}</span>" for letter in ascii_lowercase[:columns])
    numbers = "".join(f"<span>{row + 1}</span>" for row in range(-(-count // columns)))
    return (
        f'<div class="t-letters" aria-hidden="true">{letters}</div>'
        f'<div class="t-numbers" aria-hidden="true">{numbers}</div>'
    )
