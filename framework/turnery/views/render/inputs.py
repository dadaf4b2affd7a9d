"""Picks from a region's variables the parts that it reads, which are all that its key needs.

This runs for every region of every page, so it is written out as one Python expression per region.
What stands for a variable has a type that says how it was taken, so that no two are confused:

    (value,)    all of it            a number    a constant
    [...]       some of its parts    bytes       a macro, or another `Keyed` value
                                     a string    markup
"""

from collections.abc import Callable, Sequence
from typing import Any

from jinja2.environment import TemplateModule
from jinja2.runtime import LoopContext
from jinja2.utils import missing
from markupsafe import Markup

from turnery.views.render.constants import SCALARS
from turnery.views.render.drawn import Drawn
from turnery.views.render.keys import Keyed, Keys
from turnery.views.render.reads import Aspect, Parts, Shape, union

Picker = Callable[..., tuple[Any, ...]]

_POSITION = frozenset({"index", "index0", "first", "cycle", "depth", "depth0"})
_POSITION_AND_LENGTH = _POSITION | {"length", "last", "revindex", "revindex0"}
_SIZED = (list, tuple, str, range, dict)


def picker(keys: Keys, shapes: Sequence[Shape]) -> Picker:
    """A function of the variables' values. It takes fewer or more, as a macro does."""
    parameters = "".join(f"v{index}=missing, " for index in range(len(shapes)))
    picked = "".join(f"{_variable(index, shape)}, " for index, shape in enumerate(shapes))
    names = {
        "missing": missing,
        "SCALARS": SCALARS,
        "constant": keys.constants.get,
        "shapes": shapes,
        "whole": _whole,
        "other": _other,
    }
    function: Picker = eval(f"lambda {parameters}*more: ({picked}more)", names)
    return function


def _variable(index: int, shape: Shape) -> str:
    name = f"v{index}"
    if shape is None:
        picked = f"whole({name})"
    else:
        picked = _parts(name, shape, otherwise=f"other({name}, shapes[{index}])")
    return f"(({name},) if type({name}) in SCALARS else constant(id({name})) or {picked})"


def _parts(value: str, shape: Shape, otherwise: str = "") -> str:
    """Code that picks a shape from what the code `value` gives."""
    code = otherwise or f"({value},)"
    if shape is None:
        return code
    if (of_list := _of_list(value, shape)) is not None:
        code = f"['list', {of_list}] if type({value}) is list else {code}"
    if (of_dict := _of_dict(value, shape)) is not None:
        code = f"[{of_dict}] if type({value}) is dict else {code}"
    return f"({code})"


def _of_dict(value: str, shape: Parts) -> str | None:
    # A name such as `get` may be a method, which can read all of it.
    if Aspect.ITEMS in shape or any(hasattr(dict, str(name)) for name in shape):
        return None
    return ", ".join(
        _measure(value, shape)
        if isinstance(name, Aspect)
        else f"{name!r} in {value} and {_parts(f'{value}[{name!r}]', part)}"
        for name, part in shape.items()
    )


def _of_list(value: str, shape: Parts) -> str | None:
    items: Shape = {}
    for name, part in shape.items():
        if name not in (Aspect.SIZE, Aspect.TRUTH):
            items = None if isinstance(name, str) else union(items, part)  # a name is a method
    if items is None:
        return None
    return f"[{_parts('item', items)} for item in {value}]" if items else _measure(value, shape)


def _measure(value: str, shape: Parts) -> str:
    return f"not {value}" if shape.keys() == {Aspect.TRUTH} else f"len({value})"


def _whole(value: Any) -> Any:
    if isinstance(value, Keyed):
        return value.key()
    return str(value) if type(value) is Markup or type(value) is Drawn else (value,)


def _other(value: Any, shape: Parts) -> Any:
    """For a variable that is read in part, but is no dict or list that can be."""
    if type(value) is LoopContext:
        if _POSITION.issuperset(shape):
            return ["loop", value.index0, value.depth0]
        # Asking the loop for its length would run a lazy sequence ahead of its time.
        items: Any = value._iterable
        if _POSITION_AND_LENGTH.issuperset(shape) and type(items) in _SIZED:
            return ["loop", value.index0, value.depth0, len(items), value._length]
    if type(value) is TemplateModule and Aspect.ITEMS not in shape:
        return ["module", *(_whole(getattr(value, str(name), missing)) for name in shape)]
    return _whole(value)
