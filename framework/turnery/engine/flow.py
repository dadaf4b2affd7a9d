"""Moves a game from state to state until it waits for a player or ends."""

from typing import Any

from turnery.engine.errors import RulesError, StuckError
from turnery.engine.game import Game
from turnery.engine.marks import unmarked
from turnery.engine.moves import Move
from turnery.engine.player import Player
from turnery.engine.states import (
    ActivePlayerState,
    GameEnd,
    GameState,
    MultipleActiveState,
    Next,
    PrivateState,
    State,
)

MOST_AUTOMATIC_STEPS = 10_000


class Flow:
    """The state machine of one game."""

    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._turn = game._turn
        self._instances: dict[str, Any] = {}
        self._offered: dict[int, list[Move]] = {}

    def state(self, name: str) -> Any:
        """The instance of the state called `name`."""
        try:
            return self._instances[name]
        except KeyError:
            kind = self._game._states.get(name, GameEnd if name == GameEnd.__name__ else None)
            if kind is None:
                raise RulesError(
                    f"{type(self._game).__name__} has no state {name}. Declare a state as "
                    f"`class {name}(ActivePlayerState[YourGame])`; rename a stored one in `migrate`"
                ) from None
            return self._instances.setdefault(name, kind(self._game))

    def state_of(self, seat: int) -> Any:
        """The state in which `seat` decides: its private one, or the table's."""
        return self.state(self._turn.private.get(seat) or self._turn.state)

    def offered(self, seat: int) -> list[Move]:
        """All that `possible_moves` yields for an active seat, worked out once per position."""
        if seat not in self._offered:
            self._offered[seat] = list(self._possible(seat))
        return self._offered[seat]

    def _possible(self, seat: int) -> Any:
        return self.state_of(seat).possible_moves(self._game.players[seat - 1])

    def start(self) -> None:
        self._enter(self._game.setup_new_game(), "setup_new_game")
        self._settle(())

    def follow(self, player: Player, target: Next, source: str) -> None:
        """Go where the action called `source` sent `player`."""
        turn = self._turn
        was_active = (player.seat, *turn.prompts)
        shared = self._instances.get(turn.state) or self.state(turn.state)
        if isinstance(shared, MultipleActiveState):
            target = self._step_alone(player, target, shared)
            if target is not None:
                self._enter(target, source)
            elif not turn.prompts:
                self._enter(shared.on_all_done(), f"{turn.state}.on_all_done")
        else:
            self._enter(target, source)
        self._settle(was_active)

    def resume(self) -> None:
        """Carry on after the position was changed from outside an action."""
        self._offered.clear()
        for seat in self._turn.prompts:
            self._turn.prompts[seat] = self._turn.version

    def jump(self, target: Next) -> None:
        """Enter `target` from outside an action."""
        self._turn.finished = False
        self._enter(target, "the jump")
        self._settle(())

    def _step_alone(self, player: Player, target: Any, shared: State[Any]) -> Any:
        """Move one of several active players. Returns a state if the whole table must move."""
        turn, seat = self._turn, player.seat
        for _ in range(MOST_AUTOMATIC_STEPS):
            turn.private.pop(seat, None)
            target = unmarked(target)
            if target is None or (player.eliminated and _is_personal(target, shared)):
                turn.prompts.pop(seat, None)
                return None
            if not _is_personal(target, shared):
                return target
            turn.prompts[seat] = turn.version
            if target is type(shared):
                return None
            name = turn.private[seat] = target.__name__
            target = unmarked(self.state(name).on_entering_state(player))
            if target is None:
                return None
        raise StuckError(f"private states go round for ever, through {name}")

    def _enter(self, target: Next, source: str) -> None:
        turn = self._turn
        for _ in range(MOST_AUTOMATIC_STEPS):
            target = unmarked(target)
            if not (isinstance(target, type) and issubclass(target, State)):
                raise RulesError(f"{source} must return the next state's class, not {target!r}")
            source = turn.state = target.__name__
            turn.prompts, turn.private = {}, {}
            state = self._instances.get(source) or self.state(source)
            if isinstance(state, PrivateState):
                raise RulesError(f"{source} is private: enter it from a MultipleActiveState")
            target = unmarked(state.on_entering_state())
            if isinstance(state, GameEnd):
                turn.finished = True
                return
            if target is not None or isinstance(state, GameState):
                continue
            if isinstance(state, ActivePlayerState):
                player = self._game.active_player
                if not isinstance(player, Player):
                    raise RulesError(f"active_player must be one of game.players, not {player!r}")
                if player.eliminated:
                    raise StuckError(f"nobody can move in {source}: its player is eliminated")
                turn.prompts[player.seat] = turn.version
                return
            target = self._activate(state)
            if target is None:
                if turn.prompts:
                    return
                target, source = state.on_all_done(), f"{source}.on_all_done"
        raise StuckError(f"automatic states go round for ever, through {turn.state}")

    def _activate(self, state: MultipleActiveState[Any]) -> Any:
        for player in list(state.active_players()):
            if not player.eliminated:
                self._turn.extra_time.setdefault(player.seat, None)
                target = self._step_alone(player, state.initial_private or type(state), state)
                if target is not None:
                    return target
        return None

    def _settle(self, was_active: tuple[int, ...]) -> None:
        """Make sure that the game can go on, and give time to each seat whose turn begins."""
        turn = self._turn
        self._offered.clear()
        for seat, prompt in turn.prompts.items():
            if seat not in was_active:
                turn.extra_time.setdefault(seat, None)
            moves = self.offered(seat) if prompt == turn.version else self._possible(seat)
            if not any(map(Move.is_legal, moves)):
                raise StuckError(
                    f"seat {seat} cannot move in {type(self.state_of(seat)).__name__}: yield a "
                    "move such as passing, or skip the player before the state waits"
                )


def _is_personal(target: Any, shared: State[Any]) -> bool:
    return target is type(shared) or (isinstance(target, type) and issubclass(target, PrivateState))
