"""Reads stored values by their annotations, as the engine's codecs wrote them."""

import dataclasses
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NewType, Union, get_args, get_origin

from turnery.engine import state_fields
from turnery.engine.codec.containers import VALUE_KEY, is_wrapped
from turnery.engine.codec.records import hints_of
from turnery.engine.codec.types import MEMBER_KEY, member_name
from turnery.engine.deck import Deck
from turnery.engine.player import Player
from turnery.engine.subclasses import TYPE_KEY, find_class

Path = tuple[Any, ...]


@cache
def plain(kind: Any) -> Any:
    """The annotation without marks, aliases and `| None`."""
    if get_origin(kind) is Annotated:
        return plain(get_args(kind)[0])
    if isinstance(kind, NewType):
        return plain(kind.__supertype__)
    if type(kind).__name__ == "TypeAliasType":
        return plain(kind.__value__)
    others = [each for each in get_args(kind) if each is not NoneType]
    return plain(others[0]) if _is_union(kind) and len(others) == 1 else kind


def _is_union(kind: Any) -> bool:
    return get_origin(kind) in (Union, UnionType)


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and dataclasses.is_dataclass(kind)


def stored_as(kind: Any, data: Any, path: Path, module: str) -> tuple[Any, Any, Path]:
    """The union's member or the subclass that `data` really is, with its bare form and path."""
    kind = plain(kind)
    if type(data) is not dict:
        return kind, data, path
    choices = get_args(kind) if _is_union(kind) else (kind,)
    if _is_union(kind) and MEMBER_KEY in data:
        member = next((each for each in choices if member_name(each) == data[MEMBER_KEY]), None)
        return stored_as(member, data[VALUE_KEY], (*path, VALUE_KEY), module)
    if is_wrapped(data):
        return kind, data[VALUE_KEY], (*path, VALUE_KEY)
    if TYPE_KEY in data:
        found = (find_class(each, data[TYPE_KEY], module) for each in choices if _is_record(each))
        kind = next(filter(None, found), kind)
    return kind, data, path


def parts(kind: Any, data: Any) -> list[tuple[Any, Any]]:
    """The key and annotation of each value directly inside bare `data`."""
    origin, args = get_origin(kind), get_args(kind)
    if origin in (list, Deck) or Ellipsis in args:
        return [(index, args[0]) for index in range(len(data))]
    if origin is tuple:
        return list(enumerate(args))
    if origin is dict and isinstance(data, list):  # keys that JSON cannot have are stored as pairs
        return [(index, tuple[args[0], args[1]]) for index in range(len(data))]  # type: ignore[valid-type]
    if origin is dict:
        return [(key, args[1]) for key in data]
    inside = _record_members(kind)
    return list(inside.items() if isinstance(data, dict) else enumerate(inside.values()))


@cache
def members(kind: type) -> dict[str, Any]:
    return hints_of(kind)


state_hints: Callable[[type], dict[str, Any]] = cache(state_fields._hints)


@cache
def _record_members(kind: Any) -> dict[str, Any]:
    if _is_record(kind) and not issubclass(kind, Player):
        return {field.name: members(kind)[field.name] for field in dataclasses.fields(kind)}
    return members(kind) if hasattr(kind, "_make") else {}


@cache
def holds(kind: Any, containers: tuple[type, ...]) -> bool:
    """Whether a value of this annotation can have one of `containers` anywhere in it."""
    waiting, met = [kind], set()
    while waiting:
        each = plain(waiting.pop())
        if get_origin(each) in containers:
            return True
        if each not in met:
            met.add(each)
            waiting += [*get_args(each), *_record_members(each).values()]
            waiting += each.__subclasses__() if _is_record(each) else ()
    return False
