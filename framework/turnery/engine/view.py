"""A viewer's view of a position."""

from typing import Any

from turnery.engine.fields import layout_of
from turnery.engine.marks import Visibility
from turnery.engine.position import Position
from turnery.engine.teams import Teams
from turnery.engine.visibility import PLAIN, Sight, as_in_a_view, resolve


def allowed_marks(position: Position, holder: Any, seat: int | None) -> tuple[Visibility, ...]:
    """The marks under which a field of the game or of a player reaches `seat`."""
    return position.marks_for(None if holder is position.game else holder.seat, seat)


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


def _teams(position: Position, teams: Teams) -> list[dict[str, Any]]:
    players = position.game.players
    return [
        {
            "number": number,
            "name": as_in_a_view(name),
            "seats": list(seats),
            "score": sum(players[seat - 1].score for seat in seats),
        }
        for number, (seats, name) in enumerate(zip(teams.seats, teams.names, strict=True), 1)
    ]


def view_of(position: Position, seat: int | None, reveals: bool = True) -> dict[str, Any]:
    """All that `seat` may see. Without `reveals`, deliberate reveals are blank."""
    game, turn, sight = position.game, position.turn, Sight(seat, reveals)
    view = _fields(sight, game, position.marks_for(None, seat))
    view["players"] = [
        {"seat": player.seat, **_fields(sight, player, allowed_marks(position, player, seat))}
        for player in game.players
    ]
    view["seat"] = seat
    view["state"] = position.state_name(seat)
    view["args"] = sight.of(position.state_args(seat), open_decks=False)
    if turn.pause:
        view["args"] = as_in_a_view(resolve(turn.pause, seat, reveals))
    if turn.teams:  # a game's own fields of these names come first
        view.setdefault("teams", _teams(position, turn.teams))
        for player in view["players"]:
            player.setdefault("team", turn.teams.number_of(player["seat"]))
    view["active"] = sorted(turn.prompts)
    view["options"] = dict(game.options)
    progression = 100 if turn.finished else int(game.get_game_progression())
    view["progression"] = max(0, min(100, progression))
    return view
