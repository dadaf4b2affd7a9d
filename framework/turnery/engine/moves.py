"""What `possible_moves` yields: moves that are allowed, and reasons why others are not."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Concatenate, ParamSpec

from turnery.engine.choices import Chance, Choice
from turnery.engine.errors import RulesError

ACTION_PREFIX = "act_"
P = ParamSpec("P")


class Move:
    """An action with its arguments. Made by `move` or, with a reason, by `refuse`."""

    __slots__ = ("args", "method", "reason")

    def __init__(self, method: str, args: dict[str, Any], reason: str | None = None) -> None:
        self.method = method
        self.args = args
        self.reason = reason

    @property
    def action(self) -> str:
        return self.method.removeprefix(ACTION_PREFIX)

    def is_legal(self) -> bool:
        if self.reason is not None:
            return False
        for value in self.args.values():  # noqa: SIM110 - three times as fast as all()
            if isinstance(value, Choice) and not value:
                return False
        return True

    def covers(self, args: dict[str, Any]) -> bool:
        """Whether `args` agree with every argument that this names."""
        for name, value in self.args.items():
            given = args.get(name)
            if given not in value if isinstance(value, Choice) else given != value:
                return False
        return True

    def expanded(self) -> Iterator[dict[str, Any]]:
        """The arguments of each move that this stands for."""
        for name, value in self.args.items():
            if isinstance(value, Choice):
                for item in value:
                    yield from Move(self.method, {**self.args, name: item}).expanded()
                return
        yield self.args

    def settled(self, chance: Chance) -> dict[str, Any]:
        """Its arguments, with each lazy choice made at random."""
        return {k: v.any(chance) if isinstance(v, Choice) else v for k, v in self.args.items()}

    def __repr__(self) -> str:
        return f"{self.action}({', '.join(f'{k}={v!r}' for k, v in self.args.items())})"


Moves = Iterable[Move]


def move(action: Callable[Concatenate[Any, P], Any], /, *unnamed: P.args, **args: P.kwargs) -> Move:
    """Allow `action` with these arguments. Any of them may be a `Pick`, `OneOf` or `FreeText`."""
    if unnamed:
        raise RulesError("give a move its arguments by name, as in move(self.act_play, card=7)")
    try:
        return Move(action.__name__, args)
    except AttributeError:
        raise _not_a_method(action) from None


def refuse(action: Callable[..., Any], reason: str, /, **args: Any) -> Move:
    """Say why `action` is not allowed with these arguments; those left out match anything.

    It forbids nothing: it explains an attempt that no `move` allows. The first match is shown.
    """
    try:
        return Move(action.__name__, args, reason)
    except AttributeError:
        raise _not_a_method(action) from None


def _not_a_method(action: object) -> RulesError:
    return RulesError(f"name the method itself, as in move(self.act_play, card=7), not {action!r}")
