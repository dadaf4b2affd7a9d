"""A viewer's view of a position."""

from typing import Any

from turnery.engine.fields import layout_of
from turnery.engine.marks import Visibility
from turnery.engine.position import Position
from turnery.engine.visibility import PLAIN, Sight

_PUBLIC = (Visibility.EVERYONE,)
_OWN = (Visibility.EVERYONE, Visibility.OWNER)


def allowed_marks(position: Position, holder: Any, seat: int | None) -> tuple[Visibility, ...]:
    """The marks under which a field of the game or of a player reaches `seat`."""
    return _OWN if holder is not position.game and holder.seat == seat else _PUBLIC


def _fields(sight: Sight, source: Any, allowed: tuple[Visibility, ...]) -> dict[str, Any]:
    layout, values = layout_of(type(source)), vars(source)
    shown = {}
    for field in layout.fields:
        value = values[field.name]
        if field.audience in allowed:
            shown[field.name] = value if type(value) in PLAIN else sight.of(value)
        elif field.codec.has_deck:
            shown[field.name] = sight.of(value, open_decks=False)
    for name, audience in layout.properties.items():
        if audience in allowed:
            shown[name] = sight.of(getattr(source, name))
    return shown


def view_of(position: Position, seat: int | None, reveals: bool = True) -> dict[str, Any]:
    """All that `seat` may see. Without `reveals`, deliberate reveals are blank."""
    game, turn, sight = position.game, position.turn, Sight(seat, reveals)
    view = _fields(sight, game, _PUBLIC)
    view["players"] = [
        {"seat": player.seat, **_fields(sight, player, allowed_marks(position, player, seat))}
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
