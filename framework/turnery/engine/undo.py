"""The veto on undo: a move is final once someone has seen something that was hidden from them.

It is decided from chance and from what each viewer gained, so it holds however the rules moved the
cards. That cannot tell of a fact that was worked out from a secret, such as "your guess is wrong",
which shows no hidden value. For that alone, `reads.py` watches what the rules read.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

from turnery.engine.codec.sharing import parts
from turnery.engine.columns import shown_whole
from turnery.engine.fields import Field, layout_of
from turnery.engine.marks import Visibility
from turnery.engine.notify import visible
from turnery.engine.piece import Piece
from turnery.engine.position import Position, Saved
from turnery.engine.reads import ReadWatch, decks_and_pieces_in
from turnery.engine.state_fields import state_layout
from turnery.engine.view import allowed_marks
from turnery.engine.visibility import PLAIN, Sight

Viewer = int | None
_NOT_CONTENT = frozenset({"count", "id", "face_up", "$context", "$player", "$text", "$type"})


def has_secrets(position: Position, saved: Saved) -> bool:
    """Whether anything in this game can be hidden at all."""
    game = position.game
    return bool(
        "pieces" in saved or layout_of(type(game)).hidden or layout_of(type(game.players[0])).hidden
    )


def _who(viewer: Viewer) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"


def _leaves(data: Any) -> Iterator[Any]:
    """The single values in what a viewer gets."""
    if isinstance(data, dict):
        for key, item in data.items():
            if key not in _NOT_CONTENT:
                yield from _leaves(item)
    elif isinstance(data, list | tuple):
        for item in data:
            if type(item) is int or type(item) is str:
                yield type(item), item
            elif item is not None:
                yield from _leaves(item)
    elif data is not None:
        yield type(data), data


class _Place:
    """One field of the game or of a player, at one moment."""

    def __init__(self, holder: Any, field: Field, viewers: frozenset[Viewer]) -> None:
        self.holder, self.field, self.viewers = holder, field, viewers
        self.value = vars(holder)[field.name]

    def __str__(self) -> str:
        seat = getattr(self.holder, "seat", None)
        return f"seat {seat}'s {self.field.name}" if seat else self.field.name

    def objects(self) -> Iterator[tuple[Any, frozenset[Viewer]]]:
        """Each container and piece in it, with the viewers who get what that holds."""
        waiting = [(self.value, self.viewers)]
        while waiting:
            value, viewers = waiting.pop()
            if isinstance(value, Piece) and not value.face_up:
                viewers = viewers & value.known_to
            if isinstance(value, list | dict | set | Piece):
                yield value, viewers
            if not shown_whole(value):  # or else there is no container or piece inside
                waiting += [(part, viewers) for part in parts(value) if type(part) not in PLAIN]


@lru_cache(maxsize=256)
def _seen_by(marks: tuple[tuple[Visibility, ...], ...]) -> dict[Visibility, frozenset[Viewer]]:
    """Who gets a field with each mark, given the marks that reach spectators and then each seat."""
    return {
        mark: frozenset(seat or None for seat, allowed in enumerate(marks) if mark in allowed)
        for mark in Visibility
    }


class _Sighting:
    """What each viewer gets at one moment."""

    def __init__(self, position: Position) -> None:
        game = position.game
        self._position = position
        self.viewers: list[Viewer] = [None, *range(1, len(game.players) + 1)]
        self.places: list[_Place] = []
        for seat, holder in zip(self.viewers, (game, *game.players), strict=True):
            seen_by = _seen_by(tuple(map(position.marks_for, repeat(seat), self.viewers)))
            fields = layout_of(type(holder)).fields
            self.places += [_Place(holder, field, seen_by[field.audience]) for field in fields]

    @cached_property
    def objects(self) -> dict[int, tuple[Any, frozenset[Viewer], _Place]]:
        """By id. Ask before the position changes."""
        objects: dict[int, tuple[Any, frozenset[Viewer], _Place]] = {}
        for place in (*self.places, *self._in_states(self._position)):
            for value, viewers in () if type(place.value) in PLAIN else place.objects():
                also = objects[id(value)][1] if id(value) in objects else viewers
                objects[id(value)] = value, viewers | also, place
        # What a state holds out of sight may have been moved there unread.
        for state, field, held in self._position.values_in_states():
            for value in decks_and_pieces_in(held):
                if not (isinstance(value, Piece) and value.face_up):
                    nobody = _Place(state, field, frozenset())
                    objects.setdefault(id(value), (value, nobody.viewers, nobody))
        return objects

    def _in_states(self, position: Position) -> Iterator[_Place]:
        for viewer in self.viewers:
            for state, marks in position.shown_states(viewer):
                for field in state_layout(type(state)).shown:
                    if field.audience in marks and field.name in vars(state):
                        yield _Place(state, field, frozenset([viewer]))


class UndoVeto:
    """Make it before an action by `actor`, and ask for the `reason` afterwards.

    With `own_cards`, others may be shown what the actor already knew.
    """

    def __init__(self, position: Position, actor: int, own_cards: bool) -> None:
        self._position = position
        self._actor = actor
        self._own_cards = own_cards
        self._before = _Sighting(position)
        self._was_empty = {key for key, (value, *_) in self._before.objects.items() if not value}

    def reason(self, earlier: Position, reads: ReadWatch) -> str | None:
        """Why the action cannot be taken back, if it cannot."""
        if self._position.game.notify._frames:
            return "it paused, and a pause shows the table"
        after = _Sighting(self._position)
        return (
            self._uncovered(after)
            or self._gained(earlier, after)
            or reads.during_action()
            or reads.for_views(earlier, self._own_cards)
        )

    def _uncovered(self, after: _Sighting) -> str | None:
        """A deck, list or piece has come into someone's sight, whatever it holds."""
        for key, (_value, knew, place) in self._before.objects.items():
            if len(knew) == len(after.viewers) or (self._own_cards and self._actor in knew):
                continue
            if key in after.objects and key not in self._was_empty:
                for viewer in after.viewers:
                    if viewer in after.objects[key][1] - knew:
                        return f"{_who(viewer)} got to see what was hidden in {place}"
        return None

    def _gained(self, earlier: Position, after: _Sighting) -> str | None:
        """Someone's view or log has gained a value from a place that was hidden from them."""
        before, everything = _Sighting(earlier), Sight(self._actor)
        taken: list[tuple[_Place, set[Any]]] = []
        for old, new in zip(before.places, after.places, strict=True):
            if None not in old.viewers and not (self._own_cards and self._actor in old.viewers):
                # The actor's own secrets can be shown without being moved or secretly read.
                is_own = self._actor in old.viewers
                if not (is_own or old.field.codec.has_deck):
                    continue
                was, now = everything.of(old.value), [] if is_own else everything.of(new.value)
                if repr(was) == repr(now):  # == would take 1 for True
                    continue
                held = Counter(_leaves(was)) - Counter(_leaves(now))
                if held:
                    taken.append((old, set(held)))
        for viewer in before.viewers:
            hidden = [(place, values) for place, values in taken if viewer not in place.viewers]
            gained = self._news(earlier, before, after, viewer) if hidden else set()
            for place, values in hidden:
                if values & gained:
                    return f"{_who(viewer)} was shown a value from {place}"
        return None

    def _news(
        self, earlier: Position, before: _Sighting, after: _Sighting, viewer: Viewer
    ) -> set[Any]:
        def values(position: Position, sighting: _Sighting) -> Counter[Any]:
            sight = Sight(viewer)
            shown = [sight.of(place.value) for place in sighting.places if viewer in place.viewers]
            for holder in (position.game, *position.game.players):
                marks = allowed_marks(position, holder, viewer)
                properties = layout_of(type(holder)).properties.items()
                shown += [sight.of(getattr(holder, n)) for n, mark in properties if mark in marks]
            return Counter(_leaves([shown, sight.of(position.state_args(viewer), False)]))

        log = visible(self._position.game.notify._sent, viewer)
        told = _leaves([[each["message"], each["args"]] for each in log])
        return {*(values(self._position, after) - values(earlier, before)), *told}
