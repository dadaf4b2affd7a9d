"""Runs one legal move, and settles whether it can be taken back."""

from contextlib import nullcontext
from typing import Any

from turnery.engine.actions import Action
from turnery.engine.position import Position, Saved
from turnery.engine.reads import ReadWatch
from turnery.engine.setup import Rules, Setup
from turnery.engine.stack import EVERYONE, NOBODY
from turnery.engine.undo import UndoVeto, has_secrets


class Acting:
    """One action of `seat`, on a position that was loaded from `saved`."""

    def __init__(
        self, rules: Rules, setup: Setup, position: Position, saved: Saved, seat: int
    ) -> None:
        self._rules, self._setup, self._position, self._saved = rules, setup, position, saved
        self._seat = seat
        self._reads = ReadWatch(position, seat) if has_secrets(position, saved) else None

    def run(self, action: Action, values: dict[str, Any], undoable: bool) -> str | None:
        """Returns the veto that makes an `undoable` action final, if there is one."""
        position, rules, reads = self._position, self._rules, self._reads
        turn, flow = position.turn, position.flow
        veto = UndoVeto(position, self._seat, rules.undo.own_cards) if undoable and reads else None
        if undoable:
            turn.undo = (self._seat, turn.version - 1)
        flow.known_to = self._known_to
        if reads and rules.undo.own_cards:
            flow.reading_for = reads.on_behalf_of
        with reads or nullcontext():
            flow.play(position.game.players[self._seat - 1], action.method, values)
        flow.reading_for = nullcontext
        if not undoable:
            return None
        reason = self._plain_veto()
        if reason is None and veto and reads:
            reason = veto.reason(Position(rules, self._setup, self._saved), reads)
        if reason := reason or self._unknown_state():
            turn.undo = None
        return reason

    def _used_chance(self) -> bool:
        return bool(self._position.game.random.counter != self._saved["random"])

    def _plain_veto(self) -> str | None:
        turn = self._position.turn
        if turn.finished:
            return "the game has ended"
        if self._used_chance():
            return "chance was used"
        if turn.undo is None:
            return "the rules called undo_savepoint()"
        return "others were asked to react" if self._position.flow.asked_reactions else None

    def _unknown_state(self) -> str | None:
        """A state that was made from a secret tells of it, by coming next or through its fields."""
        for state, known_to in self._position.flow.used:
            if known_to not in (self._seat, EVERYONE):
                return (
                    f"the state {state!r} was made from what seat {self._seat} cannot see. If it "
                    "is no secret, mark its fields Public and wrap the list that has it in reveal()"
                )
        return None

    def _known_to(self) -> int:
        has_read = self._reads and self._reads.first_secret()
        return NOBODY if has_read or self._used_chance() or self._unknown_state() else self._seat
