"""What an active seat may do: `possible_moves`, listed for clients and held against their moves."""

from itertools import islice
from typing import Any

from turnery.engine.actions import Action, actions_of
from turnery.engine.choices import Chance, Choice
from turnery.engine.errors import Refusal, RulesError
from turnery.engine.moves import Move
from turnery.engine.position import Position
from turnery.engine.text import _
from turnery.engine.visibility import PLAIN, export_message, resolve


class Legality:
    """One seat's decision, for as long as the position stays as it is."""

    __slots__ = ("_flow", "_seat", "actions", "state")

    def __init__(self, position: Position, seat: int) -> None:
        self._flow = position.flow
        self._seat = seat
        self.state = position.flow.state_of(seat)
        self.actions = actions_of(type(self.state))

    def action_for(self, move: Move) -> Action:
        try:
            return self.actions[move.action]
        except KeyError:
            raise RulesError(
                f"{type(self.state).__name__} offers {move.method}, not one of its act_ methods"
            ) from None

    def _legal(self) -> list[tuple[Action, Move]]:
        offered = self._flow.offered(self._seat)
        return [(self.action_for(move), move) for move in offered if move.is_legal()]

    def offers(self) -> list[dict[str, Any]]:
        return [{"action": a.name, "args": a.encode(move.args)} for a, move in self._legal()]

    def moves(self, limit: int) -> list[dict[str, Any]]:
        legal = self._legal()
        listed: list[dict[str, Any]] = []
        for index, (action, move) in enumerate(legal[:limit]):
            if PLAIN.issuperset(map(type, move.args.values())):
                listed.append({"action": action.name, "args": action.encode(move.args)})
                continue
            room = max(1, limit - len(listed) - (len(legal) - index - 1))
            for args in islice(move.expanded(), room):
                listed.append({"action": action.name, "args": action.encode(args)})
        return listed

    def random_move(self, chance: Chance) -> tuple[str, dict[str, Any]]:
        offered = self._flow.offered(self._seat)
        while not (move := offered[chance.randint(0, len(offered) - 1)]).is_legal():
            if not any(map(Move.is_legal, offered)):
                raise RulesError(f"seat {self._seat} cannot move in {type(self.state).__name__}")
        action = self.action_for(move)
        return action.name, action.encode(move.settled(chance))

    def require(self, action: Action, values: dict[str, Any]) -> None:
        """Refuse a move that is not on offer, with the author's reason if there is one."""
        offered, method = self._flow.offered(self._seat), action.method_name
        for move in offered:
            if move.args == values and move.method == method and move.reason is None:
                return
        matching = [move for move in offered if move.method == method and move.covers(values)]
        for move in matching:
            if move.reason is None:
                action.encode(move.args)  # fails if the move leaves an argument open
                return
        reason = _objection(offered, method, values) or (matching[0].reason if matching else None)
        raise illegal(reason or _("That move is not allowed"), self._seat)


def _objection(offered: list[Move], method: str, values: dict[str, Any]) -> str | None:
    """What a lazy choice holds against a move that would otherwise be on offer."""
    for move in offered:
        for name, choice in move.args.items() if move.method == method else ():
            if isinstance(choice, Choice) and (objection := choice.objection(values.get(name))):
                rest = {other: value for other, value in move.args.items() if other != name}
                if move.reason is None and Move(method, rest).covers(values):
                    return objection
    return None


def illegal(reason: str, seat: int | None) -> Refusal:
    """The refusal for a broken rule, with no more of the reason's arguments than `seat` may see."""
    return Refusal("illegal", resolve(export_message(reason), seat))
