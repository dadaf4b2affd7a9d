"""The kinds of state that a game's flow is built from."""

from collections.abc import Iterable
from typing import Any, ClassVar, Generic, Literal, TypeVar, dataclass_transform

from turnery.engine.actions import action
from turnery.engine.errors import RulesError
from turnery.engine.game import Game, generic_argument
from turnery.engine.marks import Public, unmarked
from turnery.engine.mistakes import check_spelling
from turnery.engine.moves import Move, Moves, move
from turnery.engine.notify import Notifier
from turnery.engine.player import Player
from turnery.engine.random import Random
from turnery.engine.state_fields import state_layout
from turnery.engine.stats import Stats
from turnery.engine.targets import Done, Target
from turnery.engine.targets import Next as Next
from turnery.engine.text import _

G = TypeVar("G", bound=Game[Any])


@dataclass_transform(kw_only_default=True, eq_default=False)
class State(Target, Generic[G]):
    """What all states share. Annotations declare its fields, which last as long as it does."""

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

    def __init__(self, game: G | None = None, **fields: Any) -> None:
        name, layout = type(self).__name__, state_layout(type(self))
        for field, value in fields.items():
            setattr(self, field, value)
        if game is None:
            layout.require(self, layout.fields.values())
        elif isinstance(game, Game):
            bind(self, game)
        else:
            raise RulesError(f"give a state its fields by name, as in {name}(limit=4)")

    def __setattr__(self, name: str, value: Any) -> None:
        state_layout(type(self)).admit(name)
        vars(self)[name] = unmarked(value)

    def __repr__(self) -> str:
        return type(self).__name__


def bind(state: State[Any], game: Game[Any]) -> State[Any]:
    vars(state).update(game=game, random=game.random, stats=game.stats, notify=game.notify)
    state_layout(type(state)).copy_defaults(state)
    return state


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


class PlayerState(SharedDecision[G]):
    """Waits for its field `player`, without changing whose turn it is."""

    player: Public[Player]


class PrivateState(Decision[G]):
    """One player's own step within a `MultipleActiveState`.

    An action returns that player's next private state or a list of them. With None or `Done`, the
    next one on the player's own stack follows, and after the last the player is done.
    """

    def on_entering_state(self, player: Any) -> Next:
        """Runs on arrival. Return a state to go on at once, or None to wait for the player."""
        return None

    def get_args(self, player: Any) -> dict[str, Any]:
        """Values for the description and for `view.args`, for this player alone."""
        return {}


class MultipleActiveState(SharedDecision[G]):
    """Waits for several players at once.

    An action returns None or `Done` when its player is done, this state's class when the player
    goes on, private states for the player alone, or any other state to move the whole table on.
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
        return Done


class ReactionState(MultipleActiveState[G]):
    """Asks who wants to answer out of turn, without telling who could.

    `possible_moves` yields a player's reactions, if they have any; passing is added for everyone.
    Who waits, and for how long, depends on each player's standing answer and never on their cards.
    """

    description: ClassVar[str] = _("The other players may react")
    description_my_turn: ClassVar[str] = _("{you} may react")
    title: ClassVar[str] = _("Reactions")
    """Names it where players choose their standing answer."""
    default_answer: ClassVar[Literal["ask", "always", "never"]] = "ask"
    """With "always", a player's first reaction is played for them whenever they have one."""
    seconds: ClassVar[int] = 4
    """At a real-time table, a page passes after exactly this long unless its player steps in."""

    def active_players(self) -> Iterable[Player]:
        """Who is asked: unless overridden, all but the active player. Use only what is public."""
        first = self.game.active_player
        return [player for player in self.game.players_from(first) if player is not first]

    @action(_("Pass"), undo=False)
    def act_pass(self, player: Any) -> Next:
        return None

    def zombie(self, player: Any) -> Move:
        return move(self.act_pass)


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
