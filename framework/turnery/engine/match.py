"""The engine's one entrance: pages, bots, stand-ins, replays and tests all play through it."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

from turnery.engine.acting import Acting
from turnery.engine.actions import Action, actions_of
from turnery.engine.choices import Chance
from turnery.engine.errors import (
    GameFault,
    Refusal,
    RulesError,
    UserError,
    already_over,
    no_seat,
    outdated,
    seat_left,
)
from turnery.engine.flow import known_to_nobody
from turnery.engine.game import Game
from turnery.engine.leaving import DEPARTURES
from turnery.engine.legality import Legality, illegal
from turnery.engine.marks import noting_reveals
from turnery.engine.mistakes import advice
from turnery.engine.moves import Move
from turnery.engine.position import Position, Saved
from turnery.engine.results import has_forfeited, result_of
from turnery.engine.setup import Rules, Setup
from turnery.engine.stack import EVERYONE, NOBODY
from turnery.engine.states import ReactionState
from turnery.engine.status import description_of
from turnery.engine.step import Step
from turnery.engine.targets import Next
from turnery.engine.teams import Teams
from turnery.engine.text import Message, _, to_message
from turnery.engine.view import view_of

__all__ = ["Match", "Rules", "Setup", "Step"]

MOST_LISTED_MOVES = 1000
STANDING_ANSWERS = ("ask", "always", "never")


class Match:
    """One game in progress. Each change is a transaction: it gives a `Step`, or has no effect."""

    def __init__(self, rules: Rules, setup: Setup, state: Saved | None, version: int) -> None:
        self.rules = rules
        self.setup = setup
        self.version = version
        self.state: Saved = state or {}
        self.undo_veto: str | None = None
        """Why the last step, whose action allows undo, is final all the same."""
        self.set_up_through: Collection[str] = ()
        """The states that set-up came through, if this match was started and not loaded."""

    @cached_property
    def position(self) -> Position:
        """The live objects. `state` is the truth: they can be dropped and rebuilt at any time."""
        try:
            return Position(self.rules, self.setup, self.state or None)
        except Exception as error:
            raise _fault("loading", error) from error

    @classmethod
    def start(cls, rules: Rules, setup: Setup) -> tuple["Match", Step]:
        match = cls(rules, setup, None, 0)
        flow, random = match.position.flow, match.position.game.random

        def set_up() -> None:
            flow.known_to = lambda: NOBODY if random.counter else EVERYONE
            flow.start()

        step = match._transact("start", None, set_up)
        # Loading anew parts the table from any list in the game's module that set-up gave a field.
        del match.position
        match.set_up_through = flow.visited
        return match, step

    @classmethod
    def load(cls, rules: Rules, setup: Setup, state: Saved, version: int) -> "Match":
        match = cls(rules, setup, state, version)
        match.position  # noqa: B018 - a state that cannot be loaded fails here, not later
        return match

    def fork(self) -> "Match":
        """An independent copy. It is cheap: the copy takes over the live objects."""
        twin = Match(self.rules, self.setup, self.state, self.version)
        twin.position = self.position
        del self.position
        return twin

    @property
    def finished(self) -> bool:
        return self.position.turn.finished

    @property
    def active(self) -> tuple[int, ...]:
        return tuple(sorted(self.position.turn.prompts))

    @property
    def left(self) -> tuple[int, ...]:
        return tuple(player.seat for player in self.position.game.players if player.zombie)

    @property
    def forfeited(self) -> tuple[int, ...]:
        """The seats whose players left while still in the game."""
        game = self.position.game
        return tuple(player.seat for player in game.players if has_forfeited(game, player))

    @property
    def eliminated(self) -> tuple[int, ...]:
        return tuple(player.seat for player in self.position.game.players if player.eliminated)

    @property
    def due_stand_in(self) -> int | None:
        """An active seat whose player has left."""
        players = self.position.game.players
        return next((seat for seat in self.active if players[seat - 1].zombie), None)

    @property
    def teams(self) -> Teams | None:
        return self.position.turn.teams

    def dropped_fields(self) -> list[str]:
        """What the loaded state holds that today's classes have no field for."""
        return self.position.dropped_fields

    def prompt(self, seat: int | None) -> str | None:
        """Names the decision that `seat` faces."""
        version = self.position.turn.prompts.get(seat or 0)
        return None if version is None else str(version)

    def state_name(self, seat: int | None = None) -> str:
        return self.position.state_name(seat)

    def view(self, seat: int | None, reveals: bool = True) -> dict[str, Any]:
        return view_of(self.position, seat, reveals)

    def description(self, seat: int | None, reveals: bool = True) -> Message | None:
        """What the status bar tells `seat`; None during a pause."""
        return description_of(self.position, seat, reveals)

    def actions(self, seat: int | None) -> dict[str, dict[str, Any]]:
        """How the page presents each action of the seat's state."""
        if seat is None or not self.position.can_act(seat):
            return {}
        state = self.position.flow.state_of(seat)
        is_reaction = isinstance(state, ReactionState)
        return {
            name: {
                "params": list(action.params),
                "label": to_message(action.label) if action.label else None,
                "confirm": action.confirm,
                "players": action.player_params,
                "value_labels": action.value_labels,
            }
            | ({"ends_turn": True} if action.ends_turn else {})
            | ({"after": state.seconds} if is_reaction and name == "pass" else {})
            for name, action in actions_of(type(state)).items()
        }

    def offers(self, seat: int | None) -> list[dict[str, Any]]:
        """The seat's legal moves, with lazy choices left as declared."""
        if seat is None or not self.position.can_act(seat):
            return []
        return Legality(self.position, seat).offers()

    def moves(self, seat: int | None, limit: int = MOST_LISTED_MOVES) -> list[dict[str, Any]]:
        """The seat's legal moves, each ready to send. Of too many, each offer keeps a share."""
        if seat is None or not self.position.can_act(seat):
            return []
        return Legality(self.position, seat).moves(limit)

    def random_move(self, seat: int, chance: Chance) -> tuple[str, dict[str, Any]]:
        """The action and arguments of some legal move of an active seat, without listing all."""
        return Legality(self.position, seat).random_move(chance)

    def result(self) -> list[dict[str, Any]]:
        return result_of(self.position.game, self.rules)

    def statistics(self) -> dict[int, dict[int, Any]]:
        """Values by id, for the table (0) and each seat. They may tell secrets until the end."""
        return {
            seat: {int(stat_id): value for stat_id, value in values.items()}
            for seat, values in enumerate(self.state["stats"])
        }

    def _admit(self, seat: int | None) -> int:
        players = self.position.game.players
        if seat is None or not 1 <= seat <= len(players):
            raise no_seat()
        if self.position.turn.finished:
            raise already_over()
        if players[seat - 1].zombie:
            raise seat_left()
        return seat

    def act(self, seat: int | None, action: Any, args: Any, prompt: str | None = None) -> Step:
        """Play a move. With `prompt`, it must answer the decision that the seat faces now."""
        seat = self._admit(seat)
        if seat not in self.position.turn.prompts:
            raise Refusal("not_your_turn", _("It is not your turn"))
        if prompt is not None and prompt != self.prompt(seat):
            raise outdated()
        try:
            legality = Legality(self.position, seat)
            chosen = legality.actions.get(action) if isinstance(action, str) else None
            if chosen is None:
                raise Refusal("unknown_action", _("That action is not possible now"))
            values = chosen.decode(args, self.position.game)
            legality.require(chosen, values)
        except Refusal:
            raise
        except Exception as error:
            raise _fault(f"checking a move in {self.state_name(seat)}", error) from error
        undoable = self.rules.undo.restart_turn if chosen.undo is None else chosen.undo
        return self._transact("act", seat, lambda: self._perform(seat, chosen, values, undoable))

    def _perform(
        self, seat: int, action: Action, values: dict[str, Any], undoable: bool
    ) -> tuple[str, dict[str, Any]]:
        position, args = self.position, action.encode(values)
        if self.rules.has_undo:
            acting = Acting(self.rules, self.setup, position, self.state, seat)
            self.undo_veto = acting.run(action, values, undoable)
        else:
            position.flow.play(position.game.players[seat - 1], action.method, values)
        position.turn.is_new |= action.ends_turn
        return action.name, args

    def stand_in(self, seat: int, at_random: bool = False) -> Step:
        """Make the stand-in's move for an active seat; `at_random` bypasses the game's own."""
        if seat not in self.position.turn.prompts:
            raise Refusal("not_your_turn", _("It is not your turn"))

        def play() -> tuple[str, dict[str, Any]]:
            game, where = self.position.game, f"{self.state_name(seat)}.zombie"
            legality = Legality(self.position, seat)
            if at_random:
                legal = filter(Move.is_legal, self.position.flow.offered(seat))
                move = game.random.choice(list(legal))
            else:
                move = legality.state.zombie(game.players[seat - 1])
            if not isinstance(move, Move):
                raise RulesError(f"{where} must return a move(...), not {move!r}")
            action = legality.action_for(move)
            values = action.decode(action.encode(move.settled(game.random)), game)
            try:
                legality.require(action, values)
                return self._perform(seat, action, values, undoable=False)
            except (Refusal, UserError) as refusal:
                raise RulesError(f"{where} chose {move!r}, which is refused: {refusal}") from None

        return self._transact("stand_in", seat, play)

    def leave(self, seat: int | None, reason: str | None = None, is_last: bool = False) -> Step:
        """Give the seat to a stand-in, for a reason in DEPARTURES. `is_last` if the game ends."""
        game = self.position.game
        player = game.players[self._admit(seat) - 1]

        def vacate() -> tuple[str, dict[str, Any]] | None:
            player.zombie = True
            if player.eliminated:
                self.position.turn.left_when_out += (player.seat,)
            self.position.flow.forget_offers()  # `possible_moves` may ask who has left
            with_stand_in, without = DEPARTURES[reason or "left"]
            text = without if is_last or player.eliminated else with_stand_in
            game.notify.all("left", text, player=player)
            return (reason, {"is_last": is_last}) if reason else None

        return self._transact("leave", seat, vacate)

    def end(self) -> Step:
        """Finish now, with the scores as they stand and without running the game's code."""

        return self._transact("end", None, self.position.flow.stop)

    def can_undo(self, seat: int | None) -> bool:
        undo = self.position.turn.undo
        return undo is not None and undo[0] == seat

    def can_restart(self, seat: int | None) -> bool:
        """Whether the seat has moved in its turn, and every one of those moves can be undone."""
        turn = self.position.turn
        if not (turn.began and turn.undo):
            return False
        return turn.undo[0] == seat == self._whose_turn() and turn.undo[1] >= turn.began

    def restart_goes_further(self, seat: int | None) -> bool:
        """Whether a restart would take back more than an undo."""
        turn = self.position.turn
        return self.can_restart(seat) and turn.undo != (seat, turn.began)

    def undo(self, seat: int | None, load_state: Callable[[int], Saved]) -> Step:
        """Take back the seat's last move, as a new version. `load_state` gives a stored state."""
        seat, undo = self._admit(seat), self.position.turn.undo
        if undo is None or undo[0] != seat:
            raise Refusal("no_undo", _("There is no move that you may take back"))
        return self._go_back("undo", seat, load_state(undo[1]), _("{player} takes back a move"))

    def restart(self, seat: int | None, load_state: Callable[[int], Saved]) -> Step:
        """Take back the seat's whole turn, as a new version."""
        seat = self._admit(seat)
        if not self.can_restart(seat):
            raise Refusal("no_undo", _("There is no turn that you may restart"))
        earlier = load_state(self.position.turn.began)
        return self._go_back("restart", seat, earlier, _("{player} restarts their turn"))

    def _go_back(self, kind: str, seat: int, earlier: Saved, text: str) -> Step:
        now = self.position.turn

        def restore() -> None:
            position = self.position = Position(self.rules, self.setup, earlier)
            turn, prompts = position.turn, position.turn.prompts
            turn.standing = now.standing
            if turn.began and not turn.undo:
                turn.began = self.version + 1  # back at the turn's start, which this version now is
            if turn.undo and turn.undo[0] != seat:
                turn.undo = None  # that player has seen the reply, even though it is taken back
            for other, prompt in prompts.items():
                if now.prompts.get(other) != prompt or other == seat:
                    prompts[other] = self.version + 1
            position.game.notify.all(kind, text, player=position.game.players[seat - 1])

        return self._transact(kind, seat, restore)

    def standing_answers(self, seat: int | None) -> list[dict[str, Any]]:
        """For each kind of reaction, how the seat answers it. Only that seat may be told."""
        answer = self.position.flow.standing_answer
        return [
            {"state": name, "title": to_message(state.title), "answer": answer(seat, name)}
            for name, state in self.rules.reactions.items()
            if seat is not None
        ]

    def set_standing(self, seat: int | None, state: Any, answer: Any) -> Step:
        """Choose, at any time, how the seat answers a reaction. One that waits is answered now."""
        seat, position = self._admit(seat), self.position
        turn, undo = position.turn, position.turn.undo
        if not (isinstance(state, str) and state in self.rules.reactions):
            raise Refusal("malformed", _("This game has no such reaction"))
        if answer not in STANDING_ANSWERS:
            raise Refusal("malformed", _("The answer must be ask, always or never"))

        def choose() -> tuple[str, dict[str, Any]]:
            turn.standing.setdefault(seat, {})[state] = answer
            if answer != "ask" and seat in turn.prompts and position.state_name(seat) == state:
                player = position.game.players[seat - 1]
                turn.began = 0
                position.flow.play(player, *position.flow.automatic_reaction(player))
            else:
                turn.undo = undo
            return state, {"answer": answer}

        return self._transact("standing", seat, choose)

    def edit(self, change: Callable[[Any], Next]) -> Step:
        """Let `change` alter the game, for tests and the studio. It may return a state to enter."""

        def apply() -> None:
            target = change(self.position.game)
            if target is None:
                self.position.flow.resume()
            else:
                self.position.flow.jump(target)

        return self._transact("debug", None, apply)

    def _mark_turn(self, seat: int | None, kind: str) -> None:
        turn = self.position.turn
        if turn.is_new or kind == "debug":
            turn.began = turn.version
        elif kind != "standing" and not (turn.undo and seat == self._whose_turn()):
            turn.began = 0

    def _whose_turn(self) -> int:
        return int(self.position.game.active_player.seat)

    def _transact(
        self, kind: str, seat: int | None, change: Callable[[], tuple[str, dict[str, Any]] | None]
    ) -> Step:
        game: Game[Any] = self.position.game
        turn = self.position.turn
        turn.version, turn.undo, turn.extra_time = self.version + 1, None, {}
        game.notify._sent, game.notify._frames = [], []
        game.random.counter = self.state.get("random", 0)
        self.undo_veto, turn.is_new = None, kind == "start"
        flow = self.position.flow
        flow.used, flow.asked_reactions = [], False
        try:
            with noting_reveals() as revealed:
                action, args = change() or (None, {})
            flow.known_to = known_to_nobody
            if self.rules.undo.restart_turn and kind not in ("undo", "restart"):
                self._mark_turn(seat, kind)
            state = self.position.save(is_final=True)
        except BaseException as error:
            where = turn.state or "setup_new_game"
            del self.position
            if isinstance(error, UserError):
                raise illegal(error.text, seat) from None
            if isinstance(error, Exception):
                raise _fault(where, error) from error
            raise
        self.state, self.version = state, self.version + 1
        notify, time = self.position.game.notify, self.position.turn.extra_time
        sent, frames = notify._sent, notify._frames
        return Step(self.version, kind, seat, action, args, sent, frames, state, time, revealed)


def _fault(where: str, error: Exception) -> GameFault:
    return GameFault(f"{where}: {type(error).__name__}: {error}{advice(error)}")
