"""Regions as a template runs: macros, call blocks, loops and more, drawn only for new inputs.

A drawing is kept only if nothing with an effect ran while it was made (see calls.py), and is found
again only by a key of everything that it read. So it is neither stale nor another viewer's.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from marshal import dumps
from typing import Any

from jinja2 import Environment
from jinja2.runtime import Macro

from turnery.views.render.drawn import joined
from turnery.views.render.keys import FORMAT, Keyed, Keys, NoKey, new_prefix, part_read
from turnery.views.render.memory import memory
from turnery.views.render.reads import Fields

FieldsRead = tuple[Fields | None, ...]
_WHOLE = repeat(None)


class Reuse:
    """What the regions of one game in one language have in common."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.regions: list[Region] = []
        self.is_on = True
        self.fixed_globals: set[str] = set()
        """The names of the helpers, which keys leave out."""
        self.has_shadows = False
        """Whether any file gives one of those names another value."""
        self.has_extends = False
        self.effects = 0
        """Counts what ran that may have changed something, or may not give the same again."""
        self.changes = 0
        """Counts effects and assignments at the top level: all that can alter a macro's key."""
        self.inner_keys = 0
        """Counts keys of macros below the top level, whose variables change uncounted."""

    def call_helper(
        self, prefix: bytes, helper: Callable[..., str], args: Any, kwargs: dict[str, Any]
    ) -> str:
        """For any arguments. `ReusingContext` has a quicker way for plain ones."""
        try:
            inputs = len(args), *args, *kwargs, *kwargs.values()
            key = self.keys.of_variables(prefix, inputs, _WHOLE)
        except NoKey:
            return helper(*args, **kwargs)
        html = memory.find(key)
        if html is None:
            effects = self.effects
            html = helper(*args, **kwargs)
            if effects == self.effects:
                memory.keep(key, html)
        return html


@dataclass(slots=True, eq=False)
class Region:
    """What the compiler found out about one region."""

    reuse: Reuse
    outer: FieldsRead
    """For each variable that it reads from outside."""
    given: FieldsRead
    """For each of a macro's parameters, or each variable that a loop sets."""
    source: FieldsRead = ()
    """For each variable that decides which items a loop has."""
    is_top_level: bool = False
    prefix: bytes = field(default_factory=new_prefix)
    takes_parts: bool = field(init=False)
    _in_part: list[tuple[int, Fields]] = field(init=False)

    def __post_init__(self) -> None:
        self._in_part = [(index, each) for index, each in enumerate(self.given) if each]
        self.takes_parts = bool(self._in_part)

    def parts_read(self, values: Sequence[Any]) -> list[Any]:
        parts = list(values)
        for index, fields in self._in_part:
            if index < len(parts):
                parts[index] = part_read(parts[index], fields)
        return parts


class RegionMacro(Macro, Keyed):
    """A macro or a call block's body. Its function gives a list of parts."""

    _key: bytes | None = None
    _key_made_at = -1
    _is_keying = False
    is_settled = False
    """Whether its file has run to its end, out of reach of any page's variables."""

    def __init__(
        self,
        region: Region,
        outer: Callable[[], tuple[Any, ...]],
        environment: Environment,
        *definition: Any,
    ) -> None:
        Macro.__init__(self, environment, *definition)
        self._region = region
        self._outer = outer

    def __repr__(self) -> str:
        return super().__repr__().replace(type(self).__name__, "Macro", 1)

    def key(self) -> bytes:
        """Stands for the macro's code and all that it would read now, but for its arguments."""
        region = self._region
        reuse = region.reuse
        now = -2 - reuse.effects if self.is_settled else reuse.changes
        if self._key_made_at != now:
            if self._is_keying or not reuse.is_on:  # it calls itself
                raise NoKey
            reuse.inner_keys += not region.is_top_level
            self._is_keying, inner_keys = True, reuse.inner_keys
            try:
                self._key = reuse.keys.of_variables(region.prefix, self._outer(), region.outer)
            except NoKey:
                self._key = None
            finally:
                self._is_keying = False
            if region.is_top_level and inner_keys == reuse.inner_keys:
                self._key_made_at = now
        if self._key is None:
            raise NoKey
        return self._key

    def draw(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        """A call from where output is escaped."""
        region = self._region
        reuse = region.reuse
        inputs = region.parts_read(args) if region.takes_parts else args
        try:
            if kwargs:
                inputs = ..., len(args), *inputs, *kwargs, *kwargs.values()
            key = self.key() + reuse.keys.of_data(inputs)
        except NoKey:
            return self._run(args, kwargs)
        html = memory.find(key)
        if html is None:
            effects = reuse.effects
            html = self._run(args, kwargs)
            if effects == reuse.effects:
                memory.keep(key, html)
        return html

    def _run(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        is_special = self.caller or self.catch_kwargs or self.catch_varargs
        if kwargs or is_special or len(args) != len(self.arguments):
            return Macro.__call__(self, *args, **kwargs)
        return self._invoke(args, self._default_autoescape)

    def _invoke(self, arguments: Sequence[Any], autoescape: bool) -> str:
        parts = self._func(*arguments)
        return joined(parts) if autoescape else "".join(parts)

    def draw_each(self, draw: Callable[..., str], rows: list[tuple[Any, ...]]) -> list[str]:
        """See the function `draw_each`."""
        region = self._region
        reuse, effects = region.reuse, region.reuse.effects
        try:
            shared = self.key() + draw.__qualname__.encode()
            try:
                own = [*map(dumps, rows, repeat(FORMAT))]
            except ValueError:
                own = [*map(reuse.keys.of_data, rows)]
        except NoKey:
            return [draw(self.run, *row) for row in rows]
        keys = [*map(shared.__add__, own)]
        drawn: list[Any] = [*map(memory.young.get, keys)]
        index = -1
        for _ in range(drawn.count(None)):
            index = drawn.index(None, index + 1)
            drawn[index] = memory.find(keys[index])
            if drawn[index] is None:
                drawn[index] = draw(self.run, *rows[index])
                if effects != reuse.effects:  # the other keys may be out of date
                    return drawn[: index + 1] + [draw(self.run, *row) for row in rows[index + 1 :]]
                memory.keep(keys[index], drawn[index])
        return drawn

    def run(self, *args: Any) -> str:
        """Draw it afresh."""
        return self._run(args, {})


def call_macro(macro: Callable[..., str], *args: Any) -> str:
    """Call a template's macro from Python."""
    return macro.draw(args, {}) if type(macro) is RegionMacro else macro(*args)


def draw_each(
    body: Callable[..., str], draw: Callable[..., str], rows: list[tuple[Any, ...]]
) -> list[str]:
    """`draw(body, *row)` for each row. It must depend on nothing else."""
    if type(body) is RegionMacro:
        return body.draw_each(draw, rows)
    return [draw(body, *row) for row in rows]


class Section:
    """One run of a loop, an `if` or some text. A loop not found whole is looked up item by item."""

    __slots__ = ("_body_key", "_effects", "_item_key", "_key", "_region", "html", "parts")

    def __init__(self, region: Region, outer: tuple[Any, ...], source: tuple[Any, ...]) -> None:
        reuse = region.reuse
        self._region, self._effects = region, reuse.effects
        self._body_key = self._key = self.html = None
        self._item_key: bytes | None = None
        self.parts: list[str] = []
        try:
            if reuse.is_on:
                self._body_key = reuse.keys.of_variables(region.prefix, outer, region.outer)
                self._key = reuse.keys.of_variables(self._body_key, source, region.source)
                self.html = memory.find(self._key)
        except NoKey:
            pass

    def lacks(self, *given: Any) -> bool:
        """Whether this item must be drawn. If not, it has been added."""
        region, self._item_key = self._region, None
        if self._body_key is None or self._effects != region.reuse.effects:
            return True
        try:
            inputs = region.parts_read(given) if region.takes_parts else given
            key = self._item_key = self._body_key + region.reuse.keys.of_data(inputs)
        except NoKey:
            return True
        html = memory.find(key)
        if html is None:
            return True
        self.parts.append(html)
        return False

    def add(self, parts: list[str]) -> None:
        self.parts.append(html := joined(parts))
        if self._item_key is not None and self._effects == self._region.reuse.effects:
            memory.keep(self._item_key, html)

    def finish(self) -> None:
        self.html = joined(self.parts)
        if self._key is not None and self._effects == self._region.reuse.effects:
            memory.keep(self._key, self.html)
