"""Conditions on the player count and on other options."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from turnery.config.node import Node

_ON_PLAYERS = ("minplayers", "maxplayers")
_ON_OPTIONS = ("otheroption", "otheroptionisnot")


@dataclass(frozen=True)
class Condition:
    """One test. A list in the file is a tuple here; `minplayers` reads it as a set of counts."""

    type: str
    value: int | tuple[int, ...]
    id: int | None = None
    message: str = ""
    gamestartonly: bool = False

    def holds(self, players: int, values: Mapping[int, int]) -> bool:
        listed = self.value if isinstance(self.value, tuple) else (self.value,)
        if self.type == "minplayers":
            return players in listed if isinstance(self.value, tuple) else players >= self.value
        if self.type == "maxplayers":
            return any(players <= count for count in listed)
        matches = self.id is not None and values.get(self.id) in listed
        return matches == (self.type == "otheroption")


def read_conditions(node: Node, option_ids: Collection[int]) -> tuple[Condition, ...]:
    if node.empty:
        return ()
    return tuple(_read_condition(item, option_ids) for item in node.one_or_many())


def _read_condition(node: Node, option_ids: Collection[int]) -> Condition:
    node.warn_of_keys_beyond({"type", "value", "id", "message", "gamestartonly"})
    kind = node.required("type")
    if kind.value not in _ON_PLAYERS + _ON_OPTIONS:
        kind.refuse(f"unknown type {kind.shown}; expected {', '.join(_ON_PLAYERS + _ON_OPTIONS)}")
    id_ = node.optional("id", Node.integer, None)
    if kind.value in _ON_OPTIONS and node.required("id").integer() not in option_ids:
        node["id"].warn(f"unknown option {id_}; it equals nothing")
    value = node.required("value")
    numbers = tuple(item.integer() for item in value.one_or_many())
    return Condition(
        type=kind.text(),
        value=numbers if isinstance(value.value, list) else numbers[0],
        id=id_,
        message=node.optional("message", Node.text, ""),
        gamestartonly=node.optional("gamestartonly", Node.flag, False),
    )
