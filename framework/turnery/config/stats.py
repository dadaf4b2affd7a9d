"""stats.json: what a game counts, per table and per player."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from turnery.config.node import Node

FIRST_GAME_ID = 10
SCOPES = ("table", "player")


@dataclass(frozen=True)
class Stat:
    """One statistic. Code uses its `key`; results are stored under its `id`."""

    key: str
    id: int
    name: str
    type: str = "int"
    limited: bool = False
    labels: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class StatsConfig:
    """The statistics of both scopes, in file order."""

    table: tuple[Stat, ...] = ()
    player: tuple[Stat, ...] = ()

    def scopes(self) -> dict[str, tuple[Stat, ...]]:
        return {"table": self.table, "player": self.player}


def read_stats(root: Node) -> StatsConfig:
    root.warn_of_keys_beyond({*SCOPES, "value_labels"})
    label_nodes = {} if root["value_labels"].absent else root["value_labels"].numbered()
    labels = {id_: _read_labels(node) for id_, node in label_nodes.items() if not node.absent}
    table, player = (_read_scope(root[scope], labels) for scope in SCOPES)
    ids = {stat.id for stat in table + player}
    for id_ in labels:
        if id_ not in ids:
            label_nodes[id_].warn(f"no statistic has the id {id_}")
    return StatsConfig(table, player)


def _read_labels(node: Node) -> dict[int, str]:
    entries = node.numbered_or_listed().items()
    return {value: label.name() for value, label in entries if not label.absent}


def _read_scope(scope: Node, labels: dict[int, dict[int, str]]) -> tuple[Stat, ...]:
    if scope.absent:
        return ()
    stats: dict[int, Stat] = {}
    for key, node in scope.entries().items():
        if not key:
            node.refuse("expected a key that is not empty")
        node.warn_of_keys_beyond({"id", "name", "type", "display"})
        id_ = node.required("id").integer()
        if id_ in stats:
            node["id"].refuse(f'duplicate id {id_}: both "{stats[id_].key}" and "{key}" have it')
        if id_ < FIRST_GAME_ID:
            node["id"].warn(f"id {id_} is below 10; those are meant for the site's own statistics")
        stats[id_] = Stat(
            key=key,
            id=id_,
            name=node.required("name").name(),
            type=_read_type(node["type"]),
            limited=_read_limited(node["display"]),
            labels=labels.get(id_, {}),
        )
    return tuple(stats.values())


def _read_type(node: Node) -> str:
    if node.absent:
        node.warn('missing; read as "int"')
        return "int"
    if node.value == "boolean":
        node.warn('"boolean" is read as "bool"')
        return "bool"
    if node.value not in ("int", "float", "bool"):
        node.refuse(f"unknown type {node.shown}; expected int, float or bool")
    return node.text()


def _read_limited(node: Node) -> bool:
    if node.value not in (None, "limited"):
        node.warn(f'unknown display {node.shown}; only "limited" has a meaning')
    return node.value == "limited"
