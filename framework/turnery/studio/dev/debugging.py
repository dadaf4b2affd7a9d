"""A game's `debug_` methods: their forms, and running them."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Literal, get_args, get_origin, get_type_hints

from turnery.engine.codec import Loading, Mismatch, codec_for
from turnery.engine.match import Match, Step
from turnery.engine.player import Player
from turnery.engine.states import Next
from turnery.studio.dev.errors import StudioError

_PREFIX = "debug_"


@dataclass(frozen=True)
class Parameter:
    """The author types its value as JSON, or as it is if it is a `str`."""

    name: str
    hint: Any
    default: Any

    @property
    def is_number(self) -> bool:
        return self.hint in (int, float)

    @property
    def initial(self) -> str:
        """The default as the author would type it. Left empty, a field means the default."""
        value = self.default.value if isinstance(self.default, Enum) else self.default
        if not isinstance(value, str | int | float):
            return ""
        return str(value) if self.hint is str else json.dumps(value)

    def choices(self, players: int) -> dict[str, str]:
        """Labels by text, if the values are few enough to list."""
        is_class = isinstance(self.hint, type)
        if self.hint is bool:
            return {"false": "no", "true": "yes"}
        if get_origin(self.hint) is Literal:
            return {json.dumps(value): str(value) for value in get_args(self.hint)}
        if is_class and issubclass(self.hint, Enum):
            return {json.dumps(member.value): member.name for member in self.hint}
        if is_class and issubclass(self.hint, Player):
            return {str(seat): f"Player {seat}" for seat in range(1, players + 1)}
        return {}

    def read(self, text: str, players: Sequence[Player]) -> Any:
        if not text and self.default is not inspect.Parameter.empty:
            return self.default
        try:
            data = text if self.hint is str else json.loads(text)
            return data if self.hint is Any else codec_for(self.hint).decode(data, Loading(players))
        except Mismatch as error:
            raise StudioError(f"{self.name}: {error}") from None
        except ValueError:
            example = "a number" if self.is_number else 'JSON, such as 3, "text" or [1, 2]'
            raise StudioError(f"{self.name} must be {example}") from None


@dataclass(frozen=True)
class DebugAction:
    name: str
    method: Callable[..., Next]
    parameters: list[Parameter]

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def help(self) -> str:
        return inspect.getdoc(self.method) or ""


def debug_actions(game: type) -> dict[str, DebugAction]:
    """By name, in the order in which they are written."""
    actions = {}
    for name in (name for parent in reversed(game.__mro__) for name in vars(parent)):
        if name.startswith(_PREFIX) and inspect.isfunction(method := getattr(game, name)):
            hints = get_type_hints(method)
            declared = list(inspect.signature(method).parameters.values())[1:]
            parameters = [Parameter(p.name, hints.get(p.name, Any), p.default) for p in declared]
            short_name = name.removeprefix(_PREFIX)
            actions[short_name] = DebugAction(short_name, method, parameters)
    return actions


def run_debug_action(match: Match, name: str, texts: Mapping[str, str]) -> Step:
    """Its step keeps the name and the typed arguments, so that it can be played again."""
    action = debug_actions(match.rules.game).get(name)
    if action is None:
        raise StudioError(f"{match.rules.game.__name__} has no method {_PREFIX}{name}")
    typed = {each.name: str(texts.get(each.name, "")) for each in action.parameters}
    players = match.position.game.players
    values = {each.name: each.read(typed[each.name], players) for each in action.parameters}
    return replace(match.edit(lambda game: action.method(game, **values)), action=name, args=typed)
