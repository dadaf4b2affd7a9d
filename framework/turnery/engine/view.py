"""A viewer's view of a position."""

from typing import Any

from turnery.engine.fields import layout_of
from turnery.engine.marks import Visibility
from turnery.engine.position import Position
from turnery.engine.teams import Teams
from turnery.engine.visibility import PLAIN, Sight, as_in_a_view, resolve

_PUBLIC = (Visibility.EVERYONE,)


def allowed_marks(position: Position, holder: Any, seat: int | None) -> tuple[Visibility, ...]:
    """The marks under which a field of the game or of a player reaches `seat`."""
    return position.marks_for(None if holder is position.game else holder.seat, seat)


def _fields(
    sight: Sight, source: Any, allowed: tuple[Visibility, ...], public: dict[str, Any] | None = None
) -> dict[str, Any]:
    """`public` has what need not be worked out again."""
    layout, values = layout_of(type(source)), vars(source)
    shown = {}
    for field in layout.fields:
        name = field.name
        value = values[name]
        if field.audience not in allowed:
            if field.codec.has_deck:
                shown[name] = public[name] if public else sight.of(value, open_decks=False)
        elif type(value) in PLAIN:
            shown[name] = value
        elif public and field.audience is Visibility.EVERYONE:
            shown[name] = public[name]
        else:
            shown[name] = sight.of(value)
    for name, audience in layout.properties.items():
        if public and audience is Visibility.EVERYONE:
            shown[name] = public[name]
        elif audience in allowed:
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


class SharedViews:
    """The views of a position that stays as it is. What is public is worked out once for all.

    Only what a spectator gets is ever shared, so a mistake here could hide, but never show. A
    view's own dict, list of players and players' dicts are its own. Nothing deeper may be changed.
    """

    def __init__(self, position: Position) -> None:
        self.position = position
        self._public: list[tuple[Any, dict[str, Any], set[int]]] = []

    def of(self, seat: int | None) -> dict[str, Any]:
        position, sight = self.position, Sight(seat)
        if not self._public:
            self._public = [*map(_public_part, (position.game, *position.game.players))]
            self._progression = _progression(position)
        parts: list[dict[str, Any]] = []
        for holder, public, told_more in self._public:
            allowed = allowed_marks(position, holder, seat)
            if seat in told_more:
                public = _fields(sight, holder, allowed)
            elif allowed != _PUBLIC:
                public = _fields(sight, holder, allowed, public)
            parts.append({"seat": holder.seat, **public} if parts else dict(public))
        view = parts.pop(0)
        view["players"] = parts
        return _completed(view, position, sight, seat, True, self._progression)


def _public_part(holder: Any) -> tuple[Any, dict[str, Any], set[int]]:
    sight = Sight(None)
    return holder, _fields(sight, holder, _PUBLIC), sight.told_more


def view_of(position: Position, seat: int | None, reveals: bool = True) -> dict[str, Any]:
    """All that `seat` may see. Without `reveals`, deliberate reveals are blank."""
    game, sight = position.game, Sight(seat, reveals)
    view = _fields(sight, game, position.marks_for(None, seat))
    players = view["players"] = []
    for player in game.players:
        allowed = position.marks_for(player.seat, seat)
        players.append({"seat": player.seat, **_fields(sight, player, allowed)})
    return _completed(view, position, sight, seat, reveals, _progression(position))


def _progression(position: Position) -> int:
    if position.turn.finished:
        return 100
    return max(0, min(100, int(position.game.get_game_progression())))


def _completed(
    view: dict[str, Any],
    position: Position,
    sight: Sight,
    seat: int | None,
    reveals: bool,
    progression: int,
) -> dict[str, Any]:
    game, turn = position.game, position.turn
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
    view["progression"] = progression
    return view
