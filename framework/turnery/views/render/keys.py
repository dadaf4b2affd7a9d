"""Keys for a region's inputs: equal only if no template could tell the inputs apart.

Plain data is keyed by its content, through `pickle`, which is quick and keeps exact types and
orders. Nothing is ever unpickled. The material's constants are keyed by identity. Any other value
has no key, and whatever reads it is drawn every time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from itertools import count
from pickle import Pickler
from types import SimpleNamespace
from typing import Any

from jinja2 import StrictUndefined, Undefined
from jinja2.filters import _GroupTuple
from jinja2.utils import missing
from markupsafe import Markup

from turnery.engine.text import Text, to_message
from turnery.views.render.drawn import Drawn

_PROTOCOL = 5
_LONGEST_KEY = 400

_numbers = count(1)
"""None is used twice, so games and languages share no key."""


def new_prefix() -> bytes:
    """What the keys of one region or helper start with."""
    return next(_numbers).to_bytes(8)


def digest(key: bytes) -> bytes:
    return b"#" + blake2b(key, digest_size=20).digest()


class NoKey(Exception):
    """A value may change unseen, or is of a kind that keys don't know."""


class Keyed:
    """A value of the framework's own that can say all that it stands for."""

    __slots__ = ()

    def key(self) -> bytes:
        raise NotImplementedError


class Keys:
    """Makes the keys for one game in one language."""

    def __init__(self) -> None:
        self.constants: dict[int, int] = {}
        """A number for each constant, by its id."""
        self._idle: list[_Pickler] = []  # one key may need another to be made first

    def set_constants(self, ids: Iterable[int]) -> None:
        """These values never change, and outlive this."""
        self.constants.clear()
        self.constants.update({each: next(_numbers) for each in (*ids, id(missing))})

    def of(self, values: Any) -> bytes:
        try:
            pickler = self._idle.pop()
        except IndexError:
            pickler = _Pickler(self.constants)
        try:
            pickler.dump(values)
        except (RecursionError, ValueError):  # it contains itself
            raise NoKey from None
        key = b"".join(pickler.written)
        pickler.written.clear()
        self._idle.append(pickler)
        return key if len(key) < _LONGEST_KEY else digest(key)

    def of_each(self, rows: Sequence[Any]) -> list[bytes]:
        """Quicker than one by one."""
        try:
            pickler = self._idle.pop()
        except IndexError:
            pickler = _Pickler(self.constants)
        try:
            any(map(pickler.dump, rows))
        except (RecursionError, ValueError):
            raise NoKey from None
        keys = pickler.written.copy()
        pickler.written.clear()
        self._idle.append(pickler)
        return keys if len(keys) == len(rows) else [*map(self.of, rows)]  # a huge one is in pieces


def _described(*_description: Any) -> None:
    """Its name marks, in a key, what stands for a value that is not plain data."""


class _Pickler(Pickler):
    def __init__(self, constants: dict[int, int]) -> None:
        self.written: list[bytes] = []
        self._constants = constants
        super().__init__(SimpleNamespace(write=self.written.append), _PROTOCOL)
        self.fast = True  # or it would note which of the equal values are one object

    def reducer_override(self, value: Any) -> Any:
        """Asked about every value but those of exactly the built-in types."""
        if value is _described:
            return NotImplemented
        if number := self._constants.get(id(value)):
            return _described, (number,)
        if describe := _DESCRIBED.get(type(value)):
            return _described, describe(value)
        if isinstance(value, Keyed):
            return _described, (value.key(),)
        raise NoKey


_DESCRIBED: dict[type, Callable[[Any], tuple[Any, ...]]] = {
    Markup: lambda html: ("markup", str(html)),
    Drawn: lambda html: ("markup", str(html)),
    Text: lambda text: ("text", str(text), to_message(text)),
    Undefined: lambda _: ("undefined",),
    StrictUndefined: lambda _: ("strictly undefined",),
    range: lambda steps: ("range", steps.start, steps.stop, steps.step),
    _GroupTuple: lambda group: ("group", *group),
}
