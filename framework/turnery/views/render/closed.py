"""Material code that can reach nothing that changes, and so gives the same every time.

A function is *closed* if it is given only fixed values, sets no attribute or item, and names only
simple built-ins, CONSTANTS of fixed values, cached functions and other closed functions.
"""

import dataclasses
import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from turnery.engine.text import Text
from turnery.views.render.constants import CACHED_FUNCTION, SCALARS

_BUILTINS = frozenset(
    {"abs", "all", "any", "bool", "chr", "divmod", "enumerate", "float", "int", "len", "max", "min"}
    | {"ord", "range", "reversed", "round", "sorted", "str", "sum", "tuple", "zip"}
)
_CHANGING_METHODS = {*dir(list), *dir(dict), *dir(set)} - {
    *(*dir(tuple), *dir(frozenset), "get", "items", "keys", "values")
}
_CHANGING_STEPS = (
    "IMPORT_",
    "DELETE_",
    "STORE_ATTR",
    "STORE_GLOBAL",
    "STORE_SUBSCR",
    "STORE_SLICE",
)


def is_fixed(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(is_fixed, value))
    return type(value) in SCALARS or type(value) is Text


def is_fixed_record(value: Any) -> bool:
    """A frozen dataclass or a named tuple, of fixed values."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = [getattr(value, field.name, None) for field in dataclasses.fields(value)]
        return bool(value.__dataclass_params__.frozen) and all(map(is_fixed, fields))  # type: ignore[attr-defined]
    is_named_tuple = isinstance(value, tuple) and not hasattr(value, "__dict__")
    return is_named_tuple and all(map(is_fixed, value))


@lru_cache(maxsize=1024)
def is_closed(function: FunctionType, record: type | None) -> bool:
    """`record` is the class of the fixed record that it is a method of, if any."""
    return _is_closed(function, record, set())


def _is_closed(function: Any, record: type | None, seen: set[FunctionType]) -> bool:
    if type(function) is not FunctionType or function.__closure__:
        return False
    if function in seen:
        return True
    seen.add(function)
    defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
    for step in _steps(function.__code__):
        if step.opname.startswith(_CHANGING_STEPS):
            return False
        if step.opname == "LOAD_GLOBAL":
            if not _is_closed_global(step.argval, function.__globals__, record, seen):
                return False
        elif step.opcode in dis.hasname and not _is_closed_attribute(step.argval, record, seen):
            return False
    return is_fixed(defaults)


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)


def _is_closed_global(
    name: str, names: dict[str, Any], record: type | None, seen: set[FunctionType]
) -> bool:
    if name not in names:
        return name in _BUILTINS
    value = names[name]
    is_constant = name.isupper() and is_fixed(value)
    return is_constant or type(value) is CACHED_FUNCTION or _is_closed(value, record, seen)


def _is_closed_attribute(name: str, record: Any, seen: set[FunctionType]) -> bool:
    if name in getattr(record, "_fields", ()):
        return True
    if dataclasses.is_dataclass(record) and any(f.name == name for f in dataclasses.fields(record)):
        return True
    if name.startswith(("_", "gi_", "cache_")) or name in _CHANGING_METHODS:
        return False
    if record is None or not hasattr(record, name):
        # Unless a built-in value has it, it may be something that was put on a record or function.
        return any(hasattr(kind, name) for kind in (str, int, float, tuple, frozenset, dict))
    member = getattr(record, name)
    return _is_closed(member.fget if type(member) is property else member, record, seen)
