"""Drive a game from pytest: set up a position, act as a seat, and read what any viewer gets."""

import json
import random
from collections.abc import Iterable, Mapping, MutableSequence, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from turnery.engine.cells import Cell
from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Step
from turnery.engine.notify import visible
from turnery.engine.piece import Piece
from turnery.engine.random import Random
from turnery.engine.states import Next
from turnery.engine.text import format_message
from turnery.engine.visibility import Sight
from turnery.modules import GameModule, load_module
from turnery.modules.records import Record
from turnery.modules.replaying import redo, retry

__all__ = ["GameFault", "Refusal", "Table", "replay"]

_MOST_MOVES = 100_000


def _stacking(stacks: list[Sequence[Any]]) -> type[Random]:
    class Stacked(Random):
        def shuffle(self, items: MutableSequence[Any]) -> None:
            super().shuffle(items)
            for place, card in enumerate(stacks.pop(0) if stacks else ()):
                faces = [item.face if isinstance(item, Piece) else item for item in items]
                if card not in faces[place:]:
                    raise ValueError(f"cannot stack {card!r}: the shuffled cards have no more")
                items.insert(place, items.pop(faces.index(card, place)))

    return Stacked


def _spelt(value: Any) -> Any:
    """With its cells as texts, which `json` would take for pairs."""
    if isinstance(value, Cell):
        return str(value)
    if isinstance(value, dict):
        return {_spelt(k) if isinstance(k, Cell) else k: _spelt(v) for k, v in value.items()}
    return [_spelt(each) for each in value] if isinstance(value, list | tuple) else value


def _module(game: str | Path | GameModule) -> GameModule:
    return game if isinstance(game, GameModule) else load_module(game)


class Table:
    """A table without a server. Seats count from 1; the seat None is a spectator.

    `game` is an installed game's name or a game's folder. `stack` lists the cards that the first
    shuffle leaves on top.
    """

    def __init__(
        self,
        game: str | Path | GameModule,
        players: int | None = None,
        options: Mapping[int, int] | None = None,
        *,
        seed: str | int = 0,
        stack: Iterable[Any] | None = None,
    ) -> None:
        self._module = module = _module(game)
        self._stacks: list[Sequence[Any]] = [] if stack is None else [list(stack)]
        self._chance = random.Random(seed)
        rules = replace(module.rules, random=_stacking(self._stacks))
        setup = module.new_setup(players or module.info.players[0], options, seed)
        self._match, first = Match.start(rules, setup)
        self._steps = [first]
        self._arranged = False

    @property
    def game(self) -> Any:
        """The game itself, secrets and all. Change its fields to set up a position."""
        self._arranged = True
        return self._match.position.game

    def player(self, seat: int) -> Any:
        """The player in `seat`, secrets and all."""
        return self.game.players[seat - 1]

    def stack(self, cards: Iterable[Any]) -> None:
        """Have the next shuffle that is not yet stacked leave `cards` on top, in this order."""
        self._stacks.append(list(cards))

    def enter(self, state: Next | str) -> None:
        """Go to a state, given as its class or name, as if an action had returned it."""
        target = self._match.rules.states[state] if isinstance(state, str) else state
        self._take(self._settled().edit(lambda _game: target))

    def _settled(self) -> Match:
        """The match, after any changes that the test made to the game have been stored."""
        match = self._match
        if self._arranged and match.position.save() != match.state:
            self._steps.append(match.edit(lambda _game: None))
        return match

    def _take(self, step: Step) -> None:
        self._steps.append(step)
        for _ in range(_MOST_MOVES):
            if (seat := self._match.due_stand_in) is None:
                return
            self._steps.append(self._match.stand_in(seat))
        raise AssertionError(f"the stand-ins have not finished after {_MOST_MOVES} moves")

    def act(self, seat: int | None, action: str, /, **args: Any) -> None:
        """Make a move, with arguments as a client would send them. Raises `Refusal` if refused."""
        sent = json.loads(json.dumps(_spelt(args), default=Sight(seat).of))
        self._take(self._settled().act(seat, action, sent))

    def refusal(self, seat: int | None, action: str, /, **args: Any) -> str:
        """Try a move that must be refused, and return the reason that the player reads."""
        try:
            self.act(seat, action, **args)
        except Refusal as refusal:
            return str(refusal)
        raise AssertionError(f"seat {seat} was allowed to {action} with {args}")

    def undo(self, seat: int) -> None:
        self._take(self._settled().undo(seat, lambda version: self._steps[version - 1].state))

    def restart(self, seat: int) -> None:
        """Take back the seat's whole turn."""
        self._take(self._settled().restart(seat, lambda version: self._steps[version - 1].state))

    def set_standing(self, seat: int, state: str, answer: str) -> None:
        """Have the seat answer the `ReactionState` of that name with "ask", "always" or "never"."""
        self._take(self._settled().set_standing(seat, state, answer))

    def waiting(self, seat: int | None = None) -> list[str]:
        """The names of the states on the table's stack, or on a seat's own: the next one first."""
        flow = self._settled().position.flow
        stack = flow.own_stacks.get(seat) if seat else flow.stack
        return [type(entry.state).__name__ for entry in reversed(stack.waiting if stack else [])]

    @property
    def undo_veto(self) -> str | None:
        """Why the last move is final although its action allows undo; otherwise None."""
        return self._match.undo_veto

    def leave(self, *seats: int) -> None:
        """Put stand-ins in these seats. They move at once, whenever it is their turn."""
        self._steps += [self._settled().leave(seat) for seat in seats]
        self._take(self._steps.pop())

    def play(self, moves: int = _MOST_MOVES, *, bots: Iterable[int] = ()) -> None:
        """Make so many moves, or play to the end: by the game's bot in `bots`, else at random."""
        match, bot_seats = self._settled(), set(bots)
        for _ in range(moves):
            if match.finished:
                return
            seat = self._chance.choice(match.active)
            if seat in bot_seats:
                own = self._module.bots
                question = own.ask("own", match, seat, lambda n: self._steps[n - 1].state)
                move = own.answer("own", question, self._chance)
                self._take(match.act(seat, move["action"], move["args"]))
            else:
                self._take(match.act(seat, *match.random_move(seat, self._chance)))
        if moves == _MOST_MOVES:
            raise AssertionError(f"the game has not ended after {moves} moves")

    @property
    def state(self) -> str:
        return self._settled().state_name()

    @property
    def active(self) -> list[int]:
        return list(self._settled().active)

    @property
    def finished(self) -> bool:
        return self._settled().finished

    @property
    def scores(self) -> list[int]:
        return [player.score for player in self._settled().position.game.players]

    @property
    def ranks(self) -> list[int]:
        """Each seat's rank, were the game to end now."""
        return [entry["rank"] for entry in self._settled().result()]

    def view(self, seat: int | None = None) -> dict[str, Any]:
        return self._settled().view(seat)

    def moves(self, seat: int | None) -> list[dict[str, Any]]:
        """The seat's legal moves as `{"action", "args"}`, at most 1,000."""
        return self._settled().moves(seat)

    def status(self, seat: int | None = None) -> str:
        """The viewer's status bar, in English."""
        return format_message(self._settled().description(seat) or {"$text": ""})

    def notifications(self, seat: int | None = None) -> list[dict[str, Any]]:
        """All that the viewer was sent, as `{"type", "message", "args"}`."""
        return visible((sent for step in self._steps for sent in step.notifications), seat)

    def log(self, seat: int | None = None) -> list[str]:
        """The viewer's log in English. Seat 1 is called "Player 1"."""
        sent = self.notifications(seat)
        return [format_message(n["message"], args=n["args"]) for n in sent if n["message"]]

    def stat(self, key: str, seat: int | None = None) -> Any:
        """A statistic of a seat, or of the table; None if it was never set."""
        game = self._settled().position.game
        return game.stats.get(key, game.players[seat - 1] if seat else None)

    def save(self, path: str | Path) -> None:
        """Write the table as a record, which `turnery dev` opens and `replay` plays."""
        match = self._settled()
        result = match.result() if match.finished else None
        record = Record(self._module.name, match.setup, self._steps, result)
        Path(path).write_text(json.dumps(record.to_json()), encoding="utf-8")


def replay(record: str | Path, game: str | Path | GameModule | None = None) -> Table:
    """Play a recorded table again under today's rules, and return it for further checks.

    It fails if a move is now refused or crashes, if a move that crashed at the table still does,
    or if a finished game ends differently.
    `game` is needed only when the game is not installed.
    """
    stored = Record.read(Path(record))
    module = _module(game or stored.game)

    def state_at(version: int) -> dict[str, Any]:
        return table._steps[version - 1].state

    def retry_crashes(match: Match | None) -> None:
        for crash in stored.crashes:
            if crash.version == (match.version if match else 0):
                try:
                    retry(module, match, crash, state_at)
                except GameFault as fault:
                    fault.add_note(f"{record}: {crash} still crashes, after step {crash.version}")
                    raise

    retry_crashes(None)
    table = Table(module, stored.setup.players, stored.setup.options)
    rules = table._match.rules
    table._match, first = Match.start(rules, stored.setup)
    table._steps = [first]
    for step in stored.steps[1:]:
        retry_crashes(table._match)
        if step.kind == "debug":  # a position that was set by hand can only be loaded
            table._match = stored.match_at(rules, step.version)
            table._steps.append(step)
            continue
        try:
            table._steps.append(redo(table._match, step, state_at, stored.crashes))
        except Refusal as refusal:
            move = f"step {step.version} (seat {step.seat}: {step.action or step.kind} {step.args})"
            raise AssertionError(f"{record}: {move} is now refused: {refusal}") from None
    retry_crashes(table._match)
    if stored.result:
        recorded = [(entry["score"], entry["rank"]) for entry in stored.result]
        found = list(zip(table.scores, table.ranks, strict=True)) if table.finished else "no end"
        if found != recorded:
            raise AssertionError(f"{record}: scores and ranks were {recorded}; now: {found}")
    return table
