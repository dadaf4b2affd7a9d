"""Turns annotated values into JSON and back, checking their types both ways."""

import dataclasses
import json
import math
import reprlib
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from turnery.engine.deck import Deck
from turnery.engine.errors import RulesError
from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.random import Random, opaque_id
from turnery.engine.text import Text

_SCALARS: dict[Any, frozenset[type]] = {
    int: frozenset({int}),
    bool: frozenset({bool}),
    str: frozenset({str, Text}),
    NoneType: frozenset({NoneType}),
}
_SUPPORTED = (
    "int, float, bool, str, X | None, list, tuple, set, dict, Literal, Enum, dataclass, "
    "NamedTuple, Deck, Piece or Player"
)


class Mismatch(ValueError):
    """A value does not fit its annotation."""

    def __init__(self, expected: str, value: Any) -> None:
        super().__init__(f"expected {expected}, got {reprlib.repr(value)}")
        self.expected = expected


class PieceIds:
    """Names pieces as they are saved."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.count = 0
        self.in_public = False

    def name(self, piece: Piece[Any]) -> None:
        # A piece that leaves public sight gets a new id, or it could be followed through a hand.
        if piece.id is None or (piece.was_public and not self.in_public):
            self.count += 1
            piece.id = opaque_id(self.random, self.count)
        piece.was_public = self.in_public


@dataclasses.dataclass(frozen=True, slots=True)
class Codec:
    """How one annotation is saved and loaded."""

    encode: Callable[[Any, PieceIds], Any]
    decode: Callable[[Any, Sequence[Player]], Any]
    blank: Callable[[], Any] | None = None
    """Makes the value of a field that was given no default."""
    scalars: frozenset[type] = frozenset()
    """If not empty, the value is one of these types and is its own JSON."""
    has_deck: bool = False


def _expect(value: Any, kind: Any, name: str) -> Any:
    if not isinstance(value, kind):
        raise Mismatch(name, value)
    return value


def _scalar(types: frozenset[type], name: str, blank: Callable[[], Any] | None) -> Codec:
    def check(value: Any, _context: Any) -> Any:
        if type(value) not in types:
            raise Mismatch(name, value)
        return value

    return Codec(check, check, blank, types)


def _float(value: Any, _context: Any) -> Any:
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    raise Mismatch("float", value)


def _one_of(pairs: list[tuple[Any, Any]]) -> Codec:
    """A fixed set of values, each with its JSON."""
    name = "one of " + ", ".join(repr(data) for _value, data in pairs)

    def convert(given: Any, table: list[tuple[Any, Any]]) -> Any:
        for known, other in table:
            if type(known) is type(given) and known == given:
                return other
        raise Mismatch(name, given)

    reverse = [(data, value) for value, data in pairs]
    return Codec(lambda value, _: convert(value, pairs), lambda data, _: convert(data, reverse))


def _union(members: tuple[Any, ...]) -> Codec:
    blank = NoneType if NoneType in members else None
    if all(member in _SCALARS for member in members):
        name = " or ".join("None" if kind is NoneType else kind.__name__ for kind in members)
        return _scalar(frozenset().union(*(_SCALARS[kind] for kind in members)), name, blank)
    others = [member for member in members if member is not NoneType]
    inner = codec_for(others[0])
    if len(others) > 1:
        raise RulesError("a union may join only int, bool, str and None, or one type and None")
    return Codec(
        lambda value, ids: None if value is None else inner.encode(value, ids),
        lambda data, players: None if data is None else inner.decode(data, players),
        blank,
        has_deck=inner.has_deck,
    )


def _collection(kind: Any, item: Codec) -> Codec:
    scalars, name, unordered = item.scalars, kind.__name__, kind in (set, frozenset)

    def encode(value: Any, ids: PieceIds) -> list[Any]:
        if not isinstance(value, kind):
            raise Mismatch(name, value)
        if scalars and scalars.issuperset(map(type, value)):
            data = list(value)
        else:
            data = [item.encode(each, ids) for each in value]
        return sorted(data, key=repr) if unordered else data

    def decode(data: Any, players: Sequence[Player]) -> Any:
        return kind([item.decode(each, players) for each in _expect(data, list | tuple, "list")])

    return Codec(encode, decode, kind, has_deck=kind is Deck or item.has_deck)


def _fixed_tuple(items: list[Codec], build: Callable[[list[Any]], Any]) -> Codec:
    def paired(value: Any, kind: Any) -> "zip[tuple[Codec, Any]]":
        if not isinstance(value, kind) or len(value) != len(items):
            raise Mismatch(f"a tuple of {len(items)}", value)
        return zip(items, value, strict=True)

    return Codec(
        lambda value, ids: [item.encode(each, ids) for item, each in paired(value, tuple)],
        lambda data, players: build(
            [item.decode(each, players) for item, each in paired(data, list | tuple)]
        ),
    )


def _dict(key_type: Any, item: Codec) -> Codec:
    key = codec_for(key_type)
    write: Callable[[Any], str] = str if key_type is str else json.dumps
    read: Callable[[str], Any] = str if key_type is str else _json_key
    return Codec(
        lambda value, ids: {
            write(key.encode(name, ids)): item.encode(each, ids)
            for name, each in _expect(value, dict, "dict").items()
        },
        lambda data, players: {
            key.decode(read(name), players): item.decode(each, players)
            for name, each in _expect(data, dict, "dict").items()
        },
        dict,
        has_deck=item.has_deck,
    )


def _json_key(name: str) -> Any:
    try:
        return json.loads(name)
    except (TypeError, ValueError, RecursionError):
        raise Mismatch("a key in JSON", name) from None


def _dataclass(kind: Any) -> Codec:
    hints = get_type_hints(kind, include_extras=True)
    fields = {field.name: codec_for(hints[field.name]) for field in dataclasses.fields(kind)}

    def encode(value: Any, ids: PieceIds) -> dict[str, Any]:
        _expect(value, kind, kind.__name__)
        return {name: codec.encode(getattr(value, name), ids) for name, codec in fields.items()}

    def decode(data: Any, players: Sequence[Player]) -> Any:
        _expect(data, dict, kind.__name__)
        given = {name: c.decode(data[name], players) for name, c in fields.items() if name in data}
        try:
            return kind(**given)
        except TypeError:
            raise Mismatch(f"{kind.__name__} with {', '.join(fields)}", data) from None

    return Codec(encode, decode)


def _piece(face: Codec) -> Codec:
    def encode(piece: Any, ids: PieceIds) -> list[Any]:
        ids.name(_expect(piece, Piece, "Piece"))
        seats = sorted(piece.known_to)
        return [face.encode(piece.face, ids), piece.face_up, seats, piece.id, piece.was_public]

    def decode(data: Any, players: Sequence[Player]) -> Piece[Any]:
        if not isinstance(data, list) or len(data) != 5 or not isinstance(data[2], list):
            raise Mismatch("Piece", data)
        piece = Piece(face.decode(data[0], players), data[1])
        piece.known_to, piece.id, piece.was_public = set(data[2]), data[3], data[4]
        return piece

    return Codec(encode, decode)


def _player_at(seat: Any, players: Sequence[Player]) -> Player:
    if type(seat) is not int or not 1 <= seat <= len(players):
        raise Mismatch(f"a seat from 1 to {len(players)}", seat)
    return players[seat - 1]


def _generic(origin: Any, args: tuple[Any, ...]) -> Codec | None:
    if origin is Annotated:
        raise RulesError("Public and Private go round a whole field, as in Public[int | None]")
    if origin is Literal:
        return _one_of([(value, value) for value in args])
    if origin in (Union, UnionType):
        return _union(args)
    if origin is tuple and args[-1] is not Ellipsis:
        return _fixed_tuple([codec_for(arg) for arg in args], tuple)
    if origin in (list, Deck, tuple, set, frozenset):
        return _collection(origin, codec_for(args[0]))
    if origin is dict:
        return _dict(args[0], codec_for(args[1]))
    return _piece(codec_for(args[0])) if origin is Piece else None


def _class(kind: type) -> Codec | None:
    if kind in _SCALARS:
        return _scalar(_SCALARS[kind], kind.__name__, kind)
    if kind is float:
        return Codec(_float, _float, float)
    if issubclass(kind, Player):
        return Codec(lambda value, _: _expect(value, Player, "Player").seat, _player_at)
    if issubclass(kind, Enum):
        return _one_of([(member, member.value) for member in kind])
    if issubclass(kind, tuple) and hasattr(kind, "_make"):
        hints = get_type_hints(kind, include_extras=True)
        return _fixed_tuple([codec_for(hint) for hint in hints.values()], kind._make)
    return _dataclass(kind) if dataclasses.is_dataclass(kind) else None


@cache
def codec_for(annotation: Any) -> Codec:
    """The codec of a field's or an action argument's annotation."""
    codec = None
    if get_origin(annotation) and get_args(annotation):
        codec = _generic(get_origin(annotation), get_args(annotation))
    elif isinstance(annotation, type):
        codec = _class(annotation)
    if codec is None:
        raise RulesError(
            f"{annotation!r} cannot be saved. Use {_SUPPORTED}, and say what a container holds, "
            "as in list[int]"
        )
    return codec
