"""Finds, in a stored state, each value that a viewer may not know."""

import dataclasses
from collections.abc import Iterator
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from turnery.engine.deck import Deck
from turnery.engine.fields import layout_of
from turnery.engine.marks import Visibility
from turnery.engine.piece import Piece
from turnery.engine.position import Saved
from turnery.engine.setup import Rules
from turnery.studio.check.difference import dotted

Path = tuple[Any, ...]


class Secret(NamedTuple):
    path: Path
    value: Any
    kind: Any
    """Its annotation."""
    is_card: bool
    """One of many, which can change places with others of its kind. Otherwise it stands alone."""

    @property
    def field(self) -> Path:
        """The same for every seat and every index."""
        return (*(key for key in self.path if isinstance(key, str)), self.kind)

    def __str__(self) -> str:
        holder, *rest = self.path
        name = f"seat {rest.pop(0) + 1}'s " if holder == "players" else ""
        return name + dotted(tuple(rest))


def secrets_in(rules: Rules, state: Saved, viewer: int | None) -> list[Secret]:
    """Outer values come before those inside them."""
    holders: list[tuple[type, Path, Saved, bool]] = [(rules.game, ("game",), state["game"], False)]
    for index, data in enumerate(state["players"]):
        holders.append((rules.player, ("players", index), data, index + 1 == viewer))
    found: list[Secret] = []
    for kind, path, data, is_owner in holders:
        for field in layout_of(kind).fields:
            audience, hint = field.audience, _hints(kind)[field.name]
            shown = audience is Visibility.EVERYONE or (is_owner and audience is Visibility.OWNER)
            found += _walk(hint, data[field.name], (*path, field.name), viewer, not shown)
    return found


def _walk(kind: Any, data: Any, path: Path, viewer: int | None, hidden: bool) -> Iterator[Secret]:
    kind = _plain(kind)
    if data is None or not (hidden or _holds(kind, (Piece,))):
        return
    if get_origin(kind) is Piece:
        face, face_up, known_to = data[:3]
        if not face_up and viewer not in known_to:
            yield Secret((*path, 0), face, _plain(get_args(kind)[0]), is_card=True)
        return
    # A pile is never replaced as a whole: which cards it holds is often plain from the rest.
    if hidden and not _holds(kind, (Piece, Deck)):
        yield Secret(path, data, kind, is_card=False)
    is_row = get_origin(kind) in (list, Deck) or Ellipsis in get_args(kind)
    for key, inner in _parts(kind, data):
        if is_row and not _holds(inner, (Piece, Deck, list, dict)):
            if data[key] is not None:
                yield Secret((*path, key), data[key], _plain(inner), is_card=True)
        else:
            yield from _walk(inner, data[key], (*path, key), viewer, hidden)


def _parts(kind: Any, data: Any) -> list[tuple[Any, Any]]:
    """The key and annotation of each value directly inside `data`."""
    origin, args = get_origin(kind), get_args(kind)
    if origin in (list, Deck) or Ellipsis in args:
        return [(index, args[0]) for index in range(len(data))]
    if origin is tuple:
        return list(enumerate(args))
    if origin is dict:
        return [(key, args[1]) for key in data]
    members = _members(kind)
    return list(members.items() if isinstance(data, dict) else enumerate(members.values()))


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


@cache
def _members(kind: Any) -> dict[str, Any]:
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return {field.name: _hints(kind)[field.name] for field in dataclasses.fields(kind)}
    return _hints(kind) if hasattr(kind, "_make") else {}


@cache
def _plain(kind: Any) -> Any:
    """The annotation without `| None`."""
    if get_origin(kind) is Annotated:
        return _plain(get_args(kind)[0])
    others = [each for each in get_args(kind) if each is not NoneType]
    return others[0] if get_origin(kind) in (Union, UnionType) and len(others) == 1 else kind


@cache
def _holds(kind: Any, containers: tuple[type, ...]) -> bool:
    inner = (*get_args(kind), *_members(kind).values())
    return get_origin(kind) in containers or any(_holds(each, containers) for each in inner)
