"""Converts many values of one simple kind together, field by field, in Python's own loops.

A map of hundreds of tiles is saved, loaded and shown at every move. Nothing is remembered between
calls. Values that are not all alike raise `Unalike`, and the caller takes them one by one.
"""

import dataclasses
from collections import deque
from collections.abc import Callable, Collection, Mapping
from enum import Enum
from functools import lru_cache
from itertools import chain, repeat
from operator import attrgetter, setitem
from types import NoneType
from typing import Any

from turnery.engine.cells import Cell
from turnery.engine.subclasses import declared, needs_its_name

MANY = 12
"""Fewer values are quicker one by one."""

Convert = Callable[[Collection[Any]], Collection[Any]]

_PLAIN: frozenset[type] = frozenset({int, str, bool, NoneType})
_text_of = lru_cache(maxsize=8192)("{0[0]},{0[1]}".format)


class Unalike(Exception):
    """Some value needs a closer look."""


def exactly(kinds: Collection[type], values: Collection[Any]) -> Collection[Any]:
    if not frozenset(kinds).issuperset(map(type, values)):
        raise Unalike
    return values


def cell_texts(cells: Collection[Any]) -> list[str]:
    if not {int}.issuperset(map(type, chain.from_iterable(cells))):
        raise Unalike
    return [*map(_text_of, cells)]


def as_dicts(records: Collection[Any], fields: Mapping[str, Convert]) -> list[dict[str, Any]]:
    dicts = [*map(dict.copy, repeat(dict.fromkeys(fields), len(records)))]
    for name, convert in fields.items():
        try:
            column = [*map(attrgetter(name), records)]
        except AttributeError:
            raise Unalike from None
        deque(map(setitem, dicts, repeat(name), convert(column)), maxlen=0)
    return dicts


def shown_to_all(values: Collection[Any]) -> Collection[Any]:
    """What `Sight` makes of values that hold no list, and nothing that it could hide."""
    kinds: set[Any] = set(map(type, values))
    if kinds <= _PLAIN:
        return values
    if len(kinds) > 1:
        raise Unalike
    [kind] = kinds
    if issubclass(kind, Cell):
        return cell_texts(values)
    if issubclass(kind, Enum):
        return exactly(_PLAIN, [*map(attrgetter("value"), values)])
    if issubclass(kind, tuple):
        exactly(_PLAIN, [*chain.from_iterable(values)])
        return [*map(list, values)]
    if kind in declared and kind.__bases__ == (object,) and not needs_its_name(kind):
        return as_dicts(values, {field.name: _one_level for field in dataclasses.fields(kind)})
    raise Unalike


def _one_level(values: Collection[Any]) -> Collection[Any]:
    """A record within a record could lead round in a circle."""
    if type(next(iter(values))) in declared:
        raise Unalike
    return shown_to_all(values)


def shown_whole(value: Any) -> Any:
    """A large dict or list as all viewers get it, or None if it must be taken item by item."""
    try:
        if type(value) is dict and len(value) >= MANY:
            keys = value.keys() if _PLAIN.issuperset(map(type, value)) else _cell_keys(value)
            return dict(zip(keys, shown_to_all(value.values()), strict=True))
        if type(value) is list and len(value) >= MANY:
            return list(shown_to_all(value))
    except Unalike:
        pass
    return None


def _cell_keys(value: dict[Any, Any]) -> list[str]:
    if not all(issubclass(kind, Cell) for kind in set(map(type, value))):
        raise Unalike
    return cell_texts(value)
