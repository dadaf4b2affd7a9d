"""“Find me a game”, for the form and the JSON API."""

from collections.abc import Mapping
from typing import Any

from turnery.config import SPEED
from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.lobby.table_form import usual_player_count
from turnery.site.services import Services
from turnery.site.web import limits
from turnery.storage.accounts import User
from turnery.tables import Table
from turnery.tables.matchmaking import Wish
from turnery.tables.options import choose_options, options_at_start
from turnery.tables.speeds import speed_for, speed_of


def find_game(
    services: Services,
    user: User,
    game: str | None,
    turn_based: bool | None,
    players: int | None = None,
    options: Mapping[Any, Any] | None = None,
) -> Table:
    """Seat the user. Whatever is None may be anything."""
    services.limits.check(limits.CREATE_TABLE, user.id)
    if game is not None:
        modules = [services.game_access.require_playable(user, game)]
    elif options:
        raise Refusal("malformed", _("“{name}” is missing.", name="game"))
    else:
        modules = services.game_access.playable(user)
    games: dict[str, int] = {}
    chosen: dict[int, int] = {}
    for module in modules:
        try:
            games[module.name], chosen = _settings(module, turn_based, players, options or {})
        except Refusal:
            if game is not None:
                raise
    if not games:
        raise Refusal("bad_options", _("This site has no game to play with others that way."))
    return services.tables.matchmaking.find(user.id, Wish(games, turn_based, players, chosen))


def _settings(
    module: GameModule, turn_based: bool | None, players: int | None, options: Mapping[Any, Any]
) -> tuple[int, dict[int, int]]:
    """The number of players and the chosen options, if such a table could start."""
    count = usual_player_count(module) if players is None else players
    if count == 1:
        raise Refusal("bad_options", _("A table for one player needs no search."))
    effective = choose_options(module, count, {SPEED: speed_for(turn_based), **options})
    options_at_start(module, count, effective)
    if turn_based is not None and turn_based == speed_of(effective).real_time:
        raise Refusal("bad_options", _("That speed contradicts “turn_based”."))
    return count, {id_: effective[id_] for id_ in map(int, options) if id_ in effective}
