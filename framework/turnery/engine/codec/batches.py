"""Saves and loads the items of a large collection together. See engine/columns.py.

Only values that cannot change have a batch, so none of them needs noting as met.
"""

from collections.abc import Collection, Mapping
from functools import lru_cache, partial
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

from turnery.engine.codec.base import Batch, Codec
from turnery.engine.columns import Unalike, as_dicts, cell_texts, exactly

Values = Collection[Any]


def of_scalars(types: frozenset[type]) -> Batch:
    return Batch(partial(exactly, types), partial(exactly, types))


def of_cells(kind: Any) -> Batch:
    parse = lru_cache(maxsize=8192)(kind.parse)

    def decode(data: Values) -> Values:
        try:
            return [*map(parse, exactly([str], data))]
        except ValueError:
            raise Unalike from None

    return Batch(lambda values: cell_texts(exactly([kind], values)), decode)


def of_choices(pairs: list[tuple[Any, Any]]) -> Batch | None:
    """For an enum or a literal, given each value with its data."""
    if not {type(data) for _value, data in pairs} <= {int, str}:
        return None

    def convert(table: Mapping[Any, Any], given: Values) -> Values:
        try:
            return [*map(table.__getitem__, zip(map(type, given), given, strict=True))]
        except (KeyError, TypeError):
            raise Unalike from None

    forth = {(type(value), value): data for value, data in pairs}
    back = {(type(data), data): value for value, data in pairs}
    return Batch(partial(convert, forth), partial(convert, back))


def of_tuples(kind: Any, item: Codec) -> Batch | None:
    """For tuples of any length."""

    def convert(given: type, wanted: type, values: Values) -> Values:
        exactly(item.scalars, [*chain.from_iterable(exactly([given], values))])
        return [*map(wanted, values)]

    is_simple = kind is tuple and item.scalars
    return (
        Batch(partial(convert, tuple, list), partial(convert, list, tuple)) if is_simple else None
    )


def of_fixed_tuples(kind: Any, items: list[Codec]) -> Batch | None:
    batches = [item.batch for item in items if item.batch]

    def rows(given: type, values: Values, way: int) -> "zip[Any]":
        if set(map(len, exactly([given], values))) != {len(batches)}:
            raise Unalike
        columns = zip(batches, zip(*values, strict=True), strict=True)
        return zip(*(batch[way](column) for batch, column in columns), strict=True)

    batch = Batch(
        lambda values: [*map(list, rows(kind, values, 0))],
        lambda data: [*map(tuple.__new__, repeat(kind), rows(list, data, 1))],
    )
    return batch if batches and len(batches) == len(items) else None


def of_records(kind: Any, fields: Mapping[str, Codec]) -> Batch | None:
    """For a frozen dataclass whose constructor takes its fields in order, and only sets them."""
    batches = {name: codec.batch for name, codec in fields.items() if codec.batch}
    encoders = {name: batch.encode for name, batch in batches.items()}

    def encode(values: Values) -> Values:
        exactly([kind], values)
        # Any other attribute would be lost.
        if kind.__dictoffset__ and set(map(len, map(vars, values))) != {len(encoders)}:
            raise Unalike
        return as_dicts(values, encoders)

    def decode(data: Values) -> Values:
        if [*chain.from_iterable(exactly([dict], data))] != [*batches] * len(data):
            raise Unalike
        columns = [each.decode([*map(itemgetter(name), data)]) for name, each in batches.items()]
        return [*map(kind, *columns)]

    code = kind.__init__.__code__
    in_order = tuple(batches) == tuple(fields) == code.co_varnames[1 : code.co_argcount]
    return Batch(encode, decode) if batches and in_order else None
