"""Finds, in a stored state, each value that a viewer may not know."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args, get_origin

from turnery.engine.deck import Deck
from turnery.engine.fields import Field, layout_of
from turnery.engine.marks import Visibility
from turnery.engine.piece import Piece
from turnery.engine.position import Saved
from turnery.engine.setup import Rules
from turnery.engine.state_fields import state_layout
from turnery.engine.states import PlayerState
from turnery.studio.check.difference import dotted
from turnery.studio.check.leaks.annotations import (
    Path,
    holds,
    members,
    parts,
    plain,
    state_hints,
    stored_as,
)


class Secret(NamedTuple):
    path: Path
    value: Any
    kind: Any
    """Its annotation."""
    is_card: bool
    """One of many, which can change places with others of its kind. Otherwise it stands alone."""
    name: str = ""
    """The class and the field that hold it."""
    is_declared: bool = True
    """Hidden by a mark, a Deck or a Piece, and not merely for want of `Public`."""

    @property
    def field(self) -> Path:
        """The same for every seat and every index."""
        return (self.name, *(key for key in self._inside if isinstance(key, str)), self.kind)

    @property
    def in_state(self) -> bool:
        return self.path[0] not in ("game", "players")

    @property
    def _inside(self) -> Path:
        """The path from its field down."""
        start = self.path.index("fields") + 1 if self.in_state else 1 + (self.path[0] == "players")
        return tuple(key for key in self.path[start:] if key != "$value")

    def __str__(self) -> str:
        if self.in_state:
            waits = "the waiting " if "stack" in self.path[:4] else ""
            return f"{waits}{self.name.partition('.')[0]}.{dotted(self._inside)}"
        owner = f"seat {self.path[1] + 1}'s " if self.path[0] == "players" else ""
        return owner + dotted(self._inside)


class StoredState(NamedTuple):
    """A state in progress, or one that waits on a stack."""

    name: str
    path: Path
    data: Saved
    seat: int | None
    """Whose own stack it is on."""
    waits: bool


def states_in(state: Saved) -> Iterator[StoredState]:
    private = dict(state.get("private", ()))
    stacks: list[tuple[str, Path, Saved, int | None]] = [(state["state"], (), state, None)]
    for index, (seat, data) in enumerate(state.get("own", ())):
        stacks.append((private.get(seat) or state["state"], ("own", index, 1), data, seat))
    for name, path, data, seat in stacks:
        if "fields" in data:
            yield StoredState(name, path, data, seat, waits=False)
        for index, entry in enumerate(data.get("stack", ())):
            yield StoredState(entry["state"], (*path, "stack", index), entry, seat, waits=True)


def secrets_in(rules: Rules, state: Saved, viewer: int | None) -> list[Secret]:
    """Outer values come before those inside them."""
    walk = _Walk(rules.game.__module__, viewer)
    holders: list[tuple[type, Path, Saved, int | None]] = [
        (rules.game, ("game",), state["game"], None)
    ]
    for index, data in enumerate(state["players"]):
        holders.append((rules.player, ("players", index), data, index + 1))
    for kind, path, data, owner in holders:
        marks = _marks_for(state, owner, viewer)
        for field in layout_of(kind).fields:
            walk.field(kind, field, members(kind)[field.name], data, path, marks)
    for stored in states_in(state):
        data = stored.data.get("fields")
        if not data:  # such as the plain GameEnd, which is not one of the game's own states
            continue
        kind = rules.states[stored.name]
        asked = data.get("player") if issubclass(kind, PlayerState) else None
        marks = _marks_for(state, stored.seat or asked or state["active_player"], viewer)
        if stored.waits or stored.seat not in (None, viewer):
            marks = _marks_for(state, None, viewer)
        for name in data:
            field, path = state_layout(kind).fields[name], (*stored.path, "fields")
            walk.field(kind, field, state_hints(kind)[name], data, path, marks)
    return walk.found


def _marks_for(state: Saved, owner: int | None, viewer: int | None) -> set[Visibility]:
    """Worked out apart from the engine's filter, which is what is being checked."""
    if owner is not None and owner == viewer:
        return {Visibility.EVERYONE, Visibility.TEAM, Visibility.OWNER}
    teams = state["teams"]["seats"] if "teams" in state else ()
    if any(owner in team and viewer in team for team in teams):
        return {Visibility.EVERYONE, Visibility.TEAM}
    return {Visibility.EVERYONE}


class _Walk:
    def __init__(self, module: str, viewer: int | None) -> None:
        self.found: list[Secret] = []
        self._name, self._is_declared = "", True
        self._module, self._viewer = module, viewer

    def field(
        self, owner: type, field: Field, hint: Any, data: Saved, path: Path, marks: set[Visibility]
    ) -> None:
        self._name = f"{owner.__name__}.{field.name}"
        self._is_declared = field.audience is not Visibility.NOBODY or holds(hint, (Piece, Deck))
        self._visit(hint, data[field.name], (*path, field.name), field.audience not in marks)

    def _add(self, path: Path, data: Any, kind: Any, is_card: bool) -> None:
        self.found.append(Secret(path, data, plain(kind), is_card, self._name, self._is_declared))

    def _visit(self, kind: Any, data: Any, path: Path, hidden: bool) -> None:
        if data is None or not (hidden or holds(kind, (Piece,))):
            return
        # A pile is never replaced as a whole: which cards it holds is often plain from the rest.
        if hidden and not holds(kind, (Piece, Deck)):
            self._add(path, data, kind, is_card=False)
        kind, data, path = stored_as(kind, data, path, self._module)
        origin = get_origin(kind)
        if origin is Piece:
            face, face_up, known_to = data[:3]
            if not face_up and self._viewer not in known_to:
                self._add((*path, 0), face, get_args(kind)[0], is_card=True)
            return
        is_row = origin in (list, Deck) or Ellipsis in get_args(kind)
        for key, inner in parts(kind, data):
            is_flat = origin is Deck or not holds(inner, (list, dict))
            if not (is_row and is_flat and not holds(inner, (Piece, Deck))):
                self._visit(inner, data[key], (*path, key), hidden)
            elif data[key] is not None:
                self._add((*path, key), data[key], inner, is_card=True)
