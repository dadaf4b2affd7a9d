"""Moves a game from state to state until it waits for a player or ends."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from turnery.engine.errors import RulesError, StuckError
from turnery.engine.game import Game
from turnery.engine.marks import Revealed, Visibility, unmarked
from turnery.engine.moves import Move, move
from turnery.engine.player import Player
from turnery.engine.stack import EVERYONE, NOBODY, Entry, Stack, blank, entries_of
from turnery.engine.state_fields import state_layout
from turnery.engine.states import (
    GameEnd,
    GameState,
    MultipleActiveState,
    PlayerState,
    PrivateState,
    ReactionState,
    State,
    bind,
)
from turnery.engine.targets import Next

MOST_AUTOMATIC_STEPS = 10_000


def known_to_nobody() -> int:
    return NOBODY


class Flow:
    """The state machine of one game."""

    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._turn = game._turn
        self.visited: set[str] = set()
        """The name of each state that was used so far."""
        self._plain: dict[str, Any] = {}
        """Those without fields, which are used again."""
        self._offered: dict[int, list[Move]] = {}
        self.stack = Stack()
        self.own_stacks: dict[int, Stack] = defaultdict(Stack)
        self.known_to: Callable[[], int] = known_to_nobody
        """Who could tell what the running step has done so far."""
        self.reading_for: Callable[[int], AbstractContextManager[object]] = nullcontext
        """Surrounds the listing of a seat's moves, whose outcome only that seat is told."""
        self.used: list[Entry] = []
        """The states whose secrets the running step has used: their fields, or their coming."""
        self.asked_reactions = False
        self.is_checked = True
        """False in a bot's imagined world, which needs no clocks and no errors that explain."""

    def kind_of(self, name: str) -> Any:
        kind = self._game._states.get(name, GameEnd if name == GameEnd.__name__ else None)
        if kind is None:
            raise RulesError(
                f"{type(self._game).__name__} has no state {name}. Declare a state as "
                f"`class {name}(ActivePlayerState[YourGame])`; rename a stored one in `migrate`"
            )
        return kind

    def _bound(self, name: str, stack: Stack) -> Any:
        if stack.current is None:
            if name in self._plain:
                return self._plain[name]
            kind = self.kind_of(name)
            layout = state_layout(kind)
            if not layout.fields:
                self.visited.add(name)
                self._plain[name] = kind(self._game)
                return self._plain[name]
            stack.current = Entry(blank(kind), NOBODY)
            layout.require(stack.current.state, layout.shown)
        state = stack.current.state
        if "game" not in vars(state):
            self.kind_of(name)
            self.visited.add(name)
            bind(state, self._game)
        return state

    def table_state(self) -> Any:
        return self._bound(self._turn.state, self.stack)

    def state_of(self, seat: int) -> Any:
        """The state in which `seat` decides: its private one, or the table's."""
        if name := self._turn.private.get(seat):
            return self._bound(name, self.own_stacks[seat])
        return self._bound(self._turn.state, self.stack)

    def offered(self, seat: int) -> list[Move]:
        """All that `possible_moves` yields for an active seat, worked out once per position."""
        if seat not in self._offered:
            self._offered[seat] = list(self.possible(seat))
        return self._offered[seat]

    def forget_offers(self) -> None:
        self._offered.clear()

    def possible(self, seat: int) -> Any:
        state = self.state_of(seat)
        moves = state.possible_moves(self._game.players[seat - 1])
        return [*moves, move(state.act_pass)] if isinstance(state, ReactionState) else moves

    def start(self) -> None:
        self._enter(self._game.setup_new_game(), "setup_new_game")
        self._settle(())

    def play(self, player: Player, action: Callable[..., Next], values: dict[str, Any]) -> None:
        """Run an action of the player's state, and go where it sends them."""
        turn = self._turn
        was_active, state = (player.seat, *turn.prompts), self.state_of(player.seat)
        if self.is_checked:
            self._use_fields(self.stack, self.own_stacks.get(player.seat))
        target, source = action(state, player, **values), action.__qualname__
        shared = self.table_state()
        if isinstance(shared, MultipleActiveState):
            target = self._step_alone(player, target, shared, source)
            if target is not None:
                self._enter(target, source)
            elif not turn.prompts:
                self._enter(shared.on_all_done(), f"{turn.state}.on_all_done")
        else:
            self._enter(target, source)
        self._settle(was_active)

    def is_simultaneous(self) -> bool:
        return isinstance(self.table_state(), MultipleActiveState)

    def ask_again(self, player: Player) -> None:
        """Put a player back at the start of the simultaneous state that the table is in."""
        state = self.table_state()
        self._step_alone(player, state.initial_private or type(state), state, self._turn.state)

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

    def stop(self) -> None:
        """End the game without running its code."""
        turn = self._turn
        turn.state, turn.prompts, turn.private, turn.finished = GameEnd.__name__, {}, {}, True
        self.stack = Stack()
        self.own_stacks.clear()

    def _use_fields(self, *stacks: Stack | None) -> None:
        for entry in (stack.current for stack in stacks if stack and stack.current):
            layout = state_layout(type(entry.state))
            audiences = [layout.fields[name].audience for name in layout.values(entry.state)]
            if Visibility.NOBODY in audiences:
                self.used.append(entry)

    def _advance(self, stack: Stack, target: Any, source: str) -> str | None:
        """Replace the stack's current state by `target`. None if that leaves nothing."""
        is_class = isinstance(target, type) and issubclass(target, State)
        if is_class and not state_layout(target).fields:
            stack.current = None
            return str(target.__name__)
        entries = list(entries_of(target, self.known_to(), source))
        stack.push(entries, source)
        if not stack.waiting:
            return None
        entry = stack.waiting.pop()
        if not entries:
            self.used.append(entry)
        kind = type(entry.state)
        stack.current = entry if state_layout(kind).fields else None
        return kind.__name__

    def _enter(self, target: Any, source: str) -> None:
        turn = self._turn
        for _ in range(MOST_AUTOMATIC_STEPS):
            name = self._advance(self.stack, target, source)
            if name is None:
                where = source if source.startswith(turn.state) else f"{source} in {turn.state}"
                raise RulesError(
                    f"{where} returned Done, but no state is waiting: name the next state, or "
                    "enter this one through a list, as in [Effect, NextTurn]"
                )
            source = turn.state = name
            turn.prompts, turn.private = {}, {}
            self.own_stacks.clear()
            state = self.table_state()
            if isinstance(state, PrivateState):
                raise RulesError(f"{source} is private: enter it from a MultipleActiveState")
            if isinstance(state, PlayerState) and _checked(state.player, name).eliminated:
                target = ()
                continue
            target = _unless_none(state.on_entering_state())
            if isinstance(state, GameEnd):
                turn.finished, self.stack.waiting = True, []
                return
            if target is not None or isinstance(state, GameState):
                continue
            if not isinstance(state, MultipleActiveState):
                self._ask(state)
                return
            target = self._activate(state)
            if target is None:
                if turn.prompts:
                    return
                target, source = state.on_all_done(), f"{source}.on_all_done"
        raise StuckError(f"automatic states go round for ever, through {turn.state}")

    def _ask(self, state: State[Any]) -> None:
        turn = self._turn
        if isinstance(state, PlayerState):
            player = _checked(state.player, f"{turn.state}.player")
        else:
            player = _checked(self._game.active_player, "active_player")
        if player.eliminated:
            raise StuckError(f"nobody can move in {turn.state}: its player is eliminated")
        turn.prompts[player.seat] = turn.version

    def _activate(self, state: MultipleActiveState[Any]) -> Any:
        turn = self._turn
        for player in list(state.active_players()):
            if player.eliminated:
                continue
            self.asked_reactions |= isinstance(state, ReactionState)
            if isinstance(state, ReactionState) and self.standing_answer(player.seat) != "ask":
                action, values = self.automatic_reaction(player)
                first = action(state, player, **values)
                first = None if first is state or first is type(state) else first
            else:
                first = state.initial_private or type(state)
            target = self._step_alone(player, first, state, turn.state)
            if player.seat in turn.prompts or not isinstance(state, ReactionState):
                turn.extra_time.setdefault(player.seat, None)
            if target is not None:
                return target
        return None

    def standing_answer(self, seat: int, name: str | None = None) -> str:
        """How `seat` answers the reaction called `name`, or the one that the table is in."""
        name = name or self._turn.state
        chosen = self._turn.standing.get(seat, {}).get(name)
        return chosen or str(self.kind_of(name).default_answer)

    def automatic_reaction(self, player: Player) -> tuple[Callable[..., Next], dict[str, Any]]:
        """The action and arguments that follow from the player's standing answer."""
        state = self.table_state()
        if self.standing_answer(player.seat) == "always":
            for offer in filter(Move.is_legal, state.possible_moves(player)):
                return getattr(type(state), offer.method), next(offer.expanded())
        return type(state).act_pass, {}

    def _step_alone(self, player: Player, target: Any, shared: State[Any], source: str) -> Any:
        """Move one of several active players. Returns a target if the whole table must move."""
        turn, seat = self._turn, player.seat
        stack = self.own_stacks[seat]
        for _ in range(MOST_AUTOMATIC_STEPS):
            turn.private.pop(seat, None)
            target = _unless_none(target)
            if target is not None and not _is_personal(target, shared, source):
                return target
            if player.eliminated:
                name = None
            elif target is shared or target is type(shared):
                name = turn.state
            else:
                target = () if target is None else _without_fields_of(shared, target)
                name = self._advance(stack, target, source)
            if name is None:
                turn.prompts.pop(seat, None)
                del self.own_stacks[seat]
                return None
            turn.prompts[seat] = turn.version
            if name == turn.state:
                stack.current = None
                return None
            source = turn.private[seat] = name
            target = _unless_none(self.state_of(seat).on_entering_state(player))
            if target is None:
                return None
        raise StuckError(f"private states go round for ever, through {name}")

    def _settle(self, was_active: tuple[int, ...]) -> None:
        """Make sure that the game can go on, and give time to each seat whose turn begins."""
        turn = self._turn
        self._offered.clear()
        if not self.is_checked:
            return
        asked = [self.own_stacks.get(s) for s, at in turn.prompts.items() if at == turn.version]
        for stack in (self.stack, *asked):
            # Its code has run, and may have put in its fields what only this step's actor knows.
            if stack and stack.current:
                (state, knew), knows = stack.current, self.known_to()
                stack.current = Entry(state, knows if knew in (knows, EVERYONE) else NOBODY)
        for seat, prompt in turn.prompts.items():
            if seat not in was_active:
                turn.extra_time.setdefault(seat, None)
            with self.reading_for(seat):
                moves = self.offered(seat) if prompt == turn.version else self.possible(seat)
                can_move = any(map(Move.is_legal, moves))
            if not can_move:
                raise StuckError(
                    f"seat {seat} cannot move in {type(self.state_of(seat)).__name__}: yield a "
                    "move such as passing, or skip the player before the state waits"
                )


def _checked(player: Any, what: str) -> Player:
    if not isinstance(player, Player):
        raise RulesError(f"{what} must be one of game.players, not {player!r}")
    return player


def _unless_none(target: Any) -> Any:
    return unmarked(target) if type(target) is Revealed and target.value is None else target


def _without_fields_of(shared: State[Any], target: Any) -> Any:
    """On a player's stack, the table's own state only means "back there": it brings no fields."""
    if type(target) is Revealed:
        return Revealed(_without_fields_of(shared, target.value))
    if isinstance(target, list | tuple):
        return [_without_fields_of(shared, each) for each in target]
    return shared if target is type(shared) else target


def _kinds(target: Any) -> Iterator[type]:
    for each in _flat(target):
        if isinstance(each, State):
            yield type(each)
        elif isinstance(each, type) and issubclass(each, State):
            yield each


def _is_personal(target: Any, shared: State[Any], source: str) -> bool:
    """Whether `target` is for the acting player alone, rather than for the whole table."""
    if target is shared or target is type(shared):
        return True
    kinds = list(_kinds(target))
    private = [kind for kind in kinds if issubclass(kind, PrivateState)]
    others = [kind for kind in kinds if kind not in private and kind is not type(shared)]
    if private and others:
        raise RulesError(
            f"{source} returned {private[0].__name__}, which is private, in one list with "
            f"{others[0].__name__}, which is the whole table's"
        )
    is_new_round = not private and any(isinstance(each, State) for each in _flat(target))
    return not (others or is_new_round)


def _flat(target: Any) -> list[Any]:
    if type(target) is Revealed:
        return _flat(target.value)
    if isinstance(target, list | tuple):
        return [each for part in target for each in _flat(part)]
    return [target]
