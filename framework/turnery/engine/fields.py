"""The declared fields of a game or player class, and how an instance is saved and loaded."""

import copy
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, get_args, get_origin, get_type_hints

from turnery.engine.codec import Codec, Loading, Mismatch, Saving, codec_for
from turnery.engine.errors import RulesError
from turnery.engine.game import Game
from turnery.engine.marks import OWNED, Visibility

_GAME_OWN = frozenset(
    {"players", "options", "random", "stats", "notify", "_Game__active_player", "victory", "_turn"}
)
_VIEW_KEYS = {"seat", "state", "args", "active", "progression"}
_NEWER_NAMES = {"set_teams", "team_of"}  # a game that had such a field first keeps it
_GAME_RESERVED = _GAME_OWN | _VIEW_KEYS | set(dir(Game)) - _NEWER_NAMES
_PLAYER_OWN = frozenset({"seat"})
_PLAYER_RESERVED = _PLAYER_OWN | {"name", "color"}


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    audience: Visibility
    codec: Codec
    hint: Any
    """The annotation, without its marks."""
    is_owned: bool

    @classmethod
    def of(cls, name: str, marked: Any) -> "Field":
        hint, audience = split_mark(marked)
        is_owned = OWNED in getattr(marked, "__metadata__", ())
        return cls(name, audience, codec_for(hint), hint, is_owned)

    def save(self, owner: type, value: Any, saving: Saving, is_shown: bool = True) -> Any:
        saving.in_public = is_shown and self.audience is Visibility.EVERYONE
        try:
            return self.codec.encode(value, saving)
        except (Mismatch, RulesError) as error:
            raise RulesError(f"{owner.__name__}.{self.name}: {error}") from None

    def load(self, owner: type, data: Any, loading: Loading) -> Any:
        try:
            return self.codec.decode(data, loading)
        except Mismatch as error:
            raise RulesError(
                f"the stored {owner.__name__}.{self.name} no longer fits ({error}): "
                "raise the game's `version` and convert it in `migrate`"
            ) from None


def split_mark(annotation: Any) -> tuple[Any, Visibility]:
    if get_origin(annotation) is Annotated:
        inner, *marks = get_args(annotation)
        return inner, next((m for m in marks if isinstance(m, Visibility)), Visibility.NOBODY)
    return annotation, Visibility.NOBODY


def adopt_default(kind: type, name: str) -> None:
    """Make a default that is written as `dataclasses.field(...)` the class's own attribute."""
    written = getattr(kind, name, getattr(kind, "__dataclass_fields__", {}).get(name))
    if isinstance(written, dataclasses.Field):
        if written.default_factory is not dataclasses.MISSING:
            setattr(kind, name, written.default_factory())
        elif written.default is not dataclasses.MISSING:
            setattr(kind, name, written.default)
        elif hasattr(kind, name):
            raise RulesError("field() needs a default: without one, the annotation is enough")


class Layout:
    """What a class stores, and which of its properties viewers get."""

    def __init__(self, kind: type) -> None:
        self.kind = kind
        self._is_game = issubclass(kind, Game)
        self._own = _GAME_OWN if self._is_game else _PLAYER_OWN
        self.fields = tuple(
            self._field(name, hint)
            for name, hint in get_type_hints(kind, include_extras=True).items()
            if hint is not ClassVar and get_origin(hint) is not ClassVar
        )
        self.properties = self._marked_properties()
        self.hidden = tuple(f for f in self.fields if f.audience is not Visibility.EVERYONE)
        self.names = frozenset(field.name for field in self.fields)
        self._attributes = self._own | self.names
        self._plan = tuple((f.name, f.codec.scalars, f) for f in self.fields)

    def _admit(self, name: str, audience: Visibility) -> None:
        where = f"{self.kind.__name__}.{name}"
        if name in (_GAME_RESERVED if self._is_game else _PLAYER_RESERVED):
            raise RulesError(f"{where}: the framework uses this name; choose another")
        if self._is_game and audience in (Visibility.OWNER, Visibility.TEAM):
            raise RulesError(f"{where}: {audience.value} needs an owner; move it to the player")

    def _field(self, name: str, hint: Any) -> Field:
        self._admit(name, split_mark(hint)[1])
        try:
            adopt_default(self.kind, name)
            return Field.of(name, hint)
        except RulesError as error:
            raise RulesError(f"{self.kind.__name__}.{name}: {error}") from None

    def _marked_properties(self) -> dict[str, Visibility]:
        marked: dict[str, Visibility] = {}
        for name in dir(self.kind):
            member = getattr(self.kind, name, None)
            if isinstance(member, property):
                hints = get_type_hints(member.fget, include_extras=True)
                audience = split_mark(hints.get("return"))[1]
                if audience is not Visibility.NOBODY:
                    self._admit(name, audience)
                    marked[name] = audience
        return marked

    def load(self, target: Any, data: dict[str, Any], loading: Loading) -> None:
        """Fill `target` from `data`. A field that `data` lacks takes its default."""
        if not self.names.issuperset(data):
            for name in sorted(data.keys() - self.names):
                loading.dropped[f"{self.kind.__name__}.{name}"] = None
        for field in self.fields:
            name = field.name
            if name in data:
                setattr(target, name, field.load(self.kind, data[name], loading))
            elif hasattr(self.kind, name) and not callable(getattr(self.kind, name)):
                setattr(target, name, copy.deepcopy(getattr(self.kind, name)))
            elif field.codec.blank:
                setattr(target, name, field.codec.blank())

    def save(self, source: Any, saving: Saving) -> dict[str, Any]:
        """The fields of `source` as JSON that shares nothing mutable with it."""
        values = source.__dict__
        if values.keys() != self._attributes:
            self.check_attributes(source)
        data = {}
        for name, scalars, field in self._plan:
            value = values[name]
            data[name] = value if type(value) in scalars else field.save(self.kind, value, saving)
        return data

    def check_attributes(self, source: Any) -> None:
        """Fail unless `source` has its declared fields and nothing else."""
        for name in sorted(vars(source).keys() - self._attributes):
            raise RulesError(
                f"{self.kind.__name__}.{name} would not be saved: declare it in the class, "
                f"as in `{name}: Public[int] = 0`"
            )
        for name in sorted(self.names - vars(source).keys()):
            raise RulesError(
                f"{self.kind.__name__}.{name} has no value: give it a default, "
                "or set it in setup_new_game"
            )


layout_of: Callable[[type], Layout] = cache(Layout)
