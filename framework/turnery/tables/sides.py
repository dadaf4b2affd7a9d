"""Which seats will play together, found before the game by setting it up on trial."""

import time
from typing import NamedTuple
from weakref import WeakKeyDictionary

from turnery.config import ConfigError
from turnery.engine.errors import GameFault
from turnery.engine.match import Match
from turnery.engine.teams import Teams
from turnery.modules import GameModule
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog

# The same on every worker, so that they agree. A coin toss passes for fixed once in 512 games.
_SEEDS = range(10)
_ENOUGH_SECONDS = 1.0  # the worker waits, so a slow set-up gets fewer seeds, but at least two
_MOST_KNOWN = 500  # for each game


class Sides(NamedTuple):
    """`teams` is None in a game without teams, and in one that has yet to draw them."""

    teams: Teams | None = None
    are_drawn: bool = False


_known: WeakKeyDictionary[GameModule, dict[object, Sides]] = WeakKeyDictionary()


def sides_of(table: Table) -> Sides:
    """The teams of a table that has started, or those that an open one will have."""
    if table.status != "open" or table.module is None:
        return Sides(table.teams)
    known = _known.setdefault(table.module, {})
    key = table.players, frozenset(table.options.items())
    if key not in known:
        if len(known) >= _MOST_KNOWN:
            known.clear()
        known[key] = _try_out(table.module, table.players, table.options)
    return known[key]


def _try_out(module: GameModule, players: int, options: dict[int, int]) -> Sides:
    def set_up(seed: int) -> Teams | None:
        with watchdog((module.name, "sides")):
            return Match.start(module.rules, module.new_setup(players, options, seed))[0].teams

    began, others = time.process_time(), []
    try:
        first = set_up(_SEEDS[0])
        if first is None:
            return Sides()
        for seed in _SEEDS[1:]:
            others.append(set_up(seed))
            if time.process_time() - began > _ENOUGH_SECONDS:
                break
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
