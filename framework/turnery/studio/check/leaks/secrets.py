"""Finds, in a stored state, each value that a viewer may not know."""

from typing import Any, NamedTuple, get_args, get_origin

from turnery.engine.deck import Deck
from turnery.engine.fields import layout_of
from turnery.engine.marks import Visibility
from turnery.engine.piece import Piece
from turnery.engine.position import Saved
from turnery.engine.setup import Rules
from turnery.studio.check.difference import dotted
from turnery.studio.check.leaks.annotations import Path, holds, members, parts, plain, stored_as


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
        return (*(key for key in self.path if isinstance(key, str)), self.kind)

    def __str__(self) -> str:
        holder, *rest = self.path
        name = f"seat {rest.pop(0) + 1}'s " if holder == "players" else ""
        return name + dotted(tuple(key for key in rest if key != "$value"))


def secrets_in(rules: Rules, state: Saved, viewer: int | None) -> list[Secret]:
    """Outer values come before those inside them."""
    holders: list[tuple[type, Path, Saved, bool]] = [(rules.game, ("game",), state["game"], False)]
    for index, data in enumerate(state["players"]):
        holders.append((rules.player, ("players", index), data, index + 1 == viewer))
    walk = _Walk(rules.game.__module__, viewer)
    for kind, path, data, is_owner in holders:
        for field in layout_of(kind).fields:
            audience, hint = field.audience, members(kind)[field.name]
            shown = audience is Visibility.EVERYONE or (is_owner and audience is Visibility.OWNER)
            walk.name = f"{kind.__name__}.{field.name}"
            walk.is_declared = audience is not Visibility.NOBODY or holds(hint, (Piece, Deck))
            walk.visit(hint, data[field.name], (*path, field.name), not shown)
    return walk.found


class _Walk:
    def __init__(self, module: str, viewer: int | None) -> None:
        self.found: list[Secret] = []
        self.name, self.is_declared = "", True
        self._module, self._viewer = module, viewer

    def _add(self, path: Path, data: Any, kind: Any, is_card: bool) -> None:
        self.found.append(Secret(path, data, plain(kind), is_card, self.name, self.is_declared))

    def visit(self, kind: Any, data: Any, path: Path, hidden: bool) -> None:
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
                self.visit(inner, data[key], (*path, key), hidden)
            elif data[key] is not None:
                self._add((*path, key), data[key], inner, is_card=True)
