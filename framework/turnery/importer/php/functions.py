"""The operators and library functions whose result follows from their arguments alone."""

import html
import math
import operator
import posixpath
import re
from collections.abc import Callable
from typing import Any

from turnery.importer.php.values import (
    MOST_ITEMS,
    Array,
    bounded,
    is_true,
    known,
    to_key,
    to_number,
    to_text,
)

_FORMAT = re.compile(r"%(?:([0-9])\$)?(0?[0-9]{0,2}(?:\.[0-9]{1,2})?)(.)")
_NUMERIC = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def _add(left: Any, right: Any) -> Any:
    if not isinstance(left, Array):
        return to_number(left) + to_number(right)
    union = left.copied()
    for key, value in right.items():
        if key not in union:
            union.put(key, value)
    return union


def _divide(left: float, right: float) -> float:
    return left / right if left % right else left // right


def _numeric(apply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: apply(to_number(left), to_number(right))


def _comparing(apply: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def compare(left: Any, right: Any) -> bool:
        if any(each is None or isinstance(each, bool) for each in (left, right)):
            return apply(is_true(left), is_true(right))
        if all(_NUMERIC.fullmatch(to_text(each)) for each in (left, right)):
            return apply(to_number(left), to_number(right))
        return apply(to_text(left), to_text(right))

    return compare


def _identical(left: Any, right: Any) -> bool:
    if isinstance(left, Array) and left and right:
        raise TypeError("arrays are not compared")
    return type(left) is type(right) and left == right


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    ".": lambda left, right: to_text(left) + to_text(right),
    "+": _add,
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "/": _numeric(_divide),
    "%": _numeric(lambda left, right: int(math.fmod(left, right))),
    "**": _numeric(lambda left, right: left ** min(right, 65)),
    "<<": _numeric(lambda left, right: left << min(right, 65)),
    ">>": _numeric(operator.rshift),
    "|": _numeric(operator.or_),
    "&": _numeric(operator.and_),
    "==": _comparing(operator.eq),
    "!=": _comparing(operator.ne),
    "<": _comparing(operator.lt),
    "<=": _comparing(operator.le),
    ">": _comparing(operator.gt),
    ">=": _comparing(operator.ge),
    "===": _identical,
    "!==": lambda left, right: not _identical(left, right),
}


def _merge(*arrays: Array) -> Array:
    merged = Array()
    for array in arrays:
        merged.merge(array)
    merged.place = arrays[-1].place if arrays else None
    return merged


def _keyed(*pairs: Any) -> Array:
    array = Array()
    for key, value in (pair for each in pairs for pair in each):
        array.put(key, value)
    return array


def _slice(array: Array, start: int, length: int | None = None) -> Array:
    return _merge(Array(list(array.items())[start:][:length]))


def _range(first: int, last: int, step: int = 1) -> Array:
    direction = 1 if first <= last else -1
    return Array.of(range(first, last + direction, abs(step) * direction))


def _sprintf(pattern: str, *values: Any) -> str:
    following = iter(values)

    def fill(hole: re.Match[str]) -> str:
        if hole[3] == "%":
            return "%"
        value = values[int(hole[1]) - 1] if hole[1] else next(following, None)
        return f"%{hole[2]}{hole[3]}" % (to_text(value) if hole[3] == "s" else to_number(value))

    _fits(pattern.count("%"), max((len(to_text(each)) for each in values), default=0))
    return _FORMAT.sub(fill, pattern)


def _fits(count: int, length: int) -> None:
    if count * length > 10 * MOST_ITEMS:
        raise ValueError("the text is too long")


def _implode(glue: str, items: Array) -> str:
    texts = [to_text(item) for item in items.values()]
    _fits(len(texts), len(glue) + max(map(len, texts), default=0))
    return glue.join(texts)


def _replace(old: str, new: Any, text: str) -> str:
    _fits(text.count(old), len(to_text(new)))
    return text.replace(old, to_text(new))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("totranslate", "clienttranslate", "_", "strval"), to_text),
    "array_combine": lambda keys, values: _keyed(zip(keys.values(), values.values(), strict=True)),
    "array_fill_keys": lambda keys, value: _keyed((key, value) for key in keys.values()),
    "array_flip": lambda array: _keyed((value, key) for key, value in array.items()),
    "array_key_exists": lambda key, array: to_key(key) in array,
    "array_keys": lambda array: Array.of(array.keys()),
    "array_merge": _merge,
    "array_replace": lambda *arrays: _keyed(*(array.items() for array in arrays)),
    "array_slice": _slice,
    "array_values": lambda array: Array.of(array.values()),
    "count": lambda array: len(array.keys()),
    "dirname": lambda path, levels=1: posixpath.normpath(path + "/.." * min(levels, 99)),
    "explode": lambda glue, text: Array.of(text.split(glue)),
    "html_entity_decode": html.unescape,
    "implode": _implode,
    "in_array": lambda item, array: any(OPERATORS["=="](item, each) for each in array.values()),
    "intval": lambda value: int(to_number(value)),
    "is_array": lambda value: isinstance(value, Array),
    "is_null": lambda value: value is None,
    "lcfirst": lambda text: text[:1].lower() + text[1:],
    "max": lambda *numbers: max(map(to_number, numbers)),
    "min": lambda *numbers: min(map(to_number, numbers)),
    "range": _range,
    "sprintf": _sprintf,
    "str_replace": _replace,
    "strtolower": str.lower,
    "strtoupper": str.upper,
    "trim": str.strip,
    "ucfirst": lambda text: text[:1].upper() + text[1:],
}


def is_library_function(name: str) -> bool:
    return name in _FUNCTIONS


def call_library_function(name: str, given: list[Any]) -> Any:
    return bounded(_FUNCTIONS[name](*map(known, given)))
