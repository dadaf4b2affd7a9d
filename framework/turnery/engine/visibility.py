"""The one filter between a game's values and its viewers.

`Sight.of` is the only code that walks a game's values on their way out: for views, state
arguments, texts and notifications alike. A notification is filtered once for all viewers, by
`export`, into JSON that says who gets which part; `resolve` then picks one viewer's parts.
"""

import dataclasses
import json
import math
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache
from types import NoneType
from typing import Any

from turnery.engine.cells import Cell
from turnery.engine.columns import MANY, shown_whole
from turnery.engine.deck import Deck
from turnery.engine.marks import Allowed, Restricted, Revealed
from turnery.engine.message import Message, Text, format_message, text_from
from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.rules_error import RulesError
from turnery.engine.subclasses import TYPE_KEY, needs_its_name

PLAIN = frozenset({int, str, bool, NoneType})


class Sight:
    """Converts values to plain data for one seat, or for spectators."""

    def __init__(self, seat: int | None, reveals: bool = True) -> None:
        self._seat = seat
        self._reveals = reveals
        self.told_more: set[int] = set()
        """The seats that get more than a spectator, of what has been converted so far."""

    def of(self, value: Any, open_decks: bool = True) -> Any:
        kind = type(value)
        if kind in PLAIN:
            return value
        if kind is dict:
            return self._dict(value, open_decks)
        if kind is list or isinstance(value, (list, tuple)):
            if kind is not list and isinstance(value, Deck):
                return self._deck(value, open_decks)
            if PLAIN.issuperset(map(type, value)):
                return str(value) if isinstance(value, Cell) else list(value)
            if len(value) >= MANY and (whole := shown_whole(value)):
                return whole
            return [self.of(item, open_decks) for item in value]
        if isinstance(value, Piece):
            return self._piece(value, open_decks)
        if isinstance(value, dict):
            return self._dict(value, open_decks)
        if isinstance(value, Player):
            return self._player(value)
        if isinstance(value, (set, frozenset)):
            return self._set(value, open_decks)
        if isinstance(value, Enum):
            return self._enum(value)
        if isinstance(value, Text):
            return self._text(value)
        if isinstance(value, float):
            return self._float(value)
        if isinstance(value, Restricted):
            return self._restricted(value, open_decks)
        if isinstance(value, Revealed):
            return self._revealed(value)
        if isinstance(value, Allowed):
            return self.of(value.value)
        if hasattr(kind, "__dataclass_fields__"):
            return self._record(value, open_decks)
        raise RulesError(
            f"a {type(value).__name__} cannot be shown: use the types that fields can have"
        )

    def _deck(self, deck: Deck[Any], is_open: bool) -> Any:
        return {"count": len(deck), "cards": self.of(deck[:]) if is_open else None}

    def _piece(self, piece: Piece[Any], open_decks: bool) -> Any:
        known = piece.face_up
        if not known and piece.known_to:
            self.told_more.update(piece.known_to)
            known = self._seat in piece.known_to
        face = piece.face if known else None
        if type(face) not in PLAIN:
            face = self.of(face, open_decks)
        return {"id": piece.id, "face": face, "face_up": piece.face_up}

    def _dict(self, value: dict[Any, Any], open_decks: bool) -> Any:
        if len(value) >= MANY and (whole := shown_whole(value)):
            return whole
        shown = {}
        for key, item in value.items():
            shown[key if type(key) in PLAIN else self._key(key)] = (
                item if type(item) in PLAIN else self.of(item, open_decks)
            )
        return shown

    def _key(self, key: Any) -> Any:
        if isinstance(key, Cell):
            return self.of(key)
        sight = Sight(self._seat, self._reveals)
        shown = sight.of(key, open_decks=False)
        self.told_more |= sight.told_more
        return json.dumps(shown) if isinstance(shown, list | dict) else shown

    def _set(self, value: set[Any] | frozenset[Any], open_decks: bool) -> Any:
        return sorted((self.of(item, open_decks) for item in value), key=_natural_order)

    def _player(self, player: Player) -> Any:
        return player.seat

    def _enum(self, member: Enum) -> Any:
        shown = self.of(member.value, open_decks=False)
        # A tuple stays one, so that a template can look it up in the material.
        return member.value if type(member.value) is tuple and _is_flat(member.value) else shown

    def _float(self, number: float) -> Any:
        return float(number)

    def _text(self, text: Text) -> Any:
        if not text.args:
            return text
        exported = export_message(text, worded=True)
        message = resolve(exported, self._seat, self._reveals)
        self.told_more.update(_seats_named(exported))
        return text_from(message, format_message(message))

    def _restricted(self, marked: Restricted, open_decks: bool) -> Any:
        self.told_more.update(marked.seats)
        if self._seat in marked.seats:
            return self.of(marked.value)
        return self.of(marked.otherwise, open_decks=False)

    def _revealed(self, marked: Revealed) -> Any:
        return self.of(marked.value) if self._reveals else None

    def _record(self, value: Any, open_decks: bool) -> Any:
        shown = {}
        for name in _field_names(type(value)):  # type: ignore[arg-type]
            part = getattr(value, name)
            shown[name] = part if type(part) in PLAIN else self.of(part, open_decks)
        if needs_its_name(type(value)):
            shown[TYPE_KEY] = type(value).__name__
        return shown


@lru_cache(maxsize=1024)
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))


def _seats_named(exported: Any) -> Iterator[int]:
    if type(exported) is dict:
        yield from exported["to"] if "$private" in exported else ()
        exported = list(exported.values())
    for part in exported if type(exported) is list else ():
        yield from _seats_named(part)


def _is_flat(items: tuple[Any, ...]) -> bool:
    return all(type(i) in PLAIN or (type(i) is tuple and _is_flat(i)) for i in items)


def _natural_order(item: Any) -> tuple[int, float, str]:
    return (0, item, "") if isinstance(item, int | float) else (1, 0, repr(item))


class _Exporter(Sight):
    """The same walk for all viewers at once. Players and texts stay open, to be worded later."""

    def __init__(self, worded: bool = False, seat: int | None = None) -> None:
        super().__init__(seat)
        self._worded = worded
        self._named_seats: set[int] = set()
        self._has_hidden = False

    def _only_for(self, seats: list[int], value: Any, otherwise: Any) -> Any:
        self._named_seats.update(seats)
        self._has_hidden = True
        return {"$private": value, "to": seats, "else": otherwise}

    def _for_each_seat(self, show: Callable[["_Exporter"], Any]) -> Any:
        """For what cannot be split into parts: the order of a set, and the keys of a dict."""
        probe = _Exporter(self._worded)
        shown = show(probe)
        self._has_hidden |= probe._has_hidden
        for seat in sorted(probe._named_seats):
            shown = self._only_for([seat], show(_Exporter(self._worded, seat)), shown)
        return shown

    def _deck(self, deck: Deck[Any], is_open: bool) -> Any:
        self._has_hidden |= not is_open
        return super()._deck(deck, is_open)

    def _piece(self, piece: Piece[Any], open_decks: bool) -> Any:
        self._has_hidden |= not piece.face_up
        face = self.of(piece.face, open_decks) if piece.face_up or piece.known_to else None
        if piece.known_to and not piece.face_up:
            face = self._only_for(sorted(piece.known_to), face, None)
        return {"face": face, "face_up": bool(piece.face_up)}

    def _dict(self, value: dict[Any, Any], open_decks: bool) -> Any:
        def show(sight: _Exporter) -> Any:
            shown = {}
            for key, item in value.items():
                name = key if type(key) is str else sight._key(key)
                if name in ("$text", "$player"):  # these are still read once `$data` is resolved
                    name = "$" + name
                shown[name] = item if type(item) in PLAIN else sight.of(item, open_decks)
            # A player's own words must never pass for one of our marks.
            return {"$data": [*map(list, shown.items())]} if _has_mark(shown) else shown

        return show(self) if PLAIN.issuperset(map(type, value)) else self._for_each_seat(show)

    def _key(self, key: Any) -> Any:
        if type(key) in PLAIN:
            return str(key)
        self.of(key, open_decks=False)  # notes the seats that get more of it
        return str(super()._key(key))

    def _set(self, value: set[Any] | frozenset[Any], open_decks: bool) -> Any:
        def show(sight: _Exporter) -> Any:
            items = [sight.of(item, open_decks) for item in value]
            if sight._named_seats:
                items = resolve(items, sight._seat)
            return sorted(items, key=_natural_order)

        return self._for_each_seat(show)

    def _player(self, player: Player) -> Any:
        return {"$player": player.seat}

    def _enum(self, member: Enum) -> Any:
        if self._worded and _has_own_words(member):
            return str(member)
        return self.of(member.value, open_decks=False)

    def _float(self, number: float) -> Any:
        if not math.isfinite(number):
            raise RulesError(f"{number} cannot be sent to players: JSON has no such number")
        return float(number)

    def _text(self, text: Text) -> Message:
        if text.stored is not None:
            return dict(text.stored)
        message: Message = {"$text": text.msgid}
        if text.context:
            message["$context"] = text.context
        if text.plural is not None:
            count = text.amount.value if isinstance(text.amount, Revealed) else text.amount
            if not isinstance(count, int | float):
                raise RulesError("ngettext needs a plain number: wrap the whole text in private()")
            message["$plural"], message["$count"] = text.plural, count
        if text.args:
            message["args"] = {name: self.of(value, False) for name, value in text.args.items()}
        return message

    def _restricted(self, marked: Restricted, open_decks: bool) -> Any:
        otherwise = self.of(marked.otherwise, open_decks=False)
        return self._only_for(list(marked.seats), self.of(marked.value), otherwise)

    def _revealed(self, marked: Revealed) -> Any:
        return {"$reveal": self.of(marked.value)}

    def _record(self, value: Any, open_decks: bool) -> Any:
        had_hidden, self._has_hidden = self._has_hidden, False
        shown = super()._record(value, open_decks)
        if self._worded and not self._has_hidden and _has_own_words(value):
            shown = str(value)
        self._has_hidden |= had_hidden
        return shown


def _has_mark(shown: dict[str, Any]) -> bool:
    return "$" in "".join(shown) and any(key.startswith("$") for key in shown)


def _has_own_words(value: Any) -> bool:
    author = next(kind for kind in type(value).__mro__ if "__str__" in vars(kind))
    return author.__module__ not in ("builtins", "enum")


def export(value: Any) -> Any:
    """`value` as JSON that still says who may see which part."""
    if type(value) is dict:
        for key, item in value.items():
            if not (type(item) in PLAIN and type(key) is str and key.isidentifier()):
                break
        else:
            return dict(value)
    return _Exporter().of(value, open_decks=False)


def export_message(text: str, worded: bool = False) -> Message:
    """The same for a message. If `worded`, a record or enum that has a `__str__` gives that."""
    if not isinstance(text, Text):
        return {"$text": text}
    if not text.args and text.stored is None and text.plural is None and not text.context:
        return {"$text": text.msgid}
    return _Exporter(worded)._text(text)


def resolve(data: Any, seat: int | None, reveals: bool = True) -> Any:
    """What `seat` may see of exported `data`. Without `reveals`, deliberate reveals are blank."""
    if type(data) is list:
        return [item if type(item) in PLAIN else resolve(item, seat, reveals) for item in data]
    if type(data) is not dict:
        return data
    if "$private" in data:
        return resolve(data["$private" if seat in data["to"] else "else"], seat, reveals)
    if "$reveal" in data:
        return resolve(data["$reveal"], seat) if reveals else None
    if "$data" in data:
        return {key: resolve(item, seat, reveals) for key, item in data["$data"]}
    shown = data.copy()
    for key, item in data.items():
        if type(item) not in PLAIN:
            shown[key] = resolve(item, seat, reveals)
    return shown


def as_in_a_view(data: Any) -> Any:
    """Resolved data with players as their seats and messages as texts, as a template expects."""
    if type(data) is list:
        return [as_in_a_view(item) for item in data]
    if type(data) is not dict:
        return data
    if "$text" in data:
        return text_from(data, format_message(data))
    return data.get("$player") or {key: as_in_a_view(item) for key, item in data.items()}
