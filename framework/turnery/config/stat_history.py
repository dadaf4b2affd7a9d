"""Notices when a statistic's id, under which old results are stored, changes its meaning."""

from collections.abc import Mapping
from typing import Any

from turnery.config.stats import Stat, StatsConfig

Entry = Mapping[str, Any]
History = Mapping[str, Mapping[Any, Entry]]
"""`{scope: {id: {"key", "name", "type", "retired"}}}`; an id is an integer or its string."""


def reused_stat_ids(history: History, stats: StatsConfig) -> list[str]:
    """One message for each id that `history` knows as a different statistic."""
    messages = []
    for scope, current in stats.scopes().items():
        known = _entries(history, scope)
        for stat in current:
            old = known.get(stat.id)
            if old and not _is_same(old, stat, current):
                messages.append(
                    f'stats.json: {scope}.{stat.key}.id: id {stat.id} belonged to "{old["key"]}" '
                    f'({old["name"]}), whose stored results would now show as "{stat.name}"; '
                    "give a new statistic an id that was never used"
                )
    return messages


def record_stat_ids(history: History, stats: StatsConfig) -> dict[str, dict[str, Entry]]:
    """The history to store after loading `stats`, as JSON. Ids that left stay, as retired.

    A retired id keeps its first meaning, so its reuse is reported until it is mended. An id that
    changed in one edit is reported once: it may be the same statistic, renamed throughout.
    """
    updated = {}
    for scope, current in stats.scopes().items():
        known = _entries(history, scope)
        entries: dict[int, Entry] = {id_: {**old, "retired": True} for id_, old in known.items()}
        for stat in current:
            old = known.get(stat.id)
            if not old or not old.get("retired") or _is_same(old, stat, current):
                entries[stat.id] = {"key": stat.key, "name": stat.name, "type": stat.type}
        updated[scope] = {str(id_): entry for id_, entry in entries.items()}
    return updated


def _entries(history: History, scope: str) -> dict[int, Entry]:
    return {int(id_): entry for id_, entry in history.get(scope, {}).items()}


def _is_same(old: Entry, stat: Stat, scope: tuple[Stat, ...]) -> bool:
    if old["key"] == stat.key:
        return True
    moved = any(other.key == old["key"] for other in scope)
    return not moved and (old["name"], old["type"]) == (stat.name, stat.type)
