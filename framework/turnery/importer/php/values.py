"""PHP's values, and its rules for turning one kind into another."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from turnery.importer.files import Place

MOST_ITEMS = 100_000
LONGEST_TEXT = 1_000_000
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_LEADING_NUMBER = re.compile(r"\s*[-+]?[0-9]{1,18}(\.[0-9]+)?")


@dataclass(frozen=True)
class Unknown:
    """What only running the code would tell. Two are equal if they are written alike."""

    code: str
    why: str = field(compare=False)
    place: Place = field(compare=False)


class Unreadable(Exception):
    """Carries an `Unknown` out of the expression that needed its value."""

    def __init__(self, unknown: Unknown) -> None:
        self.unknown = unknown


class Array(dict[Any, Any]):
    """An ordered map. Once it has been given to anything, it is copied and never changed."""

    place: Place | None = None
    _next = 0

    @classmethod
    def of(cls, items: Any) -> "Array":
        array = cls()
        for item in items:
            array.append(item)
        return array

    def put(self, key: Any, value: Any) -> None:
        key = to_key(key)
        if len(self) >= MOST_ITEMS:
            raise ValueError("the array is too long")
        self[key] = value
        if isinstance(key, int):
            self._next = max(self._next, key + 1)

    def append(self, value: Any) -> None:
        self.put(self._next, value)

    def merge(self, other: "Array") -> None:
        """As `array_merge` and `...` do: numbered entries are numbered anew."""
        for key, value in other.items():
            self.put(self._next if isinstance(key, int) else key, value)

    def copied(self) -> "Array":
        array = type(self)(self)
        array.place, array._next = self.place, self._next
        return array

    @property
    def is_list(self) -> bool:
        return list(self) == list(range(len(self)))


@dataclass(eq=False)
class Instance:
    """An object or an enum's case. `kind` is its class, if that is one of the project's."""

    kind: Any
    properties: dict[str, Any] = field(default_factory=dict)
    base_arguments: Array | None = None
    """What its constructor passed to a base class outside the project."""


def known(value: Any) -> Any:
    if isinstance(value, Unknown):
        raise Unreadable(value)
    return value


def to_key(value: Any) -> Any:
    if isinstance(value, Unknown):
        return value
    if isinstance(value, bool | int | float):
        return int(value)
    text = to_text(value)
    return int(text) if _INTEGER.fullmatch(text) else text


def to_text(value: Any) -> str:
    if known(value) is None or isinstance(value, bool):
        return "1" if value else ""
    if isinstance(value, float):
        return f"{value:.14g}"
    if not isinstance(value, int | str):
        raise TypeError("it is no text")
    return str(value)


def to_number(value: Any) -> int | float:
    if isinstance(value, int | float):
        return value + 0
    match = _LEADING_NUMBER.match(to_text(value))
    return 0 if not match else float(match[0]) if match[1] else int(match[0])


def is_true(value: Any) -> bool:
    return bool(known(value)) and value != "0"


def bounded(value: Any) -> Any:
    """A result, unless it is such that a few more steps could fill the memory."""
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        raise ValueError("the text is too long")
    if isinstance(value, int | float) and not (abs(value) < 2**64 and math.isfinite(value)):
        raise ValueError("the number is too large")
    return value
