"""A position or a view as a tree to fold and unfold, with what the last step changed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from turnery.engine.deck import Deck
from turnery.engine.fields import layout_of
from turnery.engine.match import Match
from turnery.engine.piece import Piece
from turnery.engine.state_fields import state_layout
from turnery.engine.visibility import Sight

_LONGEST_LINE = 60
_MOST_BRANCHES = 300
_NEW = object()


@dataclass
class Branch:
    key: str
    text: str
    """The value, or how many parts it has."""
    changed: bool
    branches: list["Branch"] = field(default_factory=list)
    audience: str = ""


def branches_of(data: Any, before: Any) -> list[Branch]:
    """The parts of a dict or list. `before` is what it was a step earlier."""
    earlier, parts = _parts(before), list(_parts(data).items())
    found = [
        _branch(str(key), part, earlier.get(key, _NEW)) for key, part in parts[:_MOST_BRANCHES]
    ]
    if len(parts) > _MOST_BRANCHES:
        found.append(Branch("…", f"{len(parts) - _MOST_BRANCHES} more", False))
    return found


def _parts(data: Any) -> Mapping[Any, Any]:
    return dict(enumerate(data)) if isinstance(data, list) else data if type(data) is dict else {}


def _branch(key: str, value: Any, before: Any) -> Branch:
    text, parts = json.dumps(value, ensure_ascii=False), _parts(value)
    is_flat_list = isinstance(value, list) and not any(map(_parts, value))
    if len(text) <= _LONGEST_LINE or not parts or is_flat_list:
        return Branch(key, text, value != before)
    size = f"{len(parts)} item{'s' * (len(parts) != 1)}"
    return Branch(key, size, value != before, branches_of(value, before))


def full_state(match: Match, before: Match) -> list[Branch]:
    """All that is stored, with who may see each field."""
    now, earlier = _sections(match), _sections(before)
    sections = [
        Branch(name, "", data != earlier[name], branches_of(data, earlier[name]))
        for name, data in now.items()
    ]
    owners: list[type] = [match.rules.game, *[match.rules.player] * match.setup.players]
    for section, owner in zip(sections, owners, strict=False):
        audiences = {each.name: each.audience.value.lower() for each in layout_of(owner).fields}
        for branch in section.branches:
            branch.audience = audiences.get(branch.key, "")
    return sections


def stacks_of(match: Match) -> dict[str, list[tuple[str, str]]]:
    """The table's stack and each player's, from the state in progress down: names and fields."""
    flow, found = match.position.flow, {}
    for seat, stack in [(None, flow.stack), *sorted(flow.own_stacks.items())]:
        states = [entry.state for entry in stack.entries()]
        entries = [(type(state).__name__, _state_fields(state)) for state in states]
        if stack.waiting or any(fields for _name, fields in entries):
            current = [] if stack.current else [(match.state_name(seat), "")]
            found[f"Player {seat}" if seat else "The table"] = current + entries
    return found


def _state_fields(state: Any) -> str:
    values, sight = state_layout(type(state)).values(state), _AllSeeing(None)
    shown = {
        name: json.dumps(sight.of(value), ensure_ascii=False) for name, value in values.items()
    }
    return ", ".join(f"{name}={text}" for name, text in shown.items())


class _AllSeeing(Sight):
    def of(self, value: Any, open_decks: bool = True) -> Any:
        if isinstance(value, Piece):
            peeks = {"known_to": sorted(value.known_to)} if value.known_to else {}
            return {"face": self.of(value.face), "face_up": value.face_up, **peeks}
        return super().of(list(value) if isinstance(value, Deck) else value)


def _fields(owner: Any) -> dict[str, Any]:
    kind: type = type(owner)
    sight = _AllSeeing(None)
    return {each.name: sight.of(getattr(owner, each.name)) for each in layout_of(kind).fields}


def _sections(match: Match) -> dict[str, dict[str, Any]]:
    game, saved = match.position.game, match.position.save()
    del saved["game"], saved["players"]
    sections = {match.rules.game.__name__: _fields(game)}
    statistics = {}
    for seat, values in enumerate(saved.pop("stats")):
        keys = match.rules.stat_keys["player" if seat else "table"]
        named = {key: values.get(str(stat_id)) for key, (stat_id, _) in keys.items()}
        statistics[f"Player {seat}" if seat else "table"] = named
    sections |= {f"Player {player.seat}": _fields(player) for player in game.players}
    return sections | {"Statistics": statistics, "Engine state": saved}
