"""Codecs for lists, tuples, sets, dicts, decks and pieces.

A value of exactly the annotated class is stored bare. One of a subclass, such as a `Counter` in a
`dict` field, is stored as `{"$type": its name, "$value": the bare form}`.
"""

import json
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from turnery.engine.codec import batches
from turnery.engine.codec.base import Codec, Loading, Mismatch, Saving, expect
from turnery.engine.columns import MANY, Unalike
from turnery.engine.deck import Deck
from turnery.engine.message import Text
from turnery.engine.piece import Piece
from turnery.engine.subclasses import TYPE_KEY, WATCHED

VALUE_KEY = "$value"
_FACTORIES: dict[str, Any] = {
    kind.__name__: kind for kind in (int, float, str, bool, list, set, dict, Deck, Counter)
}
_OWN_SLOTS = {"__dict__", "__weakref__", *Piece.__slots__}


def is_wrapped(data: Any) -> bool:
    return type(data) is dict and TYPE_KEY in data and VALUE_KEY in data


def _wrap(base: type, value: Any, data: Any, saving: Saving) -> Any:
    if WATCHED in vars(type(value)):  # in a pause, or a copy of a watched object
        value.__class__ = type(value).__base__
    if not saving.is_stored or type(value) is base:
        return data
    slots = {name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())}
    if getattr(value, "__dict__", None) or slots - _OWN_SLOTS:
        raise Mismatch(f"a {base.__name__} with no attributes of its own (use a dataclass)", value)
    wrapped = {TYPE_KEY: saving.name_class(base, value), VALUE_KEY: data}
    if isinstance(value, defaultdict) and (factory := value.default_factory) is not None:
        if _FACTORIES.get(getattr(factory, "__name__", "")) is not factory:
            raise Mismatch(f"a defaultdict of one of {', '.join(_FACTORIES)}", value)
        wrapped["$default"] = getattr(factory, "__name__", "")
    return wrapped


def _unwrap(base: type, data: Any, loading: Loading, decode: Callable[[Any, Loading], Any]) -> Any:
    """Builds the subclass without its `__init__`, whose arguments could be anything."""
    if not loading.is_stored:
        raise Mismatch(base.__name__, data)
    kind, bare = loading.class_named(base, data[TYPE_KEY]), decode(data[VALUE_KEY], loading)
    if base in (tuple, frozenset):
        return base.__new__(kind, bare)
    value = base.__new__(kind)  # type: ignore[call-overload]
    if base is Piece:
        for name in Piece.__slots__:
            setattr(value, name, getattr(bare, name))
    elif base is dict:
        (OrderedDict if isinstance(value, OrderedDict) else dict).update(value, bare)
        if "$default" in data:
            value.default_factory = _FACTORIES[data["$default"]]
    else:
        (set.update if base is set else list.extend)(value, bare)
    return value


def collection(kind: Any, item: Codec) -> Codec:
    scalars, name, unordered = item.scalars, kind.__name__, kind in (set, frozenset)
    is_mutable = kind not in (tuple, frozenset)

    def encode(value: Any, saving: Saving) -> Any:
        if not isinstance(value, kind):
            raise Mismatch(name, value)
        if is_mutable:
            saving.met.append(id(value))
        if unordered:
            data = _in_order(value, item, saving)
        elif scalars.issuperset(map(type, value)):
            data = list(value)
        else:
            data = _encoded(item, value, saving)
        return data if type(value) is kind else _wrap(kind, value, data, saving)

    def decode(data: Any, loading: Loading) -> Any:
        if type(data) is not list and is_wrapped(data):
            return _unwrap(kind, data, loading, decode)
        if scalars.issuperset(map(type, expect(data, list | tuple, "list"))):
            return kind(data)
        if len(data) >= MANY and item.batch and loading.is_stored:
            with suppress(Unalike):
                return kind(item.batch.decode(data))
        return kind([item.decode(each, loading) for each in data])

    return Codec(
        encode,
        decode,
        kind,
        has_deck=kind is Deck or item.has_deck,
        batch=batches.of_tuples(kind, item),
    )


def _encoded(item: Codec, values: Any, saving: Saving) -> list[Any]:
    if len(values) >= MANY and item.batch and saving.is_stored:
        with suppress(Unalike):
            return list(item.batch.encode(values))
    return [item.encode(each, saving) for each in values]


def _in_order(value: Any, item: Codec, saving: Saving) -> list[Any]:
    pairs = sorted([(item.encode(each, saving), each) for each in value], key=_by_data)
    if saving.is_final and isinstance(value, set):
        # A set's order depends on its history, so give it the history that a loaded one has.
        set.clear(value)
        set.update(value, [each for _data, each in pairs])
    return [data for data, _each in pairs]


def _by_data(pair: tuple[Any, Any]) -> str:
    return repr(pair[0])


def fixed_tuple(items: list[Codec], kind: Any = tuple) -> Codec:
    def paired(value: Any, kinds: Any) -> "zip[tuple[Codec, Any]]":
        if not isinstance(value, kinds) or len(value) != len(items):
            raise Mismatch(f"a tuple of {len(items)}", value)
        return zip(items, value, strict=True)

    def encode(value: Any, saving: Saving) -> Any:
        data = [item.encode(each, saving) for item, each in paired(value, tuple)]
        if type(value) is tuple and kind is not tuple and saving.is_stored:
            return {TYPE_KEY: "tuple", VALUE_KEY: data}
        return data if type(value) is kind else _wrap(tuple, value, data, saving)

    def decode(data: Any, loading: Loading) -> Any:
        if is_wrapped(data):
            return _unwrap(tuple, data, loading, decode)
        parts = [item.decode(each, loading) for item, each in paired(data, list | tuple)]
        return tuple.__new__(kind, parts)

    return Codec(encode, decode, batch=batches.of_fixed_tuples(kind, items))


def mapping(key: Codec, item: Codec, has_text_keys: bool) -> Codec:
    def together(given: dict[Any, Any], way: int) -> dict[Any, Any]:
        if not (has_text_keys and key.batch and item.batch):
            raise Unalike
        return dict(zip(key.batch[way](given), item.batch[way](given.values()), strict=True))

    def encode(value: Any, saving: Saving) -> Any:
        saving.met.append(id(expect(value, dict, "dict")))
        if (
            len(value) >= MANY
            and type(value) is dict
            and saving.is_stored
            and TYPE_KEY not in value
        ):
            with suppress(Unalike):
                return together(value, 0)
        pairs = [[key.encode(k, saving), item.encode(each, saving)] for k, each in value.items()]
        if not has_text_keys:
            data = {str(k) if type(k) is int else json.dumps(k): each for k, each in pairs}
        elif saving.is_stored and (TYPE_KEY in value or Text in map(type, value)):
            is_plain = type(value) is dict
            return (
                {TYPE_KEY: "dict", VALUE_KEY: pairs}
                if is_plain
                else _wrap(dict, value, pairs, saving)
            )
        else:
            data = dict(pairs)
        if len(data) < len(pairs):
            raise Mismatch("keys that differ in what is stored of them", value)
        return data if type(value) is dict else _wrap(dict, value, data, saving)

    def decode_bare(data: Any, loading: Loading) -> dict[Any, Any]:
        if type(data) is dict and len(data) >= MANY and loading.is_stored:
            with suppress(Unalike):
                return together(data, 1)
        if type(data) is list and loading.is_stored:
            pairs = data
        elif has_text_keys:
            pairs = expect(data, dict, "dict").items()
        else:
            pairs = [(_json_key(k), each) for k, each in expect(data, dict, "dict").items()]
        return {key.decode(k, loading): item.decode(each, loading) for k, each in pairs}

    def decode(data: Any, loading: Loading) -> Any:
        if loading.is_stored and is_wrapped(data):
            return _unwrap(dict, data, loading, decode_bare)
        return decode_bare(expect(data, dict, "dict"), loading)

    return Codec(encode, decode, dict, has_deck=item.has_deck)


def _json_key(name: str) -> Any:
    try:
        return json.loads(name)
    except (TypeError, ValueError, RecursionError):
        raise Mismatch("a key in JSON", name) from None


def piece(face: Codec) -> Codec:
    def encode(value: Any, saving: Saving) -> Any:
        saving.met.append(id(expect(value, Piece, "Piece")))
        saving.name_piece(value)
        value.face_up = bool(value.face_up)
        seats = sorted(value.known_to)
        data = [face.encode(value.face, saving), value.face_up, seats, value.id, value.was_public]
        return data if type(value) is Piece else _wrap(Piece, value, data, saving)

    def decode(data: Any, loading: Loading) -> Any:
        if not isinstance(data, list) or len(data) != 5 or not isinstance(data[2], list):
            if is_wrapped(data):
                return _unwrap(Piece, data, loading, decode)
            raise Mismatch("Piece", data)
        value = Piece(face.decode(data[0], loading), data[1])
        value.known_to, value.id, value.was_public = set(data[2]), data[3], data[4]
        return value

    return Codec(encode, decode)
