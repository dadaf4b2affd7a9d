"""What in a game's material never changes, and copies for a template that would change it."""

import copy
import dataclasses
from collections.abc import Iterable
from enum import Enum
from fractions import Fraction
from functools import cache
from types import (
    BuiltinFunctionType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any

from turnery.engine.text import Text

SCALARS = frozenset({str, int, float, bool, type(None)})
CACHED_FUNCTION = type(cache(len))
_FUNCTIONS = (FunctionType, MethodType, BuiltinFunctionType, CACHED_FUNCTION)
_FIXED = (Text, Enum, range, Fraction, *_FUNCTIONS)


class ChangesMaterial(BaseException):
    """The template is about to change what all viewers share. Nothing may catch this on its way."""


class Material:
    """A survey of the material, by the `id` of each thing in it."""

    def __init__(self, material: Any) -> None:
        self.value = material
        self.constant: dict[int, Any] = {}
        """What a key may name by its identity. Holding it keeps its id from being used again."""
        self.changeable: dict[int, Any] = {}
        """What a template could change by calling a method."""
        self._seen: dict[int, Any] = {}
        self._game_code_runs = False
        self._survey(material, in_object=False)

    def include(self, value: Any) -> bool:
        """Take in what one of its objects has worked out and kept. Says whether it is constant."""
        return self._survey(value, in_object=True)

    def note_game_code(self) -> bool:
        """The game's code may change the lists in its objects. Says whether this is news."""
        if self._game_code_runs:
            return False
        self._game_code_runs = True
        self._seen.clear()
        self.constant.clear()
        self._survey(self.value, in_object=False)
        return True

    def _survey(self, value: Any, in_object: bool) -> bool:
        if type(value) in SCALARS:
            return True
        if id(value) in self._seen:
            return id(value) in self.constant
        self._seen[id(value)] = value
        if isinstance(value, _FIXED):
            is_constant = True
        elif isinstance(value, type | ModuleType):
            is_constant = False
        else:
            is_own = type(value) in (dict, list) and not (in_object and self._game_code_runs)
            is_frozen = isinstance(value, tuple | frozenset) or _is_frozen(value)
            if not is_frozen:
                self.changeable[id(value)] = value
            # Lists and dicts outside objects are the module's copies, which the game can't reach.
            inside = in_object or type(value) not in (dict, list, tuple)
            contents = [self._survey(each, inside) for each in _contents(value)]
            is_constant = (is_own or is_frozen) and all(contents)
        if is_constant:
            self.constant[id(value)] = value
        return is_constant

    def copy(self) -> Any:
        """A copy that shares nothing changeable with the original."""
        shared = {
            number: value
            for number, value in self._seen.items()
            if isinstance(value, (*_FIXED, ModuleType, MappingProxyType))
        }
        return copy.deepcopy(self.value, shared)


def _is_frozen(value: Any) -> bool:
    return dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen  # type: ignore[union-attr]


def _contents(value: Any) -> Iterable[Any]:
    if isinstance(value, dict | MappingProxyType):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset):
        return value
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    return list(getattr(value, "__dict__", {}).values())
