"""A game's variants, in words."""

from collections.abc import Collection

from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.accounts.identity import translate
from turnery.site.web.templating import game_text
from turnery.tables.variants import Variant


def variant_names(module: GameModule, keys: Collection[str]) -> dict[str, str]:
    """By key, what sets each variant apart from the others."""
    variants = {key: Variant.from_key(key) for key in keys}
    parts: dict[str, list[str]] = {key: [] for key in keys}
    if len({each.players for each in variants.values()}) > 1:
        for key, each in variants.items():
            parts[key].append(_players(each.players))
    for option in module.options:
        values = {key: each.options.get(option.id) for key, each in variants.items()}
        if len(set(values.values())) > 1:
            for key, value in values.items():
                chosen = None if value is None else option.find(value)
                text = game_text(module, chosen.name) if chosen else "–"
                parts[key].append(f"{game_text(module, option.name)}: {text}")
    return {key: " · ".join(parts[key]) or _players(variants[key].players) for key in keys}


def _players(count: int) -> str:
    return translate(_("Solo") if count == 1 else _("{count} players", count=count))
