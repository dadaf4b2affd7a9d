"""A game's constants, made to match its views."""

from enum import Enum
from typing import Any


def as_in_views(value: Any) -> Any:
    """Replace each `Enum` in dicts, lists and tuples by its value, which is all that a view has."""
    if isinstance(value, Enum):
        return value.value
    if type(value) is dict:
        return {as_in_views(key): as_in_views(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(as_in_views, value))
    return value
