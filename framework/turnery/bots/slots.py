"""Finds where the cards lie that one seat cannot see."""

import dataclasses
from collections.abc import Callable, Iterator
from functools import cache
from types import UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

from turnery.engine.codec.records import hints_of
from turnery.engine.codec.types import member_name
from turnery.engine.deck import Deck
from turnery.engine.fields import Field, layout_of
from turnery.engine.marks import Visibility
from turnery.engine.piece import Piece
from turnery.engine.position import Position
from turnery.engine.stack import EVERYONE, Entry
from turnery.engine.state_fields import state_layout
from turnery.engine.states import PlayerState
from turnery.engine.visibility import PLAIN

Pool = tuple[str, int]
"""Cards that could be in each other's places: their type, and their owner's seat or 0."""


class Slot(NamedTuple):
    """The place of one unseen card: in a deck, or on a piece."""

    holder: Any
    place: int
    field: str
    hint: Any
    pool: Pool

    @property
    def card(self) -> Any:
        return self.holder.face if isinstance(self.holder, Piece) else self.holder[self.place]

    def put(self, card: Any) -> None:
        if isinstance(self.holder, Piece):
            self.holder.face = card
        else:
            self.holder[self.place] = card


class Place(NamedTuple):
    """A field of the game, a player or a state, and whether the seat sees it."""

    holder: Any
    field: Field
    is_seen: bool
    owner: int

    @property
    def name(self) -> str:
        return f"{type(self.holder).__name__}.{self.field.name}"


def state_places(position: Position, entry: Entry, seat: int, is_own: bool) -> Iterator[Place]:
    state = entry.state
    asked = state.player if isinstance(state, PlayerState) else position.game.active_player
    marks = position.marks_for(seat if is_own else asked.seat, seat)
    layout, is_known = state_layout(type(state)), entry.known_to in (seat, EVERYONE)
    for name in layout.values(state):
        field = layout.fields[name]
        # A seat that made a state knows its fields, though not the cards in a deck among them.
        is_seen = field.audience in marks or (is_known and not field.codec.has_deck)
        yield Place(state, field, is_seen, asked.seat)


def places(position: Position, seat: int) -> list[Place]:
    game, flow = position.game, position.flow
    found = [Place(game, f, f.audience is Visibility.EVERYONE, 0) for f in fields_of(game)]
    for player in game.players:
        marks = position.marks_for(player.seat, seat)
        found += [Place(player, f, f.audience in marks, player.seat) for f in fields_of(player)]
    for entry in flow.stack.entries():
        found += state_places(position, entry, seat, is_own=False)
    for entry in flow.own_stacks[seat].entries() if seat in flow.own_stacks else ():
        found += state_places(position, entry, seat, is_own=True)
    return found


def fields_of(holder: object) -> tuple[Field, ...]:
    kind: type = type(holder)
    return layout_of(kind).fields


class Unseen:
    """The slots of one position, in an order that depends only on what the seat sees."""

    def __init__(self, position: Position, seat: int, all_owned: bool = False) -> None:
        self.slots: list[Slot] = []
        self.seen_pieces: list[Piece[Any]] = []
        self._seat = seat
        self._met: set[int] = set()
        # What is seen comes first: an object that is also in a hidden place is still seen.
        for place in sorted(places(position, seat), key=lambda place: not place.is_seen):
            if place.is_seen or place.field.codec.has_deck:
                self._place = place
                self._owner = place.owner if place.field.is_owned or all_owned else 0
                self._visit(place.field.hint, vars(place.holder)[place.field.name])

    def _add(self, holder: Any, index: int, hint: Any) -> None:
        pool = member_name(hint), self._owner
        self.slots.append(Slot(holder, index, self._place.name, hint, pool))

    def _visit(self, hint: Any, value: Any) -> None:
        if type(value) in PLAIN or (id(value) in self._met and not isinstance(value, tuple)):
            return
        self._met.add(id(value))
        hint = _member_for(hint, value)
        if isinstance(value, Piece):
            self.seen_pieces.append(value)
            if not (value.face_up or self._seat in value.known_to):
                self._add(value, 0, get_args(hint)[0])
                return
        elif isinstance(value, Deck) and not self._place.is_seen:
            self._hidden_deck(get_args(hint)[0], value)
            return
        for inner, part in _parts(hint, value):
            self._visit(inner, part)

    def _hidden_deck(self, hint: Any, deck: Deck[Any]) -> None:
        for index, card in enumerate(deck):
            if get_origin(hint) is Piece:
                deck[index] = piece = Piece(card.face)  # without its id and those who peeked
                self._add(piece, 0, get_args(hint)[0])
            else:
                self._add(deck, index, hint)


def _member_for(hint: Any, value: Any) -> Any:
    """`hint` itself, or the member of a union that `value` belongs to."""
    hint = getattr(hint, "__value__", None) or getattr(hint, "__supertype__", hint)
    if get_origin(hint) in (Union, UnionType):
        for member in get_args(hint):
            kind = get_origin(member) or member
            if isinstance(kind, type) and isinstance(value, kind):
                return member
    return hint


_hints: Callable[[Any], dict[str, Any]] = cache(hints_of)


def _parts(hint: Any, value: Any) -> list[tuple[Any, Any]]:
    args, kind = get_args(hint), type(value)
    if isinstance(value, Piece):
        return [(args[0], value.face)]
    if isinstance(value, dict):
        return [pair for key, item in value.items() for pair in ((args[0], key), (args[1], item))]
    if dataclasses.is_dataclass(value):
        return [(_hints(kind)[f.name], getattr(value, f.name)) for f in dataclasses.fields(value)]
    if isinstance(value, tuple) and Ellipsis not in args:
        return list(zip(args or _hints(hint).values(), value, strict=False))
    if isinstance(value, list | tuple | set | frozenset):
        return [(args[0], item) for item in value]
    return []
