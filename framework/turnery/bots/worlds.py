"""Worlds that a seat could be in: its mask, with the unseen cards dealt afresh."""

import json
import random
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

from turnery.bots.hooks import Hooks
from turnery.bots.mask import must_choose_again, unseen_cards
from turnery.bots.quiet import QuickRandom, QuickStats, SilentNotifier
from turnery.bots.slots import Unseen
from turnery.engine.actions import actions_of
from turnery.engine.choices import Choice
from turnery.engine.legality import Legality
from turnery.engine.moves import Move
from turnery.engine.position import Position, Saved
from turnery.engine.results import result_of
from turnery.engine.setup import Rules, Setup

Families = Mapping[str, int]
"""For fields and for cards (as JSON): cards of one family are found only in its fields."""

_MOST_LISTED = 1000
_LISTINGS_TO_TRUST, _NEVER = 200, -(10**15)
_listings: dict[type, int] = {}
"""For each state, how often it has listed all its moves before any reason for refusing."""


class World:
    """A position that is played on without saving, notifying or any secret of the real table."""

    def __init__(self, rules: Rules, setup: Setup, state: Saved, chance: random.Random) -> None:
        self._origin = rules, setup
        self._chance = chance
        self.position = position = Position(rules, setup, state)
        game: Any = position.game
        self.game = game
        game.random, game.notify = QuickRandom(chance), SilentNotifier()
        game.stats = QuickStats()
        position.flow.is_checked = False

    def copy(self) -> "World":
        """A world that goes on by itself, from here."""
        return World(*self._origin, self.position.save(), self._chance)

    @property
    def finished(self) -> bool:
        return self.position.turn.finished

    @property
    def active(self) -> list[int]:
        return sorted(self.position.turn.prompts)

    @property
    def ranks(self) -> list[int]:
        return [entry["rank"] for entry in result_of(self.game, self._origin[0])]

    def moves(self, seat: int) -> list[dict[str, Any]]:
        return Legality(self.position, seat).moves(_MOST_LISTED) if seat in self.active else []

    def play(self, seat: int, move: dict[str, Any]) -> None:
        """Make a move, given as `{"action", "args"}`. Raises `Refusal` if it is not legal here."""
        legality = Legality(self.position, seat)
        action = actions_of(type(legality.state))[move["action"]]
        values = action.decode(move["args"], self.game)
        legality.require(action, values)
        self.position.flow.play(self.game.players[seat - 1], action.method, values)

    def play_at_random(self, moves: int = 100_000) -> int:
        """Make so many random moves, or fewer if the game ends. Returns how many."""
        turn = self.position.turn
        for made in range(moves):
            if turn.finished:
                return made
            seat = next(iter(turn.prompts))
            self.make(seat, self.settled(self.any_of(self.legal(seat))))
        return moves

    def legal(self, seat: int) -> list[Move]:
        """With lazy choices left open, and perhaps empty.

        Reasons for refusing cost time and mostly come last. Once a state has put them last often
        enough, its listing stops at the first: at worst, random play then misses a move.
        """
        flow = self.position.flow
        kind, legal = type(flow.state_of(seat)), list[Move]()
        listings, has_refused = _listings.get(kind, 0), False
        for move in flow.possible(seat):
            if move.reason is None:
                legal.append(move)
                listings = _NEVER if has_refused else listings
            elif listings >= _LISTINGS_TO_TRUST and legal and legal[-1].is_legal():
                return legal
            else:
                has_refused = True
        _listings[kind] = listings + 1
        return legal

    def any_of(self, legal: list[Move]) -> Move:
        draw = self._chance.random
        while not (move := legal[int(draw() * len(legal))]).is_legal():
            legal.remove(move)
        return move

    def settled(self, move: Move) -> Move:
        for value in move.args.values():
            if isinstance(value, Choice):
                return Move(move.method, move.settled(self.game.random))
        return move

    def make(self, seat: int, move: Move) -> None:
        flow = self.position.flow
        action = getattr(type(flow.state_of(seat)), move.method)
        # The rules get a list of their own from a client, and may change it.
        values = {n: v[:] if type(v) is list else v for n, v in move.args.items()}
        flow.play(self.game.players[seat - 1], action, values)


class Imagination:
    """Makes worlds from one mask."""

    def __init__(
        self, rules: Rules, hooks: Hooks, mask: bytes, families: Families, chance: random.Random
    ) -> None:
        data = json.loads(mask)
        self.seat: int = data["seat"]
        self.rules, self.hooks, self.chance = rules, hooks, chance
        self._state: Saved = data["state"]
        self.setup = Setup(len(self._state["players"]), dict(data["options"]), "")
        position = Position(rules, self.setup, self._state)
        self._deals = _deals(position, Unseen(position, self.seat), families)
        self._ask_again = must_choose_again(position, self.seat)
        self.is_certain = not (self._deals or self._ask_again or hooks.imagine)
        """Whether all its worlds start the same."""

    def new_world(self) -> World:
        world = World(self.rules, self.setup, self._state, self.chance)
        if self._deals:
            slots = Unseen(world.position, self.seat).slots
            cards = [slot.card for slot in slots]
            for targets, sources in self._deals:
                for target, source in zip(
                    targets, self.chance.sample(sources, len(sources)), strict=True
                ):
                    slots[target].put(cards[source])
        if self.hooks.imagine:
            self.hooks.imagine(world.game, world.game.players[self.seat - 1], self.chance)
        for seat in self._ask_again:
            world.position.flow.ask_again(world.game.players[seat - 1])
        return world

    def new_state(self) -> Saved:
        """A new world, in the form from which several can be started."""
        return self._state if self.is_certain else self.new_world().position.save()


def _deals(
    position: Position, unseen: Unseen, families: Families
) -> list[tuple[list[int], list[int]]]:
    """Groups of slots, by number, each with the slots whose cards are shuffled into it."""
    number = {id(slot): index for index, slot in enumerate(unseen.slots)}
    deals = []
    for pool in unseen_cards(position, unseen).values():
        targets: dict[Hashable, list[int]] = defaultdict(list)
        sources: dict[Hashable, list[int]] = defaultdict(list)
        for card, slot in pool:
            targets[families.get(slot.field)].append(number[id(slot)])
            sources[families.get(card)].append(number[id(slot)])
        rest: tuple[list[int], list[int]] = [], []
        for family in {**targets, **sources}:
            if len(targets[family]) == len(sources[family]):
                deals.append((targets[family], sources[family]))
            else:
                rest[0].extend(targets[family])
                rest[1].extend(sources[family])
        deals += [rest] if rest[0] else []
    return deals
