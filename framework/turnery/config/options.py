"""gameoptions.json: the variants chosen for a whole table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from turnery.config.choices import read_default, read_values
from turnery.config.conditions import Condition, read_conditions
from turnery.config.node import Node

SPEED, MODE, LANGUAGE = 200, 201, 207
TABLE_SETTINGS = {SPEED: 1, MODE: 0, LANGUAGE: 1}
"""The settings that every table has, with their defaults."""

_LEVELS = ("base", "major", "additional")
_FLAGS = ("nobeginner", "firstgameonly", "beta", "alpha", "premium", "is_coop")
_KEYS = {
    "name", "values", "default", "level", "description", "notdisplayedmessage",
    "displaycondition", "displayconditionoperand", "startcondition",
}  # fmt: skip


@dataclass(frozen=True)
class OptionValue:
    """One choice of an option. Of its flags, only `is_coop` changes the game."""

    value: int
    name: str
    description: str = ""
    tmdisplay: str = ""
    nobeginner: bool = False
    firstgameonly: bool = False
    beta: bool = False
    alpha: bool = False
    premium: bool = False
    is_coop: bool = False


@dataclass(frozen=True)
class Option:
    """One option; its attributes are named as the file's keys."""

    id: int
    name: str
    default: int
    values: tuple[OptionValue, ...]
    description: str = ""
    level: str = "base"
    displaycondition: tuple[Condition, ...] = ()
    displayconditionoperand: str = "and"
    notdisplayedmessage: str = ""
    startcondition: Mapping[int, tuple[Condition, ...]] = field(default_factory=dict)

    def find(self, value: int) -> OptionValue | None:
        return next((choice for choice in self.values if choice.value == value), None)

    def is_displayed(self, players: int, values: Mapping[int, int]) -> bool:
        results = [condition.holds(players, values) for condition in self.displaycondition]
        return any(results) if results and self.displayconditionoperand == "or" else all(results)


def read_options(root: Node) -> tuple[Option, ...]:
    nodes = root.numbered()
    ids = {*nodes, *TABLE_SETTINGS}
    options = []
    for id_, node in nodes.items():
        if id_ in TABLE_SETTINGS:
            node.warn(f"id {id_} is reserved for a setting of every table; the entry is left out")
            continue
        if not 100 <= id_ <= 199:
            node.warn(f"id {id_} is outside 100-199")
        options.append(_read_option(id_, node, ids))
    return tuple(options)


def _read_option(id_: int, node: Node, ids: Collection[int]) -> Option:
    node.warn_of_keys_beyond(_KEYS)
    name = node.required("name").name()
    values = read_values(node)
    return Option(
        id=id_,
        name=name,
        default=read_default(node, values),
        values=tuple(_read_value(value, child) for value, child in values.items()),
        description=node.optional("description", Node.text, ""),
        level=node.optional("level", _read_level, "base"),
        displaycondition=read_conditions(node["displaycondition"], ids),
        displayconditionoperand=node.optional("displayconditionoperand", _read_operand, "and"),
        notdisplayedmessage=node.optional("notdisplayedmessage", Node.text, ""),
        startcondition=_read_start_conditions(node["startcondition"], values, ids),
    )


def _read_value(value: int, node: Node) -> OptionValue:
    node.warn_of_keys_beyond({"name", "description", "tmdisplay", *_FLAGS})
    return OptionValue(
        value=value,
        name=node.required("name").name(),
        description=node.optional("description", Node.text, ""),
        tmdisplay=node.optional("tmdisplay", Node.text, ""),
        **{flag: node.optional(flag, Node.flag, False) for flag in _FLAGS},
    )


def _read_level(node: Node) -> str:
    if node.value in _LEVELS:
        return node.text()
    node.warn(f'unknown level {node.shown}; read as "base"')
    return "base"


def _read_operand(node: Node) -> str:
    if not isinstance(node.value, str) or node.value.lower() not in ("and", "or"):
        node.refuse(f'unknown operand {node.shown}; expected "and" or "or"')
    return node.value.lower()


def _read_start_conditions(
    entries: Node, values: Collection[int], ids: Collection[int]
) -> dict[int, tuple[Condition, ...]]:
    if entries.absent:
        return {}
    by_value = {}
    for value, node in entries.numbered_or_listed().items():
        conditions = read_conditions(node, ids)
        if value in values:
            by_value[value] = conditions
        elif conditions:
            node.warn(f"{value} is not a value of this option; the entry is dropped")
    return by_value
