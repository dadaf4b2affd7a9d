"""The fields of a state, and how a state is saved and loaded with them.

A state stores only what it was given or has changed. An annotated constant, or an annotation that
nothing is ever assigned to, therefore costs nothing and need not be of a type that can be stored.
"""

import copy
import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, get_origin, get_type_hints

from turnery.engine.codec import Loading, Saving
from turnery.engine.errors import RulesError
from turnery.engine.fields import Field, adopt_default, split_mark
from turnery.engine.marks import Visibility

_NOT_FIELDS = frozenset(
    ("game", "random", "stats", "notify", "description", "description_my_turn", "initial_private")
)
_COPIES = "_State__copies"
"""Where a state notes its copies of mutable defaults, which it stores only once they differ."""


def _is_built_from_the_game(kind: Any) -> bool:
    """A state with its own `__init__(self, game)` works out its attributes whenever it is made."""
    first = [*inspect.signature(kind.__init__).parameters.values()][1:2]
    return any(
        (each.name == "game" and each.default is each.empty) or each.kind is each.VAR_POSITIONAL
        for each in first
    )


def _hints(kind: type) -> dict[str, Any]:
    """Each annotation, or the error that reading it gives."""
    hints: dict[str, Any] = {}
    for parent in reversed(kind.__mro__):
        try:
            annotations = inspect.get_annotations(parent)
        except NameError:
            continue
        for name, written in annotations.items():
            body = {"__annotations__": {name: written}, "__module__": parent.__module__}
            try:
                hints |= get_type_hints(type(parent.__name__, (), body), include_extras=True)
            except (NameError, TypeError) as error:
                hints[name] = RulesError(str(error))
    return hints


class StateLayout:
    """What one class of state can store."""

    def __init__(self, kind: type) -> None:
        self.kind = kind
        self.fields: dict[str, Field] = {}
        self._unusable: dict[str, RulesError] = {}
        for name, hint in _hints(kind).items():
            is_constant = hint is ClassVar or get_origin(hint) is ClassVar
            is_code = hasattr(inspect.getattr_static(kind, name, None), "__get__")
            if not (is_constant or is_code or name in _NOT_FIELDS):
                self._read(name, hint)
        self.shown = [f for f in self.fields.values() if f.audience is not Visibility.NOBODY]
        if not self.shown and _is_built_from_the_game(kind):
            self.fields = {}
        self._mutable_defaults = [
            name for name in self.fields if type(getattr(kind, name, None)).__hash__ is None
        ]

    def _read(self, name: str, hint: Any) -> None:
        annotation, audience = split_mark(hint)
        try:
            if isinstance(annotation, RulesError):
                raise annotation
            self.fields[name] = Field.of(name, hint)
            adopt_default(self.kind, name)
        except RulesError as error:
            self._unusable[name] = RulesError(f"{self.kind.__name__}.{name}: {error}")
            if audience is not Visibility.NOBODY:
                raise self._unusable[name] from None

    def admit(self, name: str) -> None:
        """Fail unless a value that is assigned to `name` would be stored."""
        if name not in self.fields:
            raise self._unusable.get(name) or RulesError(
                f"{self.kind.__name__}.{name} would not be saved: make it a field of the game, or "
                f"declare it in the state, as in `{name}: Public[int]`"
            )

    def require(self, state: object, fields: Any) -> None:
        for field in fields:
            if not hasattr(state, field.name):
                name = self.kind.__name__
                raise RulesError(
                    f"{name}.{field.name} has no value: give it a default, or return "
                    f"{name}({field.name}=...)"
                )

    def copy_defaults(self, state: object) -> None:
        for name in self._mutable_defaults:
            if name not in vars(state):
                value = vars(state)[name] = copy.deepcopy(getattr(self.kind, name))
                vars(state).setdefault(_COPIES, {})[name] = value

    def values(self, state: object) -> dict[str, Any]:
        """What `state` stores."""
        given = vars(state)
        copies = given.get(_COPIES, ())
        return {
            name: given[name]
            for name in self.fields
            if name in given
            and not (name in copies and given[name] is copies[name] == getattr(self.kind, name))
        }

    def save(self, state: object, saving: Saving, is_shown: bool) -> dict[str, Any]:
        values = self.values(state).items()
        if values and saving.is_final:
            self.require(state, self.fields.values())  # as loading will
        return {n: self.fields[n].save(self.kind, value, saving, is_shown) for n, value in values}

    def load(self, state: object, data: dict[str, Any], loading: Loading) -> None:
        for name, stored in data.items():
            if name in self.fields:
                vars(state)[name] = self.fields[name].load(self.kind, stored, loading)
            else:
                loading.dropped[f"{self.kind.__name__}.{name}"] = None
        self.require(state, self.fields.values() if data else self.shown)


state_layout: Callable[[type], StateLayout] = cache(StateLayout)
