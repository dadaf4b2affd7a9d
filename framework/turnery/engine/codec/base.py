"""What all codecs share."""

import dataclasses
import reprlib
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.random import Random, opaque_id
from turnery.engine.rules_error import RulesError
from turnery.engine.subclasses import find_class


class Mismatch(ValueError):
    """A value does not fit its annotation."""

    def __init__(self, expected: str, value: Any) -> None:
        super().__init__(f"expected {expected}, got {reprlib.repr(value)}")
        self.expected = expected


def expect(value: Any, kind: Any, name: str) -> Any:
    if not isinstance(value, kind):
        raise Mismatch(name, value)
    return value


class Saving:
    """What encoding needs beside the value. Without a `game`, it is a move's argument."""

    def __init__(self, game: type | None = None, random: Random | None = None) -> None:
        self.is_stored = game is not None
        self.piece_count = 0
        self.in_public = False
        self.is_final = False
        """False in a pause, when the rules may be in the middle of a loop over the value."""
        self.met: list[int] = []
        """The id of each mutable object on the way, to notice one that is in two places."""
        self.named: set[int] = set()
        """The ids of the pieces that were met."""
        self.depth = 0
        self._game = game or object
        self._random = random
        self._findable: set[type] = set()

    def name_piece(self, piece: Piece[Any]) -> None:
        if self._random is None:
            raise RulesError("a Piece cannot be an action's argument: name it by its place")
        if id(piece) in self.named:
            piece.was_public |= self.in_public
            return
        self.named.add(id(piece))
        # A piece that leaves public sight gets a new id, or it could be followed through a hand.
        if piece.id is None or (piece.was_public and not self.in_public):
            self.piece_count += 1
            piece.id = opaque_id(self._random, self.piece_count)
        piece.was_public = self.in_public

    def name_class(self, base: type, value: Any) -> str:
        """The name by which another process will find the class of `value` under `base`."""
        kind = type(value)
        if self.is_stored and kind not in self._findable:
            if "<locals>" in kind.__qualname__ and "<locals>" not in self._game.__qualname__:
                raise Mismatch("a class that is defined outside any function", value)
            if find_class(base, kind.__name__, self._game.__module__) is not kind:
                raise Mismatch(f"a {base.__name__} whose class has a name of its own", value)
            self._findable.add(kind)
        return kind.__name__


class Loading:
    """What decoding needs beside the data. Unless `is_stored`, a client sent it."""

    def __init__(self, players: Sequence[Player], game: type = object, is_stored: bool = False):
        self.players = players
        self.is_stored = is_stored
        self.dropped: dict[str, None] = {}
        """The stored fields that no class declares any more."""
        self._module = game.__module__
        self._found: dict[tuple[type, str], type | None] = {}

    def class_named(self, base: type, name: Any) -> Any:
        if isinstance(name, str):
            if (base, name) not in self._found:
                self._found[base, name] = find_class(base, name, self._module)
            if kind := self._found[base, name]:
                return kind
        raise Mismatch(f"the name of a kind of {base.__name__}", name)


class Batch(NamedTuple):
    """How many stored values are converted together. Either may raise `Unalike`."""

    encode: Callable[[Collection[Any]], Collection[Any]]
    decode: Callable[[Collection[Any]], Collection[Any]]


@dataclasses.dataclass(frozen=True, slots=True)
class Codec:
    """How one annotation is saved and loaded."""

    encode: Callable[[Any, Saving], Any]
    decode: Callable[[Any, Loading], Any]
    blank: Callable[[], Any] | None = None
    """Makes the value of a field that was given no default."""
    scalars: frozenset[type] = frozenset()
    """A value of one of these types is its own JSON."""
    has_deck: bool = False
    batch: Batch | None = None
