"""Jinja environments that look at every call that a template makes.

A template can change something, or learn something that is not in its variables, only by a call
or a property. One that is not known to be harmless is an *effect*: no drawing around it is kept.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from types import BuiltinMethodType, FunctionType, MappingProxyType, MethodType
from typing import Any

from jinja2 import Environment, Template, Undefined
from jinja2.environment import TemplateModule
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.utils import Cycler, Joiner, Namespace
from markupsafe import Markup, escape

from turnery.engine.text import Text
from turnery.views.render.closed import is_closed, is_fixed, is_fixed_record
from turnery.views.render.compiler import RegionCompiler
from turnery.views.render.constants import CACHED_FUNCTION, SCALARS, ChangesMaterial, Material
from turnery.views.render.drawn import Drawn
from turnery.views.render.filters import QUICKER_FILTERS
from turnery.views.render.helpers import PlayerNames
from turnery.views.render.keys import NoKey, new_prefix
from turnery.views.render.memory import memory
from turnery.views.render.regions import RegionMacro, Reuse, Section

_IMMUTABLE = frozenset({str, Markup, Drawn, Text, int, float, bool, tuple, range, frozenset})
_READING = frozenset({"get", "items", "keys", "values", "copy", "index", "count"})
_MAKERS = frozenset(map(id, (range, dict, Namespace, Cycler, Joiner)))
_METHODS = (BuiltinMethodType, MethodType)
_OF_LOOPS = frozenset({"index", "index0", "first", "last", "revindex"})
_LONGEST_REMEMBERED = 100

_escape_remembered = lru_cache(maxsize=4096)(escape)


class ChangesView(BaseException):
    """The template may be about to change a view whose parts other viewers share."""


def _is_harmless(function: Any) -> bool:
    kind = type(function)
    if kind in _METHODS:
        owner = type(function.__self__)
        if owner is dict or owner is list or owner is MappingProxyType:
            return function.__name__ in _READING
        return owner in _IMMUTABLE or (owner is LoopContext and function.__name__ == "cycle")
    # The first three run template code, whose own calls come here in their turn.
    return kind in (Macro, RegionMacro, LoopContext, PlayerNames) or id(function) in _MAKERS


def _are_fixed(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    named = (value for name, value in kwargs.items() if name not in ("_loop_vars", "_block_vars"))
    return is_fixed((*args, *named))


class GuardedContext(Context):
    """Keeps a template from changing the material."""

    environment: "PlainEnvironment"

    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        environment = self.environment
        if id(function) in environment.helpers:
            # A helper calls nothing but its body, which is a macro unless given by hand.
            is_harmless = _is_harmless(kwargs.get("caller", range))
        else:
            is_harmless = _is_harmless(function)
        if is_harmless:
            return super().call(function, *args, **kwargs)
        owner = getattr(function, "__self__", None) if type(function) in _METHODS else None
        is_container = isinstance(owner, dict | list | set | deque)
        touched = (owner if is_container else None, *args, *kwargs.values())
        code = getattr(function, "__func__", function)
        # With a cache, the game itself says that this gives the same for the same arguments.
        is_cached = type(code) is CACHED_FUNCTION
        if is_cached or (environment.is_repeatable(code, owner) and _are_fixed(args, kwargs)):
            if is_cached and not SCALARS.issuperset(map(type, touched)):
                environment.expect_effect()
            result = super().call(function, *args, **kwargs)
            if type(result) not in SCALARS and type(result) is not Text:
                environment.note_effect()
            return result
        environment.expect_effect()
        if not environment.material.changeable.keys().isdisjoint(map(id, touched)):
            raise ChangesMaterial
        environment.note_effect(is_game_code=not is_container and type(owner) is not Cycler)
        try:
            return super().call(function, *args, **kwargs)
        finally:
            environment.note_effect()


class PlainEnvironment(Environment):
    """Jinja as it comes, except that a dict's keys come before its methods."""

    context_class = GuardedContext

    def __init__(self, material: Any, **settings: Any) -> None:
        super().__init__(**settings)
        self.material = Material(material)
        self.globals["material"] = material
        self.helpers: dict[int, bytes] = {}
        """By the `id` of each helper, what its keys start with."""
        self.had_effect = False
        self.may_change_views = False
        self.is_view_shared = False

    def trust(self, helpers: Iterable[Callable[..., str]]) -> None:
        """Name the globals that give the same text for the same arguments, and do nothing else."""
        self.helpers = {id(helper): new_prefix() for helper in helpers}

    def is_repeatable(self, code: Any, owner: Any) -> bool:
        """Whether a function, or a method of `owner`, depends on nothing but its arguments."""
        if type(code) is not FunctionType:
            return False
        if owner is None:
            return is_closed(code, None)
        kind: type = type(owner)
        return is_closed(code, kind) and is_fixed_record(owner)

    def expect_effect(self) -> None:
        self.may_change_views = True
        if self.is_view_shared:
            raise ChangesView

    def note_effect(self, is_game_code: bool = False) -> None:
        self.had_effect = True

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        if type(obj) is LoopContext and attribute in _OF_LOOPS:
            return getattr(obj, attribute)
        kind = _computed_by(type(obj), attribute)  # type: ignore[arg-type]
        if kind is property:
            getter = getattr(getattr(type(obj), attribute, None), "fget", None)
            if self.is_repeatable(getter, obj):
                value = super().getattr(obj, attribute)
                if not is_fixed(value):
                    self.note_effect()
                return value
            self.expect_effect()
        value = super().getattr(obj, attribute)
        if kind:
            is_kept = kind is cached_property and id(obj) in self.material.constant
            if not (is_kept and self.material.include(value)):
                self.note_effect(is_game_code=True)
        return value

    def getitem(self, obj: Any, argument: Any) -> Any:
        try:
            return obj[argument]
        except (AttributeError, TypeError, LookupError):
            if isinstance(argument, str):
                return self.getattr(obj, str(argument))
            return self.undefined(obj=obj, name=argument)


class ReusingContext(GuardedContext):
    environment: "ReusingEnvironment"

    @cached_property
    def shadows(self) -> dict[str, Any] | None:
        """The variables of an including file that have the names of helpers."""
        ours = self.environment.globals
        names = sorted(self.environment.reuse.fixed_globals)
        found = {name: self.parent.get(name) for name in names}
        return {name: value for name, value in found.items() if value is not ours[name]} or None

    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        environment = self.environment
        prefix = environment.helpers.get(id(function))
        reuse = environment.reuse
        if not reuse.is_on or (prefix is None and type(function) is not RegionMacro):
            return super().call(function, *args, **kwargs)
        if kwargs:
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
        if prefix is None:
            return function.draw(args, kwargs)
        if "caller" in kwargs:
            if type(kwargs["caller"]) is not RegionMacro:
                return super().call(function, *args, **kwargs)
            return kwargs.pop("caller").draw_in(function, prefix, args, kwargs)
        try:
            key = prefix + reuse.keys.of([args, kwargs] if kwargs else args)
        except NoKey:
            return function(*args, **kwargs)
        if (html := memory.small.young.get(key)) is None and (html := memory.find(key)) is None:
            effects, html = reuse.effects, function(*args, **kwargs)
            if effects == reuse.effects:
                memory.keep(key, html)
        return html

    def call_with_literals(self, site: int, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """A helper gives the same every time here, so the template looks for it before asking."""
        result = self.call(function, *args, **kwargs)
        if id(function) in self.environment.helpers:
            self.environment.literal_calls[site, id(function)] = result
        return result


class _ReusingTemplate(Template):
    def _get_default_module(self, ctx: Context | None = None) -> TemplateModule:
        """The file as a plain `import` gives it."""
        if self._module is None:
            self._module = self.make_module()
            for value in vars(self._module).values():
                if type(value) is RegionMacro:
                    value.is_settled = True
        return self._module


class ReusingEnvironment(PlainEnvironment):
    """Its `finalize` must leave markup, whole numbers and plain strings as they are."""

    code_generator_class = RegionCompiler
    context_class = ReusingContext
    macro = RegionMacro
    section = Section
    template_class = _ReusingTemplate
    markup = (Drawn, Markup)

    def __init__(self, material: Any, **settings: Any) -> None:
        super().__init__(material, **settings)
        self.reuse = Reuse()
        self.literal_calls: dict[tuple[int, int], str] = {}
        self.filters.update(QUICKER_FILTERS)
        self._list_constants()

    def _list_constants(self) -> None:
        self.reuse.keys.set_constants([*self.material.constant, *self.helpers, *_MAKERS])

    def trust(self, helpers: Iterable[Callable[..., str]]) -> None:
        super().trust(helpers)
        self.reuse.fixed_globals = self.globals.keys() - {"material"}
        self._list_constants()

    def note_effect(self, is_game_code: bool = False) -> None:
        self.had_effect = True
        self.reuse.effects += 1
        self.reuse.changes += 1
        if is_game_code and self.material.note_game_code():
            self._list_constants()

    def show(self, value: Any) -> str:
        """The value as HTML."""
        kind = type(value)
        if kind is int:
            return str(value)
        if kind is str and len(value) < _LONGEST_REMEMBERED:
            return _escape_remembered(value)
        if kind is Undefined:
            return ""
        return escape(self.finalize(value) if self.finalize else value)


@lru_cache(maxsize=1024)
def _computed_by(kind: type, name: str) -> type | None:
    """The kind of property that this attribute is, if reading it runs the game's code."""
    if kind in (LoopContext, Cycler) or issubclass(kind, Undefined):
        return None
    found = getattr(kind, name, None)
    if isinstance(found, cached_property):
        return cached_property
    is_computed = isinstance(found, property) or (found is None and hasattr(kind, "__getattr__"))
    return property if is_computed else None
