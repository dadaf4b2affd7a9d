"""Which games to play: few setups that together have every player count and option value."""

import random
from dataclasses import dataclass, field, replace
from itertools import count

from turnery.config import resolve_options
from turnery.modules import GameModule

_GAMES_IN_ALL = 8
_CANDIDATES = 300


@dataclass(frozen=True)
class Case:
    """All that decides one random game, and what the check tries on it."""

    players: int
    options: dict[int, int] = field(default_factory=dict)
    seed: int = 1

    def chance(self, purpose: str) -> random.Random:
        """One generator for each purpose, so that no detector disturbs another's choices."""
        return random.Random(f"{self.seed} {purpose}")

    def flags(self) -> list[str]:
        """The arguments with which `turnery check` plays just this game."""
        options = [f"--option={option}={value}" for option, value in self.options.items()]
        return [f"--players={self.players}", *options, f"--seed={self.seed}"]


def covering_cases(module: GameModule, games_per_setup: int | None = None) -> list[Case]:
    """Seeded games over the setups. By default, about eight in all and at least one of each."""
    return seeded(_covering_setups(module), games_per_setup)


def seeded(setups: list[Case], games_per_setup: int | None = None, first: int = 1) -> list[Case]:
    rounds = games_per_setup or max(1, round(_GAMES_IN_ALL / max(1, len(setups))))
    seeds = count(first)
    return [replace(setup, seed=next(seeds)) for _ in range(rounds) for setup in setups]


def _covering_setups(module: GameModule) -> list[Case]:
    chance, counts, options = random.Random(0), module.info.players, module.options
    choices: list[tuple[int, dict[int, int]]] = [(players, {}) for players in counts]
    for _ in range(_CANDIDATES if options else 0):
        values = {option.id: chance.choice(option.values).value for option in options}
        choices.append((chance.choice(counts), values))

    defaults = {option.id: option.default for option in options}
    candidates: list[tuple[Case, set[object]]] = []
    for players, values in choices:
        resolved = resolve_options(options, players, values, module.info.languages)
        if resolved.can_start:
            shown = {option: resolved.effective[option] for option in resolved.visible}
            changed = {key: value for key, value in shown.items() if value != defaults[key]}
            candidates.append((Case(players, changed), {players, *shown.items()}))

    setups, covered = [], set[object]()
    best = candidates[0] if candidates else None  # the defaults, which most tables will have
    while best and best[1] - covered:
        setups.append(best[0])
        covered |= best[1]
        best = max(candidates, key=lambda candidate: len(candidate[1] - covered))
    return setups
