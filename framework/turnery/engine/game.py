"""The class that holds a game's position."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, get_args

from turnery.engine.errors import RulesError, StuckError
from turnery.engine.marks import unmarked
from turnery.engine.mistakes import check_spelling
from turnery.engine.notify import Notifier
from turnery.engine.player import Player
from turnery.engine.random import Random
from turnery.engine.stats import Stats
from turnery.engine.targets import Next
from turnery.engine.teams import Teams
from turnery.engine.text import _
from turnery.engine.turn import Turn

P = TypeVar("P", bound=Player)


def generic_argument(kind: type, base: type) -> Any:
    """The subclass of `base` that `kind` or a parent names in brackets, or None."""
    for parent in kind.__mro__:
        for declared in vars(parent).get("__orig_bases__", ()):
            for argument in get_args(declared):
                if isinstance(argument, type) and issubclass(argument, base):
                    return argument
    return None


class UndoSettings(NamedTuple):
    own_cards: bool = False
    restart_turn: bool = False


class Game(Generic[P]):
    """Everything on the table. Subclass `Game[YourPlayer]` and declare fields with annotations."""

    version: ClassVar[int] = 1
    """Raise it when stored tables need `migrate`."""
    material: ClassVar[Mapping[str, Any]] = {}
    """Constants for the template, such as the names of cards."""
    _states: ClassVar[dict[str, type[Any]]]

    # What the framework adds here has a mangled name, so that no game's own name meets it.
    __undo: ClassVar[UndoSettings] = UndoSettings()

    def __init_subclass__(
        cls, *, undo_own_cards: bool | None = None, restart_turn: bool | None = None
    ) -> None:
        """With `undo_own_cards`, showing one's own secrets does not make a move final.

        `restart_turn` does that too, gives every action undo, and offers "Restart turn".
        """
        super().__init_subclass__()
        if restart_turn is not None:
            cls.__undo = UndoSettings(restart_turn, restart_turn)
        if undo_own_cards is not None:
            cls.__undo = cls.__undo._replace(own_cards=undo_own_cards)
        check_spelling(cls)
        cls._states = dict(getattr(cls, "_states", {}))

    def __init__(
        self,
        players: Sequence[P],
        options: Mapping[int, int],
        random: Random,
        stats: Stats,
        notify: Notifier,
    ) -> None:
        self.players = tuple(players)
        self.options = options
        self.random = random
        self.stats = stats
        self.notify = notify
        self._turn = Turn()
        self.active_player = self.players[0]
        self.victory: bool | None = None

    @property
    def active_player(self) -> P:
        """Whose turn it is."""
        return self.__active_player

    @active_player.setter
    def active_player(self, player: P) -> None:
        self.__active_player: P = unmarked(player)
        self._turn.is_new = True

    def setup_new_game(self) -> Next:
        """Lay out the starting position and return the first state."""
        raise RulesError(f"{type(self).__name__} needs a setup_new_game method")

    def get_game_progression(self) -> int:
        """How far the game has come, from 0 to 100. Everyone sees it."""
        return 0

    @classmethod
    def migrate(cls, saved: dict[str, Any], from_version: int) -> None:
        """Update, in place, a position stored by an older `version` of the game."""

    def players_from(self, first: P) -> list[P]:
        """The players who are still in the game, in seat order from `first`."""
        order = self.players[first.seat - 1 :] + self.players[: first.seat - 1]
        return [player for player in order if not player.eliminated]

    def player_after(self, player: P, steps: int = 1) -> P:
        """The player `steps` seats on (back, if negative), skipping the eliminated."""
        players, index = self.players, player.seat - 1
        for _step in range(abs(steps)):
            for _seat in players:
                index = (index + (1 if steps > 0 else -1)) % len(players)
                if not players[index].eliminated:
                    break
            else:
                raise StuckError("every player is eliminated: return GameEnd")
        return players[index]

    def active_next_player(self) -> P:
        """Pass the turn on, and return the player who has it."""
        self.active_player = self.player_after(self.active_player)
        return self.active_player

    def set_teams(self, *teams: Iterable[P], names: Iterable[str] = (), chat: bool = False) -> None:
        """In set-up, put every player in a team. With `chat`, each team gets a chat of its own."""
        if self._turn.version != 1:
            raise RulesError("teams stay for the whole game: call set_teams in setup_new_game")
        seats = [[player.seat for player in team] for team in teams]
        self._turn.teams = Teams.of(seats, names, chat, len(self.players))

    def team_of(self, player: P) -> list[P]:
        """The player's team, with the player. Without teams, everyone is alone."""
        teams = self._turn.teams
        return [self.players[s - 1] for s in teams.with_seat(player.seat)] if teams else [player]

    def eliminate(self, *players: P) -> None:
        """Take players out of the game. They rank below everyone who lasts longer."""
        order = 1 + max(player.eliminated for player in self.players)
        for player in map(unmarked, players):
            player.eliminated = order
            self._turn.prompts.pop(player.seat, None)
            self.notify.all("eliminated", _("{player} is out of the game"), player=player)

    def give_extra_time(self, player: P, seconds: int | None = None) -> None:
        """Add to a player's clock: `seconds`, or the amount in gameinfos for the table's speed."""
        self._turn.extra_time[unmarked(player).seat] = unmarked(seconds)

    def undo_savepoint(self) -> None:
        """Make final all that has happened so far, the running action included."""
        self._turn.undo, self._turn.is_new = None, True


def undo_settings(game: type[Game[Any]]) -> UndoSettings:
    settings: UndoSettings = getattr(game, "_Game__undo")  # noqa: B009
    return settings
