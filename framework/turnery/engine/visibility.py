"""The one way from a game to what a viewer may see of it."""

import dataclasses
import json
from enum import Enum
from typing import Any

from turnery.engine.deck import Deck
from turnery.engine.errors import RulesError
from turnery.engine.fields import layout_of
from turnery.engine.marks import Restricted, Revealed, Visibility
from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.position import Position
from turnery.engine.text import Text

_AS_IS = frozenset({int, str, bool, float, type(None), Text})


class Sight:
    """Converts values to plain data for one seat, or for spectators."""

    def __init__(self, seat: int | None, reveals: bool = True) -> None:
        self._seat = seat
        self._reveals = reveals

    def of(self, value: Any, open_decks: bool = True) -> Any:
        if type(value) in _AS_IS:
            return value
        if isinstance(value, list | tuple):
            if isinstance(value, Deck):
                return {"count": len(value), "cards": self.of(value[:]) if open_decks else None}
            if _AS_IS.issuperset(map(type, value)):
                return list(value)
            return [self.of(item, open_decks) for item in value]
        if isinstance(value, Piece):
            known = value.face_up or self._seat in value.known_to
            face = self.of(value.face) if known else None
            return {"id": value.id, "face": face, "face_up": value.face_up}
        if isinstance(value, dict):
            return {self._key(key): self.of(item, open_decks) for key, item in value.items()}
        if isinstance(value, Player):
            return value.seat
        if isinstance(value, set | frozenset):
            return sorted((self.of(item, open_decks) for item in value), key=_natural_order)
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, Restricted):
            return self.of(value.value if self._seat in value.seats else value.otherwise)
        if isinstance(value, Revealed):
            return self.of(value.value) if self._reveals else None
        if dataclasses.is_dataclass(value):
            fields = dataclasses.fields(value)
            return {f.name: self.of(getattr(value, f.name), open_decks) for f in fields}
        raise RulesError(f"{value!r} cannot be shown: use the types that fields can have")

    def _key(self, key: Any) -> Any:
        shown = self.of(key)
        return shown if type(shown) in _AS_IS else json.dumps(shown)

    def of_fields(self, source: Any, is_owner: bool) -> dict[str, Any]:
        """The fields and marked properties of a game or player that this viewer gets."""
        layout, values = layout_of(type(source)), vars(source)
        allowed = (Visibility.EVERYONE, Visibility.OWNER) if is_owner else (Visibility.EVERYONE,)
        shown = {}
        for field in layout.fields:
            value = values[field.name]
            if field.audience in allowed:
                shown[field.name] = value if type(value) in _AS_IS else self.of(value)
            elif field.codec.has_deck:
                shown[field.name] = self.of(value, open_decks=False)
        for name, audience in layout.properties.items():
            if audience in allowed:
                shown[name] = self.of(getattr(source, name))
        return shown


def _natural_order(item: Any) -> tuple[int, float, str]:
    return (0, item, "") if isinstance(item, int | float) else (1, 0, repr(item))


def view_of(position: Position, seat: int | None, reveals: bool = True) -> dict[str, Any]:
    """All that `seat` may see. Without `reveals`, deliberate reveals are blank."""
    game, turn, sight = position.game, position.turn, Sight(seat, reveals)
    view = sight.of_fields(game, is_owner=False)
    view["players"] = [
        {"seat": player.seat, **sight.of_fields(player, player.seat == seat)}
        for player in game.players
    ]
    view["seat"] = seat
    view["state"] = position.state_name(seat)
    view["args"] = sight.of(position.state_args(seat), open_decks=False)
    view["active"] = sorted(turn.prompts)
    view["options"] = dict(game.options)
    progression = 100 if turn.finished else int(game.get_game_progression())
    view["progression"] = max(0, min(100, progression))
    return view
