"""Says in a few words where two pieces of plain data differ."""

from typing import Any, NamedTuple

_LONGEST = 70


class Difference(NamedTuple):
    path: tuple[Any, ...]
    one: Any
    other: Any

    def __str__(self) -> str:
        change = f"from {brief(self.one)} to {brief(self.other)}"
        return f"{dotted(self.path)} {change}" if self.path else change


def first_difference(one: Any, other: Any, path: tuple[Any, ...] = ()) -> Difference | None:
    if one == other:
        return None
    if isinstance(one, dict) and isinstance(other, dict):
        for key in {**one, **other}:
            if found := first_difference(one.get(key), other.get(key), (*path, key)):
                return found
    elif isinstance(one, list) and isinstance(other, list):
        for index in range(max(len(one), len(other))):
            left, right = (side[index] if index < len(side) else None for side in (one, other))
            if found := first_difference(left, right, (*path, index)):
                return found
    return Difference(path, one, other)


def dotted(path: tuple[Any, ...]) -> str:
    parts = (f".{key}" if str(key).isidentifier() else f"[{key}]" for key in path)
    return "".join(parts).removeprefix(".")


def brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
