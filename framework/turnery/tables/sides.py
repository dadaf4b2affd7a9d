"""Which seats will play together, found before the game by setting it up on trial."""

from functools import lru_cache
from typing import NamedTuple

from turnery.config import ConfigError
from turnery.engine.errors import GameFault
from turnery.engine.match import Match
from turnery.engine.teams import Teams
from turnery.modules import GameModule
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog

# The same on every worker, so that they agree. A coin toss passes for fixed once in 512 games.
_SEEDS = range(10)


class Sides(NamedTuple):
    """`teams` is None in a game without teams, and in one that has yet to draw them."""

    teams: Teams | None = None
    are_drawn: bool = False


def sides_of(table: Table) -> Sides:
    """The teams of a table that has started, or those that an open one will have."""
    if table.status != "open" or table.module is None:
        return Sides(table.teams)
    return _try_out(table.module, table.players, frozenset(table.options.items()))


@lru_cache(maxsize=512)
def _try_out(module: GameModule, players: int, options: frozenset[tuple[int, int]]) -> Sides:
    def set_up(seed: int) -> Teams | None:
        setup = module.new_setup(players, dict(options), seed)
        return Match.start(module.rules, setup)[0].teams

    try:
        with watchdog((module.name, "sides")):
            first = set_up(_SEEDS[0])
            if first is None:
                return Sides()
            others = [set_up(seed) for seed in _SEEDS[1:]]
    except (GameFault, ConfigError, ValueError):  # the real start will say what is wrong
        return Sides()
    if any(other is None or _partners(other) != _partners(first) for other in others):
        return Sides(are_drawn=True)
    if all(other and _by_name(other) == _by_name(first) for other in others):
        return Sides(first)
    # The partners are fixed, but not which side they will play.
    return Sides(Teams.of(_partners(first), (), first.has_chat, players))


def _partners(teams: Teams) -> list[list[int]]:
    return sorted(map(sorted, teams.seats))


def _by_name(teams: Teams) -> list[object]:
    return list(zip(teams.names, map(sorted, teams.seats), strict=True))
