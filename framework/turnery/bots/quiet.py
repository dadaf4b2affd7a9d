"""Chance, statistics and notifications for a world, where only speed matters."""

import random
from typing import Any

from turnery.engine.player import Player
from turnery.engine.random import Random
from turnery.engine.rules_error import RulesError


class QuickRandom(Random):
    def __init__(self, chance: random.Random) -> None:
        self._draw = chance.random
        self.counter = 0

    def _below(self, bound: int) -> int:
        if bound <= 0:
            raise RulesError("there is nothing to choose from")
        return int(self._draw() * bound)


class QuickStats:
    """The real ones can hold secrets, so a world's all start at 0."""

    def __init__(self) -> None:
        self._values: list[dict[str, Any]] = []  # what a saved world has of them
        self._counts: dict[tuple[str, int], Any] = {}

    def init(self, *_keys: str, **_value: Any) -> None:
        pass

    def set(self, key: str, value: float, player: Player | None = None) -> None:
        self._counts[key, player.seat if player else 0] = value

    def inc(self, key: str, player: Player | None = None, by: float = 1) -> None:
        name = key, player.seat if player else 0
        self._counts[name] = self._counts.get(name, 0) + by

    def get(self, key: str, player: Player | None = None) -> Any:
        return self._counts.get((key, player.seat if player else 0), 0)


class SilentNotifier:
    def all(self, /, *_what: Any, **_args: Any) -> None:
        pass

    player = pause = all
