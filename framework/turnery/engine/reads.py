"""Notices when the rules read something that the acting player cannot see.

A fact that is worked out from a secret, such as "your guess is wrong", changes no view in a way
that names the secret. Only the read itself tells, so for the length of one action the hidden
objects are given classes that report it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

from turnery.engine.codec.sharing import parts
from turnery.engine.deck import Deck
from turnery.engine.fields import layout_of
from turnery.engine.piece import Piece
from turnery.engine.position import Position
from turnery.engine.state_fields import state_layout
from turnery.engine.subclasses import WATCHED
from turnery.engine.view import allowed_marks
from turnery.engine.visibility import PLAIN, Sight

_READS_CARDS = (
    *("__getitem__", "__iter__", "__reversed__", "__contains__", "__repr__", "__add__"),
    *("__mul__", "__rmul__", "__imul__", "__eq__", "__ne__", "__lt__", "__le__", "__gt__"),
    *("__ge__", "pop", "index", "count", "copy", "remove", "sort"),
)
_Read = tuple[int, str]
"""The id of an object, and the attribute that was read."""

_reads: ContextVar[list[_Read]] = ContextVar("reads")


def _note(target: Any, name: str = "") -> None:
    _reads.get([]).append((id(target), name))


@cache
def _watched_deck(kind: type) -> type:
    def watched(name: str) -> Callable[..., Any]:
        def method(deck: Any, *args: Any, **options: Any) -> Any:
            _note(deck)
            for other in args:  # list's own code would read a second deck unnoticed
                if isinstance(other, Deck):
                    _note(other)
            return getattr(kind, name)(deck, *args, **options)

        return method

    members = {name: watched(name) for name in _READS_CARDS}
    members["__radd__"] = lambda deck, other: other + list(deck)
    return type(kind.__name__, (kind,), {"__slots__": (), WATCHED: True, **members})


@cache
def _watched_attributes(kind: type, names: tuple[str, ...]) -> type:
    def get(target: Any, name: str) -> Any:
        if name in names:
            _note(target, name)
        elif name == "__dict__":
            for each in names:
                _note(target, each)
        return object.__getattribute__(target, name)

    return type(kind.__name__, (kind,), {"__slots__": (), WATCHED: True, "__getattribute__": get})


def _watching(target: object, names: tuple[str, ...]) -> type:
    kind: type = type(target)
    return _watched_attributes(kind, names)


def _pieces_in(value: Any) -> list[Piece[Any]]:
    return [each for each in decks_and_pieces_in(value) if isinstance(each, Piece)]


def decks_and_pieces_in(value: Any) -> Iterator[Deck[Any] | Piece[Any]]:
    if isinstance(value, Deck | Piece):
        yield value
    for part in parts(value):
        if type(part) not in PLAIN:
            yield from decks_and_pieces_in(part)


class ReadWatch:
    """A context in which reads of what is hidden from `seat` are noted."""

    def __init__(self, position: Position, seat: int, also: set[_Read] | None = None) -> None:
        self._position = position
        self._seat = seat
        self._also = also or set()
        self._secrets: dict[_Read, str] = {}
        self._seen_by: dict[_Read, set[int]] = {}
        self._disguised: list[tuple[Any, type]] = []
        self._noted: list[_Read] = []

    def __enter__(self) -> None:
        position = self._position
        classes: dict[int, tuple[Any, type]] = {}
        for holder in _holders(position):
            marks, names = allowed_marks(position, holder, self._seat), []
            owner = "" if holder is position.game else f"seat {holder.seat}'s "
            for field in layout_of(type(holder)).fields:
                value, where = vars(holder)[field.name], owner + field.name
                for piece in _pieces_in(value) if position.has_pieces else ():
                    if not (piece.face_up or self._seat in piece.known_to):
                        self._secrets[id(piece), "face"] = f"a hidden face in {where}"
                        classes[id(piece)] = piece, _watching(piece, ("face",))
                if field.audience in marks:
                    continue
                seats = {
                    player.seat
                    for player in position.game.players
                    if field.audience in allowed_marks(position, holder, player.seat)
                }
                self._seen_by[id(value), ""] = self._seen_by[id(holder), field.name] = seats
                if isinstance(value, Deck):  # its size is public, so only its cards are watched
                    self._secrets[id(value), ""] = f"the cards of {where}"
                    classes[id(value)] = value, _watched_deck(type(value))
                else:
                    self._secrets[id(holder), field.name] = where
                    names.append(field.name)
            names += sorted(name for key, name in self._also if key == id(holder))
            if names:
                classes[id(holder)] = holder, _watching(holder, tuple(names))
        self._watch_states(classes)
        self._token = _reads.set(self._noted)
        for target, kind in classes.values():
            self._disguised.append((target, type(target)))
            target.__class__ = kind

    def _watch_states(self, classes: dict[int, tuple[Any, type]]) -> None:
        """A deck or piece can be moved into a state unread, so even its maker may not know it."""
        position, seat = self._position, self._seat
        held = [
            (each, f"{state!r}.{field.name}")
            for state, field, value in position.values_in_states()
            for each in decks_and_pieces_in(value)
        ]
        seen = {id(each) for each in decks_and_pieces_in(self._seen_values())} if held else set()
        for each, where in held:
            if isinstance(each, Piece):
                if not (each.face_up or seat in each.known_to):
                    self._secrets[id(each), "face"] = f"a hidden face in {where}"
                    classes[id(each)] = each, _watching(each, ("face",))
            elif id(each) not in seen:
                self._secrets[id(each), ""] = f"the cards of {where}"
                classes[id(each)] = each, _watched_deck(type(each))

    def _seen_values(self) -> list[Any]:
        position, seat = self._position, self._seat
        return [
            vars(holder)[field.name]
            for holder in _holders(position)
            for field in layout_of(type(holder)).fields
            if field.audience in allowed_marks(position, holder, seat)
        ] + [
            getattr(state, field.name)
            for state, marks in position.shown_states(seat)
            for field in state_layout(type(state)).shown
            if field.audience in marks
        ]

    def __exit__(self, *_failure: object) -> None:
        _reads.reset(self._token)
        while self._disguised:
            target, kind = self._disguised.pop()
            target.__class__ = kind

    def first_secret(self) -> str | None:
        return next((self._secrets[read] for read in self._noted if read in self._secrets), None)

    def _forget_what_is_seen_by(self, viewers: list[int | None], since: int = 0) -> None:
        reads = self._noted[since:]
        self._noted[since:] = [r for r in reads if not self._seen_by.get(r, set()) >= {*viewers}]

    @contextmanager
    def on_behalf_of(self, seat: int) -> Iterator[None]:
        """Within it, reading what `seat` can see tells nobody anything."""
        since = len(self._noted)
        yield
        self._forget_what_is_seen_by([seat], since)

    def during_action(self) -> str | None:
        secret = self.first_secret()
        return secret and f"the rules read {secret}, which seat {self._seat} cannot see"

    def for_views(self, earlier: Position, own_cards: bool) -> str | None:
        """Properties, state arguments and the progression are worked out after the action.

        One that reads a secret tells something new if it has changed. It also does if the actor
        sees it and it reads what the action changed: "still wrong" is news after a new guess.
        """
        changed = _changed_fields(earlier, self._position)
        watch = ReadWatch(self._position, self._seat, changed)
        suspects = []
        derived = list(zip(_derived(self._position), _derived(earlier), strict=True))
        with watch:
            for (name, viewers, now), (*_same, then) in derived:
                watch._noted.clear()
                Sight(None).of(now(), open_decks=False)
                if own_cards:  # another player may be told what follows from their own hand
                    watch._forget_what_is_seen_by(viewers)
                if secret := watch.first_secret():
                    is_news = self._seat in viewers and not changed.isdisjoint(watch._noted)
                    suspects.append((name, viewers, now, then, secret, is_news))
        for name, viewers, now, then, secret, is_news in suspects:
            if is_news or any(Sight(v).of(now()) != Sight(v).of(then()) for v in viewers):
                return f"{name} shows something that is worked out from {secret}"
        return None


def _changed_fields(earlier: Position, later: Position) -> set[_Read]:
    sight = Sight(None)
    return {
        (id(new), field.name)
        for old, new in zip(_holders(earlier), _holders(later), strict=True)
        for field in layout_of(type(new)).fields
        if (was := vars(old)[field.name]) != (now := vars(new)[field.name])
        and (type(was) in PLAIN or sight.of(was) != sight.of(now))
    }


def _holders(position: Position) -> tuple[Any, ...]:
    return position.game, *position.game.players


def _derived(position: Position) -> Iterator[tuple[str, list[int | None], Callable[[], Any]]]:
    """Each part of a view that is code: its name, its viewers, and the way to work it out."""
    game = position.game
    everyone: list[int | None] = [None, *(player.seat for player in game.players)]
    for holder in _holders(position):
        for name, mark in layout_of(type(holder)).properties.items():
            viewers = [seat for seat in everyone if mark in allowed_marks(position, holder, seat)]
            yield f"the property {name}", viewers, partial(getattr, holder, name)
    for seat in everyone:
        yield "get_args", [seat], partial(position.state_args, seat)
    yield "get_game_progression", everyone, game.get_game_progression
