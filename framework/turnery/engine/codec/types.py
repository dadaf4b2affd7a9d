"""Chooses the codec for an annotation, and has those of single values and unions."""

import dataclasses
import math
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, Flag
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NewType, Union, get_args, get_origin

from turnery.engine.cells import Cell
from turnery.engine.codec import batches
from turnery.engine.codec.base import Codec, Loading, Mismatch, Saving, expect
from turnery.engine.codec.containers import VALUE_KEY, collection, fixed_tuple, mapping, piece
from turnery.engine.codec.records import dataclass_codec, hints_of
from turnery.engine.deck import Deck
from turnery.engine.message import Text, text_from
from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.rules_error import RulesError
from turnery.engine.subclasses import TYPE_KEY, in_unions
from turnery.engine.visibility import PLAIN, export_message

MEMBER_KEY = "$as"
_SUPPORTED = (
    "int, float, bool, str, list, tuple, set, dict, Literal, Enum, dataclass, NamedTuple, Deck, "
    "Piece, Player or a union of these"
)


def _scalar(types: frozenset[type], name: str, blank: Callable[[], Any] | None) -> Codec:
    takes_text = str in types

    def encode(value: Any, saving: Saving) -> Any:
        if type(value) in types:
            return value
        if not (takes_text and type(value) is Text):
            raise Mismatch(name, value)
        if not saving.is_stored:
            return str(value)
        if value.stored is None:
            value.stored = export_message(value, worded=True)
        return value.stored | {"$english": str(value)}

    def decode(data: Any, loading: Loading) -> Any:
        if type(data) in types:
            return data
        if takes_text and type(data) is Text:
            return str(data)
        if not (takes_text and loading.is_stored and type(data) is dict and "$english" in data):
            raise Mismatch(name, data)
        return text_from({k: each for k, each in data.items() if k != "$english"}, data["$english"])

    return Codec(encode, decode, blank, types, batch=batches.of_scalars(types))


def _float(value: Any, _context: Any) -> Any:
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    raise Mismatch("float", value)


def _as_json(value: Any) -> Any:
    """A constant as a client spells it. An enum whose value is no JSON goes by its name."""
    if isinstance(value, Enum):
        with suppress(RulesError):
            return _as_json(value.value)
        return value.name
    if type(value) in (tuple, list):
        return [_as_json(item) for item in value]
    if type(value) in PLAIN or (type(value) is float and math.isfinite(value)):
        return value
    if type(value) is Text or isinstance(value, Cell):
        return str(value)
    raise RulesError(f"{value!r} cannot be saved")


def _one_of(values: list[Any]) -> Codec:
    """A fixed set of values."""
    pairs = [(value, _as_json(value)) for value in values]
    name = "one of " + ", ".join(repr(data) for _value, data in pairs)
    if len({repr(data) for _value, data in pairs}) < len(pairs):
        raise RulesError(f"two of these values would be saved alike: {name}")

    def convert(given: Any, table: list[tuple[Any, Any]]) -> Any:
        for known, other in table:
            if type(known) is type(given) and known == given:
                return other
        raise Mismatch(name, given)

    reverse = [(data, value) for value, data in pairs]
    return Codec(
        lambda value, _: convert(value, pairs),
        lambda data, _: convert(data, reverse),
        batch=batches.of_choices(pairs),
    )


def _flags(kind: type[Flag]) -> Codec:
    def decode(data: Any, _loading: Loading) -> Flag:
        with suppress(ValueError):
            if type(data) is int:
                return kind(data)
        raise Mismatch(kind.__name__, data)

    return Codec(lambda value, _: expect(value, kind, kind.__name__).value, decode)


def member_name(hint: Any) -> str:
    """What a union calls one of its members. It names no module, so it outlasts a reload."""
    if get_origin(hint) is Literal:
        return "Literal"
    name = "|" if get_origin(hint) in (Union, UnionType) else getattr(hint, "__name__", "...")
    inner = ", ".join(map(member_name, get_args(hint)))
    return f"{name}[{inner}]" if inner else name


def _union(members: tuple[Any, ...]) -> Codec:
    blank = NoneType if NoneType in members else None
    scalars = frozenset(member for member in members if member in PLAIN)
    others = [member for member in members if member not in PLAIN]
    name = " or ".join("None" if kind is NoneType else member_name(kind) for kind in members)
    plain = _scalar(scalars, name, blank)
    if not others:
        return plain
    if len(others) > 1 or scalars - {NoneType}:
        return _mixed_union(plain, others, name)
    inner = codec_for(others[0])
    return Codec(
        lambda value, saving: None if value is None else inner.encode(value, saving),
        lambda data, loading: None if data is None else inner.decode(data, loading),
        blank,
        has_deck=inner.has_deck,
    )


def _mixed_union(plain: Codec, others: list[Any], name: str) -> Codec:
    """A dataclass is told by its `$type`. Anything else is stored as `{"$as", "$value"}`."""
    records = {kind: codec_for(kind) for kind in others if hasattr(kind, "__dataclass_fields__")}
    rest = [(member_name(kind), codec_for(kind)) for kind in others if kind not in records]
    in_unions.update(records)

    def encode(value: Any, saving: Saving) -> Any:
        if type(value) in plain.scalars or (type(value) is Text and str in plain.scalars):
            return plain.encode(value, saving)
        for kind in type(value).__mro__:
            if kind in records:
                return records[kind].encode(value, saving) | {TYPE_KEY: type(value).__name__}
        for label, codec in rest:
            met = len(saving.met)
            try:
                data = codec.encode(value, saving)
            except Mismatch:
                del saving.met[met:]
            else:
                return {MEMBER_KEY: label, VALUE_KEY: data} if saving.is_stored else data
        raise Mismatch(name, value)

    def decode(data: Any, loading: Loading) -> Any:
        codecs = [plain, *(codec for _label, codec in rest), *records.values()]
        if type(data) is dict and loading.is_stored and MEMBER_KEY in data:
            codecs = [codec for label, codec in rest if label == data[MEMBER_KEY]]
            data = data.get(VALUE_KEY)
        elif type(data) is dict and TYPE_KEY in data:
            exact = [codec for kind, codec in records.items() if kind.__name__ == data[TYPE_KEY]]
            codecs = exact or [*records.values(), *codecs]
        for codec in codecs:
            with suppress(Mismatch):
                return codec.decode(data, loading)
        raise Mismatch(name, data)

    if len(dict(rest)) < len(rest) or len({kind.__name__ for kind in records}) < len(records):
        raise RulesError(f"two members of the union {name} have the same name")
    return Codec(encode, decode, plain.blank)


def _player_at(seat: Any, loading: Loading) -> Player:
    if type(seat) is not int or not 1 <= seat <= len(loading.players):
        raise Mismatch(f"a seat from 1 to {len(loading.players)}", seat)
    return loading.players[seat - 1]


def _is_cell(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Cell)


def _cell(kind: Any) -> Codec:
    def encode(value: Any, _saving: Saving) -> str:
        if type(value) is not kind or not type(value[0]) is type(value[1]) is int:
            raise Mismatch(f"a {kind.__name__} of whole numbers", value)
        return f"{value[0]},{value[1]}"

    def decode(data: Any, _loading: Loading) -> Any:
        with suppress(ValueError):
            if type(data) is kind or (type(data) is str and len(data) < 40):
                return kind.parse(str(data))
        raise Mismatch('a cell such as "2,-1"', data)

    return Codec(encode, decode, batch=batches.of_cells(kind))


def _generic(origin: Any, args: tuple[Any, ...]) -> Codec | None:
    if origin is Annotated:
        raise RulesError("Public and Private go round a whole field, as in Public[int | None]")
    if origin is Literal:
        return _one_of(list(args))
    if origin in (Union, UnionType):
        literals = [value for arg in args if get_origin(arg) is Literal for value in get_args(arg)]
        others = tuple(arg for arg in args if get_origin(arg) is not Literal)
        joined: Any = Literal[tuple(literals)]
        return _union((*others, joined) if literals else others)
    if origin is tuple and args[-1] is not Ellipsis:
        return fixed_tuple([codec_for(arg) for arg in args])
    if origin in (list, Deck, tuple, set, frozenset):
        return collection(origin, codec_for(args[0]))
    if origin is dict:
        return mapping(codec_for(args[0]), codec_for(args[1]), args[0] is str or _is_cell(args[0]))
    return piece(codec_for(args[0])) if origin is Piece else None


_being_read: set[type] = set()


def _named_tuple(kind: Any) -> Codec:
    if kind in _being_read:
        raise RulesError(f"{kind.__name__} holds its own kind: make it a dataclass")
    hints = hints_of(kind)
    if not hints.keys() >= set(kind._fields):
        raise RulesError(f"{kind.__name__} needs annotations: derive it from typing.NamedTuple")
    _being_read.add(kind)
    try:
        return fixed_tuple([codec_for(hints[name]) for name in kind._fields], kind)
    finally:
        _being_read.remove(kind)


def _class(kind: type) -> Codec | None:
    if kind in PLAIN:
        return _scalar(frozenset({kind}), kind.__name__, kind)
    if kind is float:
        return Codec(_float, _float, float)
    if issubclass(kind, Player):
        return Codec(lambda value, _: expect(value, Player, "Player").seat, _player_at)
    if issubclass(kind, Enum):
        return _flags(kind) if issubclass(kind, Flag) else _one_of(list(kind))
    if issubclass(kind, Cell):
        return _cell(kind)
    if issubclass(kind, tuple) and hasattr(kind, "_make"):
        return _named_tuple(kind)
    return dataclass_codec(kind, codec_for) if dataclasses.is_dataclass(kind) else None


@cache
def codec_for(annotation: Any) -> Codec:
    """The codec of a field's or an action argument's annotation."""
    codec = None
    if isinstance(annotation, NewType):
        codec = codec_for(annotation.__supertype__)
    elif type(annotation).__name__ == "TypeAliasType":
        codec = codec_for(annotation.__value__)
    elif get_origin(annotation) and get_args(annotation):
        codec = _generic(get_origin(annotation), get_args(annotation))
    elif isinstance(annotation, type):
        codec = _class(annotation)
    if codec is None:
        raise RulesError(
            f"{annotation!r} cannot be saved. Use {_SUPPORTED}, and say what a container holds, "
            "as in list[int]"
        )
    return codec
