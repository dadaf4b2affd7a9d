"""What stays the same throughout a table: the rules, and how the table was set up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from turnery.engine.actions import actions_of
from turnery.engine.errors import RulesError
from turnery.engine.fields import layout_of
from turnery.engine.game import Game, generic_argument, undo_settings
from turnery.engine.marks import Visibility
from turnery.engine.player import Player
from turnery.engine.random import Random
from turnery.engine.state_fields import state_layout
from turnery.engine.states import MultipleActiveState, ReactionState
from turnery.engine.stats import StatKeys


def _check_marks(state: type[Any]) -> None:
    for each in state_layout(state).shown:
        if issubclass(state, MultipleActiveState) and each.audience is not Visibility.EVERYONE:
            raise RulesError(
                f"{state.__name__}.{each.name}: {each.audience.value} needs an owner; move it to "
                "a PrivateState or to the player class"
            )


@dataclass
class Rules:
    """A game's classes, with what the engine needs from its JSON files."""

    game: type[Game[Any]]
    stat_keys: StatKeys = field(default_factory=dict)
    is_coop: bool = False
    coop_options: frozenset[tuple[int, int]] = frozenset()
    """The (option, value) pairs that make a table co-operative."""
    losers_not_ranked: bool = False
    random: type[Random] = Random

    def __post_init__(self) -> None:
        self.player: type[Player] = generic_argument(self.game, Player) or Player
        self.states: dict[str, type[Any]] = self.game._states
        # Mistakes in declarations show when the game loads, not in the middle of play.
        layout_of(self.game)
        layout_of(self.player)
        self.undo = undo_settings(self.game)
        self.has_undo = self.undo.restart_turn
        for state in self.states.values():
            _check_marks(state)
            self.has_undo |= any(action.undo for action in actions_of(state).values())
        self.reactions: dict[str, type[Any]] = {
            name: state
            for name, state in self.states.items()
            if issubclass(state, ReactionState) and len(actions_of(state)) > 1
        }

    def plays_together(self, options: Mapping[int, int]) -> bool:
        """Whether a table is co-operative, by the game's nature or by one of its options."""
        return self.is_coop or not self.coop_options.isdisjoint(options.items())


@dataclass(frozen=True)
class Setup:
    """One table's constants. It holds the seed, so no viewer may get it."""

    players: int
    options: dict[int, int]
    seed: str = field(repr=False)
    stat_keys: StatKeys = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {
            "players": self.players,
            "options": {str(option): value for option, value in self.options.items()},
            "seed": self.seed,
            "stat_keys": {
                scope: {key: list(stat) for key, stat in keys.items()}
                for scope, keys in self.stat_keys.items()
            },
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Setup":
        options = {int(option): value for option, value in data["options"].items()}
        stat_keys = {
            scope: {key: (stat[0], stat[1]) for key, stat in keys.items()}
            for scope, keys in data["stat_keys"].items()
        }
        return cls(data["players"], options, data["seed"], stat_keys)
