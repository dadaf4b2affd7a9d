"""The `act_` methods of a state: their settings, and the checking of their arguments."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from turnery.engine.choices import Choice, OneOf
from turnery.engine.codec import Codec, Loading, Mismatch, Saving, codec_for
from turnery.engine.errors import Refusal, RulesError
from turnery.engine.game import Game
from turnery.engine.moves import ACTION_PREFIX
from turnery.engine.player import Player
from turnery.engine.text import Message, _, to_message

F = TypeVar("F", bound=Callable[..., Any])
ValueLabels = Mapping[str, Mapping[Any, str]]


@dataclass(frozen=True)
class _Settings:
    label: str | None = None
    confirm: bool = False
    undo: bool | None = None
    value_labels: ValueLabels | None = None
    ends_turn: bool = False


def action(
    label: str | None = None,
    *,
    confirm: bool = False,
    undo: bool | None = None,
    ends_turn: bool = False,
    value_labels: ValueLabels | None = None,
) -> Callable[[F], F]:
    """Settings of an `act_` method.

    `label` is the text of its button, and may name its arguments in braces. With `confirm`, a move
    chosen on the board waits for that button. With `undo`, the player may take the move back
    unless the engine vetoes it. `value_labels` has, by parameter, the words for each value.
    With `ends_turn`, a player at a turn-based table is asked to confirm it.
    """
    if callable(label):
        raise RulesError("@action needs brackets, as in @action(undo=True)")

    def decorate(method: F) -> F:
        vars(method)["turnery_settings"] = _Settings(label, confirm, undo, value_labels, ends_turn)
        return method

    return decorate


def _names_players(hint: Any) -> bool:
    inner = get_args(hint)[0] if get_origin(hint) is list else hint
    return isinstance(inner, type) and issubclass(inner, Player)


class Action:
    """One `act_` method."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self.method = method
        self.method_name = method.__name__
        self.name = method.__name__.removeprefix(ACTION_PREFIX)
        settings: _Settings = getattr(method, "turnery_settings", _Settings())
        self.label, self.confirm, self.undo = settings.label, settings.confirm, settings.undo
        self.ends_turn = settings.ends_turn
        names = list(inspect.signature(method).parameters)
        if len(names) < 2:
            raise RulesError(f"{method.__qualname__} must start with (self, player)")
        hints = get_type_hints(method)
        self.params: dict[str, Codec] = {}
        for name in names[2:]:
            if name not in hints:
                raise RulesError(f"{method.__qualname__}: annotate {name}, as in `{name}: int`")
            try:
                self.params[name] = codec_for(hints[name])
            except RulesError as error:
                raise RulesError(f"{method.__qualname__}, argument {name}: {error}") from None
        self.player_params = [name for name in self.params if _names_players(hints[name])]
        self.value_labels = {
            name: self._labels(name, labels)
            for name, labels in (settings.value_labels or {}).items()
        }

    def _labels(self, name: str, labels: Mapping[Any, str]) -> dict[str, Message]:
        """By each value as a page spells it."""
        if name not in self.params:
            raise RulesError(f"{self.method.__qualname__}: value_labels names no argument: {name}")
        values = (value.value if isinstance(value, Enum) else value for value in labels)
        keys = (value if isinstance(value, str) else json.dumps(value) for value in values)
        return dict(zip(keys, map(to_message, labels.values()), strict=True))

    def decode(self, args: Any, game: Game[Any]) -> dict[str, Any]:
        """A client's arguments as the values that the method takes."""
        if type(args) is not dict:
            raise Refusal("malformed", _("The arguments must be an object"))
        values, loading = {}, Loading(game.players, type(game))
        for name, codec in self.params.items():
            if name not in args:
                raise Refusal("malformed", _("The argument {name} is missing", name=name))
            try:
                values[name] = codec.decode(args[name], loading)
            except Mismatch as error:
                text = _("The argument {name} must be: {kind}", name=name, kind=error.expected)
                raise Refusal("malformed", text) from None
        if len(args) != len(values):
            stray = ascii(next(name for name in args if name not in values))[:40]
            raise Refusal("malformed", _("There is no argument {name}", name=stray))
        return values

    def encode(self, args: dict[str, Any]) -> dict[str, Any]:
        """A move's arguments as JSON, ready to send; lazy choices stay lazy."""
        if args.keys() != self.params.keys():
            raise RulesError(
                f"{self.method.__qualname__} takes ({', '.join(self.params)}), "
                f"but a move gives it ({', '.join(args)})"
            )
        data = {}
        for name, codec in self.params.items():
            value = args[name]
            data[name] = value if type(value) in codec.scalars else self._encoded(name, value)
        return data

    def _encoded(self, name: str, value: Any) -> Any:
        codec = self.params[name]
        if type(value) is OneOf and (described := value.describe_if_all(codec.scalars)):
            return described
        try:
            return _encode(codec, Saving(), value)
        except Mismatch as error:
            raise RulesError(f"a move for {self.method.__qualname__}, {name}: {error}") from None


def _encode(codec: Codec, saving: Saving, value: Any) -> Any:
    if type(value) in codec.scalars:
        return value
    if isinstance(value, Choice):
        return value.describe(partial(_encode, codec, saving))
    return codec.encode(value, saving)


def _read_actions(state: type) -> dict[str, Action]:
    """A state's actions by name, in the order in which they are written."""
    names = [name for parent in reversed(state.__mro__) for name in vars(parent)]
    return {
        name.removeprefix(ACTION_PREFIX): Action(getattr(state, name))
        for name in names
        if name.startswith(ACTION_PREFIX)
    }


actions_of: Callable[[type], dict[str, Action]] = cache(_read_actions)
