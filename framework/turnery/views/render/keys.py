"""Keys for a region's inputs: equal only if no template could tell the inputs apart.

Plain data is keyed by its content, through `marshal`, which is quick and keeps exact types and
orders. The material's constants are keyed by identity. Any other value has no key, and whatever
reads it is drawn every time.
"""

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from itertools import count, repeat
from marshal import dumps
from typing import Any

from jinja2 import StrictUndefined, Undefined
from jinja2.environment import TemplateModule
from jinja2.filters import _GroupTuple
from jinja2.runtime import LoopContext
from jinja2.utils import missing
from markupsafe import Markup

from turnery.engine.text import Text, to_message
from turnery.views.render.constants import SCALARS
from turnery.views.render.drawn import Drawn
from turnery.views.render.reads import Fields

FORMAT = 2
"""The last of marshal's formats in which equal values always give equal bytes."""

_LONGEST_KEY = 300
_POSITION = frozenset({"index", "index0", "first", "cycle", "depth", "depth0"})
_POSITION_AND_LENGTH = _POSITION | {"length", "last", "revindex", "revindex0"}

_numbers = count()
"""None is used twice, so games and languages share no key."""


def new_prefix() -> bytes:
    """What the keys of one region or helper start with."""
    return next(_numbers).to_bytes(20)


class NoKey(Exception):
    """A value may change unseen, or is of a kind that keys don't know."""


class Keyed:
    """A value of the framework's own that can say all that it stands for."""

    __slots__ = ()

    def key(self) -> Any:
        raise NotImplementedError


class Keys:
    """Makes the keys for one game in one language."""

    def __init__(self, constants: Iterable[int]) -> None:
        """`constants` are the ids of values that never change and outlive this."""
        self._numbers = {identity: next(_numbers) for identity in (*constants, id(missing))}

    def of_data(self, values: Any) -> bytes:
        """For a sequence of values. Quickest where they are plain data."""
        try:
            key = dumps(values, FORMAT)
        except ValueError:
            key = b"?" + dumps([*map(self._of, values)], FORMAT)
        return key if len(key) < _LONGEST_KEY else b"#" + blake2b(key, digest_size=20).digest()

    def of_variables(
        self, prefix: bytes, values: Sequence[Any], fields: Iterable[Fields | None]
    ) -> bytes:
        """For the parts of `values` that are read, which may be macros and constants."""
        if not values or (len(values) == 1 and values[0] is None):  # such as only helpers
            return prefix
        inputs: list[Any] = [prefix]
        for value, read in zip(values, fields):  # noqa: B905 - there may be more fields
            if type(value) not in SCALARS:
                if id(value) in self._numbers:
                    value = ..., "constant", self._numbers[id(value)]
                elif isinstance(value, Keyed):
                    value = ..., "own", value.key()
                elif read is not None:
                    value = part_read(value, read)
            inputs.append(value)
        try:
            key = dumps(inputs, FORMAT)
        except ValueError:
            key = b"?" + dumps([*map(self._of, inputs)], FORMAT)
        return blake2b(key, digest_size=20).digest()

    def _of(self, value: Any) -> Any:
        kind = type(value)
        if kind is str or value is ...:
            return value
        if (number := self._numbers.get(id(value))) is not None:
            return number
        if describe := _DESCRIBED.get(kind):
            return describe(value)
        if isinstance(value, Keyed):
            return "own", value.key()
        try:
            return dumps(value, FORMAT)
        except ValueError:
            pass
        try:
            if kind is list or kind is tuple or kind is _GroupTuple:
                return kind.__name__, *map(self._of, value)
            if kind is dict:
                return "dict", *map(self._of, value), *map(self._of, value.values())
            if kind is Text:
                return "text", str(value), self._of(to_message(value))
        except RecursionError:
            pass
        raise NoKey


_DESCRIBED: dict[type, Callable[[Any], Any]] = {
    Markup: lambda html: ("markup", str(html)),
    Drawn: lambda html: ("markup", str(html)),
    Undefined: lambda _: ("undefined",),
    StrictUndefined: lambda _: ("strictly undefined",),
    range: lambda steps: ("range", steps.start, steps.stop, steps.step),
}


def part_read(value: Any, fields: Fields) -> Any:
    """What is read of a value. The `...` tells such a part from a whole, as no template has it."""
    kind = type(value)
    if kind is dict and not fields.reads_items:
        try:
            if not (fields.nested or fields.reads_size):
                return ..., fields.pick and fields.pick(value)
            parts = [
                ...,
                "dict",
                fields.reads_size and len(value),
                fields.pick and fields.pick(value),
            ]
            for name, nested in fields.nested:
                parts.append(part_read(value[name], nested))
            return parts
        except KeyError:
            if any(name not in value and hasattr(dict, str(name)) for name in fields.names):
                return value  # a method, which may read all of it
            present = {name: value[name] for name in fields.names if name in value}
            return ..., "some", len(value), present
    if kind is list and not fields.reads_whole_items:
        if fields.of_items is None:
            return ..., "length", len(value)
        return ..., "list", [*map(part_read, value, repeat(fields.of_items))]
    if kind is LoopContext and not (fields.reads_items or fields.reads_size):
        if _POSITION.issuperset(fields.names):
            return ..., "loop", value.index0, value.depth0
        # Asking the loop for its length would run a lazy sequence ahead of its time.
        items = value._iterable
        if _POSITION_AND_LENGTH.issuperset(fields.names) and type(items) in _SIZED:
            return ..., "loop", value.index0, value.depth0, len(items), value._length
    if kind is TemplateModule and not fields.reads_items:
        return ..., "module", [getattr(value, str(name), missing) for name in fields.names]
    return value


_SIZED = (list, tuple, str, range, dict)
