"""The limits on tournaments, and the checks on what an organiser asks for."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.tables.options import choose_options, options_at_start
from turnery.tables.speeds import DAY, Speed, speed_of

FORMATS = {"swiss": _("Swiss"), "round_robin": _("Round robin"), "knockout": _("Knockout")}
MOST_ENTRANTS = {"swiss": 256, "round_robin": 32, "knockout": 256}
MOST_ROUNDS = 20  # of a Swiss
MOST_ORGANISED = 5  # unfinished ones, for each user
MOST_ENTERED = 20
LONGEST_NAME = 80
OPEN_DAYS = 90  # the latest start, and how long one without a start time waits
SHORTEST_ROUND_MINUTES = 5
LONGEST_ROUND_DAYS = 90


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What an organiser asks for. `smaller_tables` are then preferred to byes."""

    name: str
    game: str
    players: int
    format: str
    rounds: int | None = None
    options: Mapping[Any, Any] = field(default_factory=dict)
    starts_at: float | None = None
    round_minutes: int | None = None
    smaller_tables: bool = False


def checked(terms: Terms, module: GameModule) -> dict[str, Any]:
    """The columns of a tournament on these terms."""
    if terms.format not in FORMATS:
        raise Refusal(
            "malformed", _("The format must be one of: {names}.", names=", ".join(FORMATS))
        )
    options = table_options(module, terms.players, terms.options)
    if terms.format == "round_robin" and terms.players != 2:
        raise Refusal("bad_options", _("A round robin needs tables of two."))
    rounds = terms.rounds if terms.format == "swiss" else None
    if rounds is not None and not 1 <= rounds <= MOST_ROUNDS:
        problem = _("A Swiss tournament has 1 to {most} rounds.", most=MOST_ROUNDS)
        raise Refusal("bad_options", problem)
    smaller = smaller_sizes(module, terms.players, options) if terms.smaller_tables else []
    return {
        "name": terms.name,
        "game": module.name,
        "format": terms.format,
        "sizes": (*smaller, terms.players),
        "rounds": rounds,
        "options": options,
        "starts_at": _start(terms.starts_at),
        "round_minutes": _round_minutes(terms.round_minutes, speed_of(options)),
    }


def is_competitive(module: GameModule) -> bool:
    """Whether some table of the game has players who play against each other."""
    return not module.rules.is_coop and max(module.info.players) > 1


def table_options(module: GameModule, players: int, chosen: Mapping[Any, Any]) -> dict[int, int]:
    """The options in effect, if such a table can start and its players are rivals."""
    options = options_at_start(module, players, choose_options(module, players, chosen))
    if players < 2:
        raise Refusal("bad_options", _("A tournament needs tables of two or more."))
    if module.rules.plays_together(options):
        raise Refusal("bad_options", _("A co-operative game cannot be played as a tournament."))
    return options


def smaller_sizes(module: GameModule, players: int, options: dict[int, int]) -> list[int]:
    """The sizes below `players` at which the game starts with these very options."""
    sizes = []
    for size in sorted(size for size in module.info.players if size < players):
        with suppress(Refusal):
            if table_options(module, size, options) == options:
                sizes.append(size)
    return sizes


def usual_round_minutes(speed: Speed) -> int:
    return 120 if speed.real_time else 60 * DAY // 60


def _round_minutes(minutes: int | None, speed: Speed) -> int:
    if minutes is None:
        return usual_round_minutes(speed)
    if not SHORTEST_ROUND_MINUTES <= minutes <= LONGEST_ROUND_DAYS * DAY // 60:
        problem = _(
            "A round can last from {minutes} minutes to {days} days.",
            minutes=SHORTEST_ROUND_MINUTES,
            days=LONGEST_ROUND_DAYS,
        )
        raise Refusal("bad_options", problem)
    return minutes


def _start(moment: float | None) -> float | None:
    if moment is not None and moment < time.time():
        raise Refusal("bad_options", _("That start time has already passed."))
    if moment is not None and moment > time.time() + OPEN_DAYS * DAY:
        raise Refusal("bad_options", _("A tournament must start within {n} days.", n=OPEN_DAYS))
    return moment
