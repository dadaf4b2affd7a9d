"""Which players are on one side."""

from dataclasses import dataclass
from typing import Any

from turnery.engine.errors import RulesError
from turnery.engine.text import Message, _, to_message


@dataclass(frozen=True)
class Teams:
    seats: tuple[tuple[int, ...], ...]
    names: tuple[Message, ...]
    has_chat: bool

    @classmethod
    def of(cls, seats: list[list[int]], names: Any, has_chat: bool, players: int) -> "Teams":
        seated = sorted(seat for team in seats for seat in team)
        if len(seats) < 2 or not all(seats) or seated != list(range(1, players + 1)):
            raise RulesError(
                f"set_teams needs two or more teams with each player in one of them, not {seats}"
            )
        names = list(names) or [_("Team {n}", n=number + 1) for number in range(len(seats))]
        if len(names) != len(seats):
            raise RulesError(f"set_teams has {len(seats)} teams and {len(names)} names")
        return cls(tuple(map(tuple, seats)), tuple(map(to_message, names)), has_chat)

    def number_of(self, seat: int) -> int:
        """Teams count from 1."""
        return next(number for number, team in enumerate(self.seats, 1) if seat in team)

    def with_seat(self, seat: int) -> tuple[int, ...]:
        return self.seats[self.number_of(seat) - 1]

    def to_json(self) -> dict[str, Any]:
        return {"seats": [*map(list, self.seats)], "names": [*self.names], "chat": self.has_chat}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Teams":
        return cls(tuple(map(tuple, data["seats"])), tuple(data["names"]), data["chat"])
