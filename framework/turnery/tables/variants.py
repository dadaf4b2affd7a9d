"""A variant is a number of players and a value for each option: tables that can be compared."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from turnery.config.options import TABLE_SETTINGS


class Variant(NamedTuple):
    players: int
    options: Mapping[int, int]

    @property
    def key(self) -> str:
        """Such as "2_100.1_101.2". Speed, mode and language make no difference."""
        own = sorted(item for item in self.options.items() if item[0] not in TABLE_SETTINGS)
        return "_".join([str(self.players), *(f"{option}.{value}" for option, value in own)])

    @classmethod
    def from_key(cls, key: str) -> Self:
        players, *options = key.split("_")
        pairs = (each.split(".") for each in options)
        return cls(int(players), {int(option): int(value) for option, value in pairs})
