"""The marks with which an author says who may see something. Unmarked fields are secret."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, Protocol, TypeVar, cast

from turnery.engine.targets import Target

T = TypeVar("T")


class Visibility(Enum):
    EVERYONE = "Public"
    TEAM = "Team"
    OWNER = "Private"
    NOBODY = "secret"


Public = Annotated[T, Visibility.EVERYONE]
"""A field or property that players and spectators see."""

Private = Annotated[T, Visibility.OWNER]
"""A player's field or property that only this player sees."""


Team = Annotated[T, Visibility.TEAM]
"""A player's field or property that this player's team sees."""


OWNED = "Owned"
Owned = Annotated[T, OWNED]
"""A player's hidden deck whose cards everyone knows to be that player's, as in a deck-builder."""


class Seated(Protocol):
    seat: int


_revealed: ContextVar[list[Any] | None] = ContextVar("revealed", default=None)


@dataclass(frozen=True)
class Restricted:
    value: Any
    seats: tuple[int, ...]
    otherwise: Any

    def __repr__(self) -> str:
        return "private(…)"  # an f-string would hand its value to everyone


@dataclass(frozen=True)
class Allowed:
    """A state's marked field among its arguments: it shows as a field would, a deck's cards too."""

    value: Any


@dataclass(frozen=True)
class Revealed:
    value: Any

    def __str__(self) -> str:
        return str(self.value)

    def __bool__(self) -> bool:
        return bool(unmarked(Revealed(bool(self.value))))

    def __iter__(self) -> Iterator[Any]:
        items: list[Any] = unmarked(Revealed(list(self.value)))
        return iter(items)


def unmarked(value: Any) -> Any:
    """`value` without its `reveal`, which is noted as a turn of events that is meant to show."""
    while type(value) is Revealed:
        value = value.value
        if (noted := _revealed.get()) is not None:
            noted.append(_named(value))
    return value


def _named(value: Any) -> Any:
    """As plain data that can be compared between two runs."""
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, list | tuple):
        return [_named(item) for item in value]
    if isinstance(value, type):
        return value.__name__
    if isinstance(value, Target) and "player" in vars(value):
        return [type(value).__name__, _named(vars(value)["player"])]
    return getattr(value, "seat", type(value).__name__)


@contextmanager
def noting_reveals() -> Iterator[list[Any]]:
    """Collects the conditions, states, players and notification types that `reveal` marks."""
    noted: list[Any] = []
    token = _revealed.set(noted)
    try:
        yield noted
    finally:
        _revealed.reset(token)
        if (outer := _revealed.get()) is not None:
            outer += noted


def private(value: Any, *players: Seated, otherwise: Any = None) -> Any:
    """An argument of a notification or state that only `players` get; the rest get `otherwise`."""
    return Restricted(value, tuple(player.seat for player in players), otherwise)


def reveal(value: T) -> T:
    """Mark a secret as shown on purpose: a value, or a condition or event that depends on one."""
    return cast(T, Revealed(value))
