"""Draws each piece once.

A drawing is stored under everything that went into it, which purity.py has worked out. So it can
be neither stale nor another viewer's.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any

Reads = tuple[Any, ...]
"""The identity of a macro or a call block, followed by the values that it reads."""

Fields = tuple[tuple[str, ...] | None, ...]
"""For each of a macro's parameters, the only fields of it that are read, if that is known."""

_MOST_CHARACTERS = 3_000_000
_COST_OF_AN_ENTRY = 200
_OWN_KEY = frozenset({str, int, type(None)})  # not bool or float, since True == 1 == 1.0
_HIDES_ITS_CONTENT = re.compile(r" at 0x|<(?:Macro|LoopContext|Namespace|TemplateModule) ")


class Drawings:
    """What has been drawn so far for one game in one language."""

    def __init__(self) -> None:
        self._stored: dict[Hashable, dict[Hashable, str]] = {}
        self._size = 0

    def draw_each(
        self, reads: Reads | None, draw: Callable[..., str], *columns: Sequence[Any]
    ) -> list[str]:
        """`draw` for each row of the columns, which are its arguments."""
        if reads is None:
            return list(map(draw, *columns))
        simple = [_OWN_KEY.issuperset(map(type, column)) for column in columns]
        context = (repr(reads), *simple)
        keyed = [
            each if simple[index] else [*map(repr, each)] for index, each in enumerate(columns)
        ]
        stored = self._stored.get(context, {})
        try:
            return list(map(stored.__getitem__, zip(*keyed, strict=True)))
        except KeyError:
            return [
                stored.get(key) or self._keep(context, key, draw(*row))
                for key, *row in zip(zip(*keyed, strict=True), *columns, strict=True)
            ]

    def macro(self, macro: Callable[..., str], reads: Reads, fields: Fields) -> Callable[..., str]:
        """The macro, remembering what it gave."""
        context = repr(reads)

        def remembering(*args: Any, **kwargs: Any) -> str:
            key = repr([*map(_part_read, args, fields), args[len(fields) :], kwargs])
            if (stored := self._stored.get(context)) and key in stored:
                return stored[key]
            return self._keep(context, key, macro(*args, **kwargs))

        return remembering

    def _keep(self, context: Hashable, key: Hashable, html: str) -> str:
        inputs = f"{context}{key}"
        if not _HIDES_ITS_CONTENT.search(inputs):
            self._size += len(inputs) + len(html) + _COST_OF_AN_ENTRY
            if self._size > _MOST_CHARACTERS:
                self._stored, self._size = {}, 0
            self._stored.setdefault(context, {})[key] = html
        return html


def _part_read(value: Any, fields: tuple[str, ...] | None) -> Any:
    if fields is not None and type(value) is dict:
        try:
            return {field: value[field] for field in fields}
        except KeyError:  # a method of dict, which may read all of it
            pass
    return value
