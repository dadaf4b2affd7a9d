"""The kinds of state that a game's flow is built from."""

from collections.abc import Iterable
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from turnery.engine.errors import RulesError
from turnery.engine.game import Game, generic_argument
from turnery.engine.mistakes import check_spelling
from turnery.engine.moves import Move, Moves
from turnery.engine.notify import Notifier
from turnery.engine.player import Player
from turnery.engine.random import Random
from turnery.engine.stats import Stats
from turnery.engine.text import _

G = TypeVar("G", bound=Game[Any])


class State(Generic[G]):
    """What all states share. A state keeps nothing: data belongs in the game's fields."""

    game: G
    random: Random
    stats: Stats
    notify: Notifier

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        check_spelling(cls)
        game = generic_argument(cls, Game)
        if game is not None:
            if cls.__name__ in game._states:
                raise RulesError(f"{game.__name__} has two states named {cls.__name__}")
            game._states[cls.__name__] = cls

    def __init__(self, game: G) -> None:
        vars(self).update(game=game, random=game.random, stats=game.stats, notify=game.notify)

    def __setattr__(self, name: str, value: Any) -> None:
        raise RulesError(
            f"{type(self).__name__}.{name} would not be saved: make it a field of the game"
        )


Next: TypeAlias = type[State[Any]] | None
"""What an action returns: the class of the next state."""


class Decision(State[G]):
    """A state that waits for players."""

    description: ClassVar[str] = _("Waiting for {actplayer}")
    description_my_turn: ClassVar[str] = _("{you} must play")

    def possible_moves(self, player: Any) -> Moves:
        """Yield a `move` for all that `player` may do, and a `refuse` for reasons to show."""
        raise RulesError(f"{type(self).__name__} needs a possible_moves method")

    def zombie(self, player: Any) -> Move:
        """The move of a stand-in. Unless overridden, a random legal one."""
        return self.random.choice([m for m in self.possible_moves(player) if m.is_legal()])


class SharedDecision(Decision[G]):
    """A decision that the whole table is in."""

    def on_entering_state(self) -> Next:
        """Runs on arrival. Return a state to go on at once, or None to wait for players."""
        return None

    def get_args(self) -> dict[str, Any]:
        """Values for the descriptions and for `view.args`. Public, unless in `private`."""
        return {}


class ActivePlayerState(SharedDecision[G]):
    """Waits for `game.active_player`. Each action returns the next state."""


class PrivateState(Decision[G]):
    """One player's own step within a `MultipleActiveState`.

    An action returns that player's next private state, or None when the player is done.
    """

    def on_entering_state(self, player: Any) -> Next:
        """Runs on arrival. Return a state to go on at once, or None to wait for the player."""
        return None

    def get_args(self, player: Any) -> dict[str, Any]:
        """Values for the description and for `view.args`, for this player alone."""
        return {}


class MultipleActiveState(SharedDecision[G]):
    """Waits for several players at once.

    An action returns None when its player is done, this state's class when the player goes on,
    a `PrivateState` for the player alone, or any other state to move the whole table on.
    """

    description: ClassVar[str] = _("Waiting for the other players")
    initial_private: ClassVar[type[PrivateState[Any]] | None] = None
    """The private state in which each active player starts."""

    def active_players(self) -> Iterable[Player]:
        """Who must act. Unless overridden, everyone who is still in the game."""
        players: Iterable[Player] = self.game.players
        return players

    def on_all_done(self) -> Next:
        """Runs when no player is left to act, and returns the next state."""
        raise RulesError(f"{type(self).__name__} needs an on_all_done method")


class GameState(State[G]):
    """A step that the game takes by itself."""

    def on_entering_state(self) -> Next:
        """Do the step and return the next state."""
        raise RulesError(f"{type(self).__name__} needs an on_entering_state method")


class GameEnd(State[G]):
    """The end. Return it as it is, or subclass it for the last scoring and statistics."""

    description: ClassVar[str] = _("The game is over")

    def on_entering_state(self) -> None:
        """Runs before the players are ranked."""
