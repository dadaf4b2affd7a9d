"""Keeps an object that is in two places one object once it is loaded.

It is stored in full in each place, and `links` lists the pairs of paths that lead to it. A path
names a holder and a field, and then counts its way down.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any

from turnery.engine.piece import Piece
from turnery.engine.rules_error import RulesError

Holders = Mapping[str, dict[str, Any]]
"""The values of the fields of the game, of each player and so on, each under a name."""
Path = list[Any]


def parts(value: Any) -> list[Any]:
    """The values directly inside `value`. Those of a dict are its keys and values, by turns."""
    if isinstance(value, (list, tuple, set, frozenset)):
        return list(value)
    if isinstance(value, dict):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, Piece):
        return [value.face]
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return []


def find_links(holders: Holders, shared: set[int]) -> list[list[Path]]:
    """For the objects whose ids are in `shared`: their first path, with each further one."""
    first: dict[int, tuple[Path, bool]] = {}
    links: list[list[Path]] = []

    def visit(value: Any, path: Path, in_set: bool) -> None:
        if id(value) in shared:
            if id(value) in first:
                earlier, earlier_in_set = first[id(value)]
                if in_set or earlier_in_set:
                    raise RulesError(
                        f"{earlier[1]} and {path[1]} share a {type(value).__name__}, and one has "
                        "it in a set: use a list"
                    )
                links.append([earlier, path])
                return
            first[id(value)] = path, in_set
        for index, part in enumerate(parts(value)):
            if type(part) not in (int, str):
                visit(part, [*path, index], in_set or isinstance(value, set | frozenset))

    for holder, fields in holders.items():
        for name, value in fields.items():
            visit(value, [holder, name], False)
    return links


def restore_links(holders: Holders, links: list[list[Path]]) -> None:
    """A link whose two ends no longer hold the same, because of `migrate`, is let go."""
    for source, target in links:
        try:
            original, copy = _at(holders, source), _at(holders, target)
        except LookupError:
            continue
        if _same(original, copy):
            if isinstance(original, Piece):  # as the live one was after both had been saved
                original.id, original.was_public = copy.id, copy.was_public
            fields = holders[target[0]]
            fields[target[1]] = _replaced(fields[target[1]], target[2:], original)


def _at(holders: Holders, path: Path) -> Any:
    value = holders[path[0]][path[1]]
    for index in path[2:]:
        value = parts(value)[index]
    return value


def _same(one: Any, other: Any) -> bool:
    if type(one) is not type(other):
        return False
    ours, theirs = parts(one), parts(other)
    if isinstance(one, set | frozenset) or not (ours or theirs or dataclasses.is_dataclass(one)):
        return bool(one == other)
    return len(ours) == len(theirs) and all(map(_same, ours, theirs))


def _replaced(value: Any, path: Path, new: Any) -> Any:
    if not path:
        return new
    inside, index = parts(value), path[0]
    inside[index] = part = _replaced(inside[index], path[1:], new)
    if isinstance(value, tuple):
        return tuple.__new__(type(value), inside)
    if isinstance(value, list):
        value[index] = part
    elif isinstance(value, dict):
        value.clear()
        for key, item in zip(inside[::2], inside[1::2], strict=True):
            value[key] = item
    elif isinstance(value, Piece):
        value.face = part
    else:
        object.__setattr__(value, dataclasses.fields(value)[index].name, part)
    return value
