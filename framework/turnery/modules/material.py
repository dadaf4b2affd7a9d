"""A game's constants, made to match its views."""

from enum import Enum
from typing import Any

from turnery.engine.cells import Cell


def as_in_views(value: Any) -> Any:
    """Replace each `Enum` in dicts, lists and tuples by its value, and each cell by its text."""
    if isinstance(value, Cell):
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if type(value) is dict:
        return {as_in_views(key): as_in_views(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(as_in_views, value))
    return value
