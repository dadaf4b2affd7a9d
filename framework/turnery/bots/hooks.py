"""What a game's bot.py may define."""

import inspect
import random
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from turnery.engine.errors import RulesError

_NAMES = ("choose_move", "evaluate", "imagine", "SKIP", "SEARCH", "HARD")


@dataclass(frozen=True)
class Hooks:
    choose_move: Callable[..., dict[str, Any]] | None = None
    wants_worlds: bool = False
    evaluate: Callable[[Any, Any], float] | None = None
    imagine: Callable[[Any, Any, random.Random], object] | None = None
    skip: frozenset[str] = frozenset()
    may_search: bool = True
    hard: str = "search"
    """The stronger of "own" and "search"."""

    @classmethod
    def of(cls, code: ModuleType) -> "Hooks":
        if not any(hasattr(code, name) for name in _NAMES):
            raise RulesError(
                "bot.py must define choose_move(view, moves, random), or one of "
                + ", ".join(_NAMES[1:])
            )
        own = getattr(code, "choose_move", None)
        skip, hard = getattr(code, "SKIP", ()), getattr(code, "HARD", None)
        is_names = isinstance(skip, set | frozenset | list | tuple)
        return cls(
            own,
            own is not None and "new_world" in inspect.signature(own).parameters,
            _function(code, "evaluate", ["game", "player"]),
            _function(code, "imagine", ["game", "player", "random"]),
            frozenset(name for name in skip if isinstance(name, str)) if is_names else frozenset(),
            getattr(code, "SEARCH", True) is not False,
            "own" if own and hard != "search" else "search",
        )


def _function(code: ModuleType, name: str, parameters: list[str]) -> Any:
    """A bot with its own `choose_move` may have a helper of this name, which is not the hook."""
    found = getattr(code, name, None)
    if not callable(found):
        return None
    given = list(inspect.signature(found).parameters)
    if hasattr(code, "choose_move"):
        return found if given == parameters else None
    if len(given) != len(parameters):
        raise RulesError(f"bot.py: write it as {name}({', '.join(parameters)})")
    return found
