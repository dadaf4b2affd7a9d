"""The veto on undo: it notices when an action may have shown someone a secret.

It errs on the safe side. An action that so much as reads what its player cannot see is final.
"""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from turnery.engine.deck import Deck
from turnery.engine.fields import layout_of
from turnery.engine.marks import Visibility
from turnery.engine.notify import PLAIN, visible
from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.position import Position
from turnery.engine.visibility import Sight

_READS_CARDS = (
    *("__getitem__", "__iter__", "__reversed__", "__contains__", "__eq__", "__add__"),
    *("pop", "index", "count", "copy", "remove"),
)


def _watched_deck(on_read: Callable[[], None]) -> type:
    def spy(name: str) -> Callable[..., Any]:
        def method(*args: Any) -> Any:
            on_read()
            return getattr(list, name)(*args)

        return method

    return type("Deck", (Deck,), {"__slots__": (), **{name: spy(name) for name in _READS_CARDS}})


class _Tripwire:
    """Stands in for a hidden field's value, and notes when it is read."""

    def __init__(self, name: str, on_read: Callable[[], None]) -> None:
        self._name = name
        self._on_read = on_read

    def __get__(self, owner: Any, kind: type | None = None) -> Any:
        self._on_read()
        return vars(owner)[self._name]

    def __set__(self, owner: Any, value: Any) -> None:
        vars(owner)[self._name] = value


class _Alarm:
    """Counts reads of hidden data. Actions run one at a time, so one count serves all tables."""

    reads = 0

    @classmethod
    def trip(cls) -> None:
        cls.reads += 1


_WatchedDeck = _watched_deck(_Alarm.trip)


class _WatchedPiece(Piece[Any]):
    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        if name == "face":
            _Alarm.trip()
        return super().__getattribute__(name)


def _pieces_in(value: Any) -> Iterator[Piece[Any]]:
    if type(value) is Piece:
        yield value
    elif isinstance(value, dict):
        yield from _pieces_in([*value.values()])
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            if type(item) not in PLAIN:
                yield from _pieces_in(item)
    elif dataclasses.is_dataclass(value):
        yield from _pieces_in([getattr(value, field.name) for field in dataclasses.fields(value)])


def _field_values(holder: Any) -> list[Any]:
    return [vars(holder)[field.name] for field in layout_of(type(holder)).fields]


@cache
def _watched_class(kind: type, names: tuple[str, ...]) -> type:
    return type(kind.__name__, (kind,), {name: _Tripwire(name, _Alarm.trip) for name in names})


def _leaves(data: Any) -> Iterator[Any]:
    if isinstance(data, dict):
        for key, item in data.items():
            if key not in ("count", "id", "face_up", "$player", "$text"):
                yield from _leaves(item)
    elif isinstance(data, list):
        for item in data:
            yield from _leaves(item)
    elif data is not None:
        yield type(data), data


def _known_pieces(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        if data.get("face") is not None and "id" in data:
            yield data["id"]
        data = list(data.values())
    if isinstance(data, list):
        for item in data:
            yield from _known_pieces(item)


def has_secrets(position: Position, saved: dict[str, Any]) -> bool:
    """Whether anything in this game can be hidden at all."""
    game = position.game
    return bool(
        "pieces" in saved or layout_of(type(game)).hidden or layout_of(type(game.players[0])).hidden
    )


class SecretWatch:
    """Watches one action. Use it as a context, then ask `revealed`."""

    def __init__(self, position: Position, actor: Player) -> None:
        self._position = position
        self._game = position.game
        self._holders: tuple[Any, ...] = (self._game, *self._game.players)
        self._properties = [layout_of(type(holder)).properties for holder in self._holders]
        self._actor = actor
        self._seats: list[int | None] = [None, *(player.seat for player in self._game.players)]
        self._before = self._fields_by_viewer()
        own = [f.name for f in layout_of(type(actor)).hidden if f.audience is Visibility.OWNER]
        self._own_secrets = set(_leaves([Sight(actor.seat).of(vars(actor)[n]) for n in own]))
        self._disguised: list[tuple[Any, type]] = []
        self._reads = 0
        self._secret_properties: list[tuple[int, str]] = []
        self._secret_args: set[int | None] = set()

    def _args(self, seat: int | None) -> Any:
        return Sight(seat).of(self._position.state_args(seat), open_decks=False)

    def _fields_by_viewer(self) -> dict[int | None, list[Any]]:
        """What each viewer gets of the game, of each player and, last, of the state's arguments."""
        return {
            seat: [
                *(Sight(seat).of_fields(h, getattr(h, "seat", 0) == seat) for h in self._holders),
                self._args(seat),
            ]
            for seat in self._seats
        }

    def __enter__(self) -> None:
        for piece in {*_pieces_in([_field_values(holder) for holder in self._holders])}:
            if not (piece.face_up or self._actor.seat in piece.known_to):
                self._disguise(piece, _WatchedPiece)
        for holder in self._holders:
            names = []
            for field in layout_of(type(holder)).hidden:
                value = vars(holder)[field.name]
                if holder is self._actor and field.audience is Visibility.OWNER:
                    continue
                if type(value) is Deck:  # its size is public, so only its cards are watched
                    self._disguise(value, _WatchedDeck)
                else:
                    names.append(field.name)
            if names:
                kind: type = type(holder)
                self._disguise(holder, _watched_class(kind, tuple(names)))
        self._reads = _Alarm.reads

    def _disguise(self, target: Any, kind: type) -> None:
        self._disguised.append((target, type(target)))
        target.__class__ = kind

    def __exit__(self, failure: object, *details: object) -> None:
        self._reads = _Alarm.reads - self._reads
        try:
            if not (failure or self._reads):
                self._note_what_is_derived_from_secrets()
        finally:
            for target, kind in self._disguised:
                target.__class__ = kind

    def _note_what_is_derived_from_secrets(self) -> None:
        """Properties and state arguments are worked out after the action, but show its effects."""
        for index, holder in enumerate(self._holders):
            for name in self._properties[index]:
                reads = _Alarm.reads
                Sight(None).of(getattr(holder, name))
                if _Alarm.reads > reads:
                    self._secret_properties.append((index, name))
        for seat in self._seats:
            reads = _Alarm.reads
            self._args(seat)
            if _Alarm.reads > reads:
                self._secret_args.add(seat)

    def revealed(self) -> bool:
        """Whether any viewer may have learned something hidden."""
        notifier = self._game.notify
        if self._reads or notifier._frames:
            return True
        for seat, after in self._fields_by_viewer().items():
            before = self._before[seat]
            if any(
                after[i].get(name) != before[i].get(name) for i, name in self._secret_properties
            ):
                return True
            if seat in self._secret_args and after[-1] != before[-1]:
                return True
            if set(_known_pieces(after)) - set(_known_pieces(before)):
                return True
            if seat != self._actor.seat:
                gained = Counter(_leaves(after)) - Counter(_leaves(before))
                told = [[n["message"], n["args"]] for n in visible(notifier._sent, seat)]
                if self._own_secrets & {*gained, *_leaves(told)}:
                    return True
        return False
