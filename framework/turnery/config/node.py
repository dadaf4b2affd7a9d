"""A value with its place in the file, and the readings that all four files share."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NoReturn, TypeVar

from turnery.config.errors import ConfigError, report
from turnery.config.syntax import MAX_DIGITS, Numeral, Pairs

T = TypeVar("T")

_INTEGER = re.compile(rf"-?[0-9]{{1,{MAX_DIGITS}}}")
_WHOLE_DECIMAL = re.compile(rf"({_INTEGER.pattern})\.0+")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_DUPLICATE = "duplicate key; the last content wins"


@dataclass(frozen=True)
class Node:
    """Reads one value leniently; refusals and warnings name its dotted path."""

    value: object
    file: str
    path: tuple[str, ...]
    warnings: list[str]

    @classmethod
    def root(cls, parsed: object, file: str) -> Node:
        """The top of a parsed file, with `$` keys dropped and repeated keys settled."""
        top = cls(parsed, file, (), [])
        return cls(top._tidied(), file, (), top.warnings)

    def _tidied(self) -> object:
        if isinstance(self.value, str):
            return _storable(self.value)
        if isinstance(self.value, list):
            return [item._tidied() for item in self.items()]
        if not isinstance(self.value, Pairs):
            return self.value
        content: dict[str, object] = {}
        for written, value in self.value.items:
            key = _storable(written)
            if not key.startswith("$"):
                child = self._child(key, value)
                if key in content:
                    child.warn(_DUPLICATE)
                content[key] = child._tidied()
        return content

    def _child(self, key: object, value: object) -> Node:
        return Node(value, self.file, (*self.path, str(key)), self.warnings)

    def _report(self, cause: str) -> str:
        return report(self.file, ".".join(key or '""' for key in self.path) or "(file)", cause)

    def warn(self, cause: str) -> None:
        self.warnings.append(self._report(cause))

    def refuse(self, cause: str) -> NoReturn:
        raise ConfigError(self._report(cause), self.path)

    def expected(self, what: str) -> NoReturn:
        self.refuse(f"expected {what}, found {self.shown}")

    @property
    def shown(self) -> str:
        """The value, short enough for a message."""
        if isinstance(self.value, dict):
            return "an object"
        if isinstance(self.value, list):
            return "a list" if self.value else "an empty list"
        if isinstance(self.value, Numeral):
            text = self.value.text
        else:
            text = json.dumps(self.value, ensure_ascii=False)
        return text if len(text) <= 60 else f"{text[:57]}..."

    @property
    def absent(self) -> bool:
        return self.value is None

    @property
    def empty(self) -> bool:
        return self.value in (None, [], {})

    # Containers

    def _object(self) -> dict[str, object]:
        if isinstance(self.value, dict):
            return self.value
        if self.value != []:  # PHP writes an empty map as []
            self.expected("an object")
        return {}

    def __getitem__(self, key: str) -> Node:
        return self._child(key, self._object().get(key))

    def required(self, key: str) -> Node:
        child = self[key]
        if child.absent:
            found = "expected a value, found null" if key in self._object() else "it is required"
            child.refuse(f"missing: {found}")
        return child

    def entries(self) -> dict[str, Node]:
        return {key: self[key] for key in self._object()}

    def warn_of_keys_beyond(self, known: Collection[str]) -> None:
        for key, child in self.entries().items():
            if key not in known:
                child.warn("unknown key; it has no effect")

    def numbered(self, *, skip: Collection[str] = ()) -> dict[int, Node]:
        """The entries of an object whose keys are integers."""
        entries: dict[int, Node] = {}
        for key, child in self.entries().items():
            if key in skip:
                continue
            if not _INTEGER.fullmatch(key):
                child.refuse("expected an integer as the key")
            if int(key) in entries:
                child.warn(_DUPLICATE)
            entries[int(key)] = child
        return entries

    def numbered_or_listed(self) -> dict[int, Node]:
        """Like `numbered`; in a list, the positions are the keys."""
        return dict(enumerate(self.items())) if isinstance(self.value, list) else self.numbered()

    def items(self) -> list[Node]:
        if not isinstance(self.value, list):
            self.expected("a list")
        return [self._child(position, item) for position, item in enumerate(self.value)]

    def one_or_many(self) -> list[Node]:
        return self.items() if isinstance(self.value, list) else [self]

    # Single values

    def optional(self, key: str, read: Callable[[Node], T], default: T) -> T:
        """`read` applied to the value under `key`, or the default if it is absent or null."""
        return default if self[key].absent else read(self[key])

    def integer(self) -> int:
        value = self.value
        if isinstance(value, int) and not isinstance(value, bool):
            return value
        if isinstance(value, str) and _INTEGER.fullmatch(value):
            return int(value)
        if isinstance(value, Numeral) and (whole := _WHOLE_DECIMAL.fullmatch(value.text)):
            return int(whole[1])
        return self.expected("an integer")

    def flag(self) -> bool:
        if self.value not in (0, 1, "0", "1"):  # true and false equal 1 and 0
            self.expected("true or false")
        return self.value in (1, "1")

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.expected("a string")
        return self.value

    def name(self) -> str:
        """A text that may have been written as a number."""
        if isinstance(self.value, Numeral):
            return self.value.text
        return str(self.value) if type(self.value) is int else self.text()


def _storable(text: str) -> str:
    """A lone `\\ud800` is valid JSON, but no page or database could encode it."""
    return _HALF_A_CHARACTER.sub("\ufffd", text)
