"""Regions as a template runs: macros, call blocks, loops and more, drawn only for new inputs.

A drawing is kept only if nothing with an effect ran while it was made (see calls.py), and is found
again only by a key of everything that it read. So it is neither stale nor another viewer's.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, repeat
from operator import attrgetter
from typing import Any

from jinja2.runtime import Macro

from turnery.views.render.drawn import joined
from turnery.views.render.inputs import Picker, picker
from turnery.views.render.keys import Keyed, Keys, NoKey, digest, new_prefix
from turnery.views.render.memory import Key, memory
from turnery.views.render.reads import Reads

_EQUAL_IF_ALIKE = frozenset({int, str, type(None)})
"""Values that can be their own keys. Not so `True` and `1.0`, which equal `1`."""


class Reuse:
    """What the regions of one game in one language have in common."""

    def __init__(self) -> None:
        self.keys = Keys()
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


class Region:
    """What the compiler found out about one region."""

    macro: Macro
    """If it is a macro's, one with all but the function."""

    def __init__(
        self,
        reuse: Reuse,
        outer: Reads,
        given: Reads | None = None,
        source: Reads | None = None,
        *,
        is_top_level: bool,
    ) -> None:
        """What it reads of the variables around it, of a macro's parameters or those that a loop
        sets, and of those that decide which items a loop has."""
        self.reuse = reuse
        self.is_top_level = is_top_level
        self.prefix = new_prefix()
        self.outer_count = len(outer)
        self._outer = [*outer.values(), *(source or {}).values()]
        self._given = [*(given or {}).values()]

    @cached_property
    def pick_outer(self) -> Picker:
        return picker(self.reuse.keys, self._outer)

    @cached_property
    def pick_given(self) -> Picker:
        return picker(self.reuse.keys, self._given)

    def key(self, values: tuple[Any, ...]) -> bytes:
        if not values or (len(values) == 1 and values[0] is None):  # such as only helpers
            return self.prefix + b"."
        return self.prefix + self.reuse.keys.of(self.pick_outer(*values))

    def find(self, values: tuple[Any, ...]) -> str | Section:
        """The drawing of a loop, an `if` or some text, or else a `Section` to draw it in."""
        if not self.reuse.is_on:
            return Section(self, None, ())
        try:
            key = self.key(values)
        except NoKey:
            return Section(self, None, values)
        html = memory.find(key)
        return Section(self, key, values) if html is None else html


def _from_region(name: str) -> Any:
    return property(attrgetter(f"_region.macro.{name}"))


class RegionMacro(Macro, Keyed):
    """A macro or a call block's body. Its function gives a list of parts."""

    _key: bytes | None = None
    _key_made_at = -1
    _is_keying = False
    is_settled = False
    """Whether its file has run to its end, out of reach of any page's variables."""

    # A page defines all its macros anew, so what is the same each time is kept by the region.
    _environment = _from_region("_environment")
    _argument_count = _from_region("_argument_count")
    name = _from_region("name")
    arguments = _from_region("arguments")
    catch_kwargs = _from_region("catch_kwargs")
    catch_varargs = _from_region("catch_varargs")
    caller = _from_region("caller")
    explicit_caller = _from_region("explicit_caller")

    def __init__(
        self,
        region: Region,
        outer: Callable[[], tuple[Any, ...]],
        function: Callable[..., Any],
        autoescape: bool,
    ) -> None:
        self._region = region
        self._outer = outer
        self._func = function
        self._default_autoescape = autoescape

    def __repr__(self) -> str:
        return super().__repr__().replace(type(self).__name__, "Macro", 1)

    def key(self) -> bytes:
        """Stands for the macro's code and all that it would read now, but for its arguments."""
        region = self._region
        reuse = region.reuse
        now = -2 - reuse.effects if self.is_settled else reuse.changes
        reuse.inner_keys += not region.is_top_level
        if self._key_made_at != now:
            if self._is_keying or not reuse.is_on:  # it calls itself
                raise NoKey
            self._is_keying, inner_keys = True, reuse.inner_keys
            try:
                self._key = region.key(self._outer())
                if self.is_settled:  # it will be part of many keys
                    self._key = digest(self._key)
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
        try:
            inputs = region.pick_given(*args)
            key = self.key() + reuse.keys.of([inputs, kwargs] if kwargs else inputs)
        except NoKey:
            return self._run(args, kwargs)
        html = memory.find(key)
        if html is None:
            effects = reuse.effects
            html = self._run(args, kwargs)
            if effects == reuse.effects:
                memory.keep(key, html)
        return html

    def draw_in(
        self, helper: Callable[..., str], prefix: bytes, args: Any, kwargs: dict[str, Any]
    ) -> str:
        """Call a helper with this as its body."""
        reuse = self._region.reuse
        try:
            key = prefix + self.key() + reuse.keys.of((args, kwargs))
        except NoKey:
            return helper(*args, **kwargs, caller=self)
        html = memory.find(key)
        if html is None:
            # The variables around the body stand still while the helper runs, and so does its key.
            effects, made_at, self._key_made_at = reuse.effects, self._key_made_at, reuse.changes
            try:
                html = helper(*args, **kwargs, caller=self)
            finally:
                self._key_made_at = made_at if effects == reuse.effects else -1
            if effects == reuse.effects:
                memory.keep(key, html)
        return html

    def _run(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        macro = self._region.macro
        is_special = macro.caller or macro.catch_kwargs or macro.catch_varargs
        if kwargs or is_special or len(args) != len(macro.arguments):
            return Macro.__call__(self, *args, **kwargs)
        parts = self._func(*args)
        return joined(parts) if self._default_autoescape else "".join(parts)

    def _invoke(self, arguments: Sequence[Any], autoescape: bool) -> str:
        parts = self._func(*arguments)
        return joined(parts) if autoescape else "".join(parts)

    def draw_each(self, draw: Callable[..., str], rows: list[tuple[Any, ...]]) -> list[str]:
        """See the function `draw_each`."""
        region = self._region
        reuse, effects = region.reuse, region.reuse.effects
        try:
            shared = digest(self.key() + draw.__qualname__.encode())
            if _EQUAL_IF_ALIKE.issuperset(map(type, chain.from_iterable(rows))):
                keys: list[Key] = [*zip(repeat(shared), rows)]
            else:
                keys = [*map(shared.__add__, reuse.keys.of_each(rows))]
        except NoKey:
            return [draw(self.run, *row) for row in rows]
        drawn: list[Any] = [*map(memory.small.young.get, keys)]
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

    __slots__ = ("_body_key", "_effects", "_item_key", "_key", "_region", "_values", "parts")

    def __init__(self, region: Region, key: bytes | None, values: tuple[Any, ...]) -> None:
        self._region, self._key, self._values = region, key, values
        self._effects = region.reuse.effects
        self._body_key: bytes | None = None
        self._item_key: bytes | None = None
        self.parts: list[str] = []

    def lacks(self, given: tuple[Any, ...]) -> bool:
        """Whether this item must be drawn. If not, it has been added."""
        region, self._item_key = self._region, None
        reuse = region.reuse
        if self._effects != reuse.effects or not reuse.is_on:
            return True
        try:
            if self._body_key is None:
                self._body_key = b""  # unless it has one
                self._body_key = digest(b"items" + region.key(self._values[: region.outer_count]))
            if not self._body_key:
                return True
            key = self._item_key = self._body_key + reuse.keys.of(region.pick_given(*given))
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

    def finish(self) -> str:
        html = joined(self.parts)
        if self._key is not None and self._effects == self._region.reuse.effects:
            memory.keep(self._key, html)
        return html
