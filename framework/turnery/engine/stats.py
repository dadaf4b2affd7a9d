"""The statistics that a game keeps, stored by id."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from turnery.engine.errors import RulesError
from turnery.engine.player import Player

StatKeys = Mapping[str, Mapping[str, tuple[int, str]]]
"""For the scopes `table` and `player`: each key's id and type."""

_ZERO = {"int": 0, "float": 0.0, "bool": False}
_ACCEPTED = {"int": (int,), "float": (int, float), "bool": (bool,)}


class Stats:
    """Statistics from stats.json. Without a player, a key is the table's."""

    def __init__(self, keys: StatKeys, keys_at_start: StatKeys) -> None:
        # What a table started with stays valid for it, so editing stats.json cannot break it.
        self._known: dict[str, dict[str, tuple[str, str, frozenset[type]]]] = {}
        for scope in ("table", "player"):
            first = keys_at_start.get(scope, {})
            self._known[scope] = {
                key: (
                    str(stat_id),
                    kind,
                    frozenset(_ACCEPTED[kind] + _ACCEPTED[first.get(key, (0, kind))[1]]),
                )
                for key, (stat_id, kind) in {**first, **keys.get(scope, {})}.items()
            }
        self._values: list[dict[str, Any]] = []  # the table's, then each seat's

    def _stat(self, key: str, scope: str) -> tuple[str, str, frozenset[type]]:
        try:
            return self._known[scope][key]
        except KeyError:
            known = ", ".join(self._known.get(scope, ())) or "none"
            raise RulesError(
                f"stats.json has no {scope} statistic {key!r} (it has: {known})"
            ) from None

    def init(self, scope: Literal["table", "player"], *keys: str, value: Any = None) -> None:
        """Start statistics at `value`, or at 0 or False; in the player scope, for every player."""
        for key in keys:
            stat_id, kind, accepted = self._stat(key, scope)
            start = _ZERO[kind] if value is None else _checked(key, value, kind, accepted)
            for values in self._values[1:] if scope == "player" else self._values[:1]:
                values[stat_id] = start

    def set(self, key: str, value: float, player: Player | None = None) -> None:
        stat_id, kind, accepted = self._stat(key, "player" if player else "table")
        self._values[player.seat if player else 0][stat_id] = _checked(key, value, kind, accepted)

    def inc(self, key: str, player: Player | None = None, by: float = 1) -> None:
        """Add to a number. One that was never set counts as 0."""
        if player is not None and not isinstance(player, Player):
            raise RulesError(f"{player!r} is not a player: give an amount as inc(key, by=2)")
        stat_id, kind, accepted = self._stat(key, "player" if player else "table")
        if type(by) is not int or int not in accepted:
            if int not in accepted:
                raise RulesError(f"the statistic {key!r} is a bool: use set, not inc")
            _checked(key, by, kind, accepted)
        values = self._values[player.seat if player else 0]
        values[stat_id] = values.get(stat_id, 0) + by

    def get(self, key: str, player: Player | None = None) -> Any:
        """The value, or None if it was never set."""
        stat_id = self._stat(key, "player" if player else "table")[0]
        return self._values[player.seat if player else 0].get(stat_id)


def _checked(key: str, value: Any, kind: str, accepted: frozenset[type]) -> Any:
    if type(value) not in accepted or not math.isfinite(value):
        raise RulesError(f"the statistic {key!r} has the type {kind} and cannot take {value!r}")
    return value
