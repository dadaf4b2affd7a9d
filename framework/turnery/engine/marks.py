"""The marks with which an author says who may see something. Unmarked fields are secret."""

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

if TYPE_CHECKING:
    from turnery.engine.player import Player

T = TypeVar("T")


class Visibility(Enum):
    EVERYONE = "Public"
    OWNER = "Private"
    NOBODY = "secret"


Public = Annotated[T, Visibility.EVERYONE]
"""A field or property that players and spectators see."""

Private = Annotated[T, Visibility.OWNER]
"""A player's field or property that only this player sees."""


@dataclass(frozen=True)
class Restricted:
    value: Any
    seats: tuple[int, ...]
    otherwise: Any


@dataclass(frozen=True)
class Revealed:
    value: Any

    def __str__(self) -> str:
        return str(self.value)


def private(value: Any, *players: "Player", otherwise: Any = None) -> Any:
    """An argument of a notification or state that only `players` get; the rest get `otherwise`."""
    return Restricted(value, tuple(player.seat for player in players), otherwise)


def reveal(value: T) -> T:
    """Mark an argument or a property's result as a secret that is shown on purpose."""
    return cast(T, Revealed(value))
