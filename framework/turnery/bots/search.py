"""Tree search over imagined worlds, for any game.

The seat's own moves are compared by successive halving, all in the same worlds, since that spends
few playouts well. Below them it is UCT over information sets, and below that random play which
leans towards moves that have done well elsewhere in this search.
"""

import math
import random
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import islice, zip_longest
from typing import Any

from turnery.bots.value import Valuer
from turnery.bots.worlds import Imagination, World
from turnery.engine.errors import Refusal, UserError
from turnery.engine.moves import ACTION_PREFIX, Move
from turnery.engine.position import Saved
from turnery.engine.text import without_arguments

Clock = Callable[[], float]

_EXPLORATION = 0.35
_VISITS_TO_GROW = 12
_WIDEST_NODE = 40
_LONGEST_PLAYOUT = 400
_PLAYOUTS_PER_MOVE = 4
_FEWEST_PLAYOUTS, _MOST_WANTED_PLAYOUTS = 40, 240
_RIVAL_DRAWS = 2


class _Node:
    __slots__ = ("available", "children", "total", "visits")

    def __init__(self) -> None:
        self.visits = self.available = 0
        self.total = 0.0
        self.children: dict[Hashable, _Node] = {}

    @property
    def mean(self) -> float:
        return self.total / self.visits if self.visits else -math.inf


def _key(seat: int, move: Move) -> Hashable:
    key = (seat, move.method, *move.args.values())
    try:
        hash(key)
    except TypeError:
        return repr(key)
    return key


class Search:
    """One decision. Without a `clock`, it counts this thread's CPU time."""

    def __init__(self, imagination: Imagination, spread: float, clock: Clock | None = None) -> None:
        self._imagination = imagination
        self._seat, self._chance = imagination.seat, imagination.chance
        self._valuer = Valuer(imagination.rules, imagination.hooks, spread)
        self._skip = {ACTION_PREFIX + name for name in imagination.hooks.skip}
        self._clock = clock or time.thread_time
        self._horizon = _LONGEST_PLAYOUT
        self._history: dict[Hashable, list[float]] = {}
        """For each move, the sum and the number of the outcomes that followed it."""
        self._typical: dict[int, list[float]] = defaultdict(lambda: [0.0, 0])
        self.simulated_moves = 0

    def best(self, moves: list[dict[str, Any]], seconds: float) -> dict[str, Any]:
        wanted = [m for m in moves if ACTION_PREFIX + m["action"] not in self._skip] or moves
        if len(wanted) == 1:
            return wanted[0]
        with without_arguments():
            return self._halve(_mixed(wanted, self._chance), seconds)

    def _halve(self, moves: list[dict[str, Any]], seconds: float) -> dict[str, Any]:
        end = self._clock() + seconds
        playouts = self._fit_horizon(moves, seconds)
        left = [(move, _Node()) for move in moves[: max(2, playouts // 3)]]
        while len(left) > 1:
            now = self._clock()
            self._round(left, now + (end - now) / math.ceil(math.log2(len(left))), end)
            left.sort(key=lambda pair: -pair[1].mean)
            left = left[: 1 if self._clock() >= end else (len(left) + 1) // 2]
        return left[0][0]

    def _round(self, left: list[tuple[dict[str, Any], _Node]], until: float, end: float) -> None:
        while True:
            began, state = self._clock(), self._imagination.new_state()
            seed = self._chance.random()
            for move, node in left:
                self._play_out(state, random.Random(seed), move, node)
                if self._clock() >= end:
                    return
            if 1.5 * self._clock() - 0.5 * began >= until:
                return

    def _fit_horizon(self, moves: list[dict[str, Any]], seconds: float) -> int:
        """Play to the end if there is time to do it often enough. Returns how many will fit."""
        state, began = self._imagination.new_state(), self._clock()
        self._play_out(state, self._chance, moves[0], _Node())
        each, length = max(self._clock() - began, 1e-5), max(1, self.simulated_moves)
        wanted = min(_MOST_WANTED_PLAYOUTS, max(_FEWEST_PLAYOUTS, _PLAYOUTS_PER_MOVE * len(moves)))
        if seconds / each >= wanted and length < _LONGEST_PLAYOUT:
            return int(seconds / each)
        self._horizon = max(1, int(length * seconds / each / wanted))
        return wanted

    def _play_out(
        self, state: Saved, chance: random.Random, first: dict[str, Any], root: _Node
    ) -> None:
        imagination = self._imagination
        world = World(imagination.rules, imagination.setup, state, chance)
        before = self._valuer.points(world)
        path, played = [(self._seat, root)], list[tuple[int, Hashable]]()
        try:
            world.play(self._seat, first)
        except (Refusal, UserError, KeyError):
            return  # this world does not allow it
        except Exception:
            pass
        else:
            try:
                self._descend(world, path)
                self._play_on(world, before, played)
            except Exception:  # an imagined world need not be one that the rules can cope with
                pass
        self.simulated_moves += len(path) + len(played)
        self._learn(self._valuer.rewards(world, before), path, played)

    def _legal(self, world: World, seat: int) -> list[Move]:
        legal = world.legal(seat)
        if self._skip:
            return [m for m in legal if m.method not in self._skip and m.is_legal()] or legal
        return legal

    def _descend(self, world: World, path: list[tuple[int, _Node]]) -> None:
        turn, node = world.position.turn, path[0][1]
        while node.visits >= _VISITS_TO_GROW and not turn.finished:
            if world.position.flow.is_simultaneous():
                return  # in the tree, the others would answer a choice that they cannot see
            seat = next(iter(turn.prompts))
            listed = (Move(m.method, a) for m in self._legal(world, seat) for a in m.expanded())
            moves = list(islice(listed, _WIDEST_NODE + 1))
            if len(moves) > _WIDEST_NODE:
                return
            move, node = self._select(node, seat, moves)
            path.append((seat, node))
            world.make(seat, move)

    def _select(self, node: _Node, seat: int, moves: list[Move]) -> tuple[Move, _Node]:
        def promise(pair: tuple[Move, _Node]) -> float:
            move, child = pair
            prior = self._prior(seat, _key(seat, move))
            doubt = math.sqrt(math.log(child.available + 1) / (child.visits + 1))
            return (child.total + prior) / (child.visits + 1) + _EXPLORATION * doubt

        pairs = [(m, node.children.setdefault(_key(seat, m), _Node())) for m in moves]
        for _move, child in pairs:
            child.available += 1
        return max(pairs, key=promise)

    def _prior(self, seat: int, key: Hashable) -> float:
        total, count = self._typical[seat]
        typical = total / count if count else 0.0
        known = self._history.get(key)
        return (known[0] + 2 * typical) / (known[1] + 2) if known else typical

    def _play_on(
        self, world: World, before: list[float], played: list[tuple[int, Hashable]]
    ) -> None:
        """Past the horizon, it stops as soon as the points say anything."""
        turn, prior, horizon = world.position.turn, self._prior, self._horizon
        while not turn.finished and len(played) < _LONGEST_PLAYOUT:
            if len(played) >= horizon and self._valuer.points(world) != before:
                return
            seat = next(iter(turn.prompts))
            legal = self._legal(world, seat)
            move = world.settled(world.any_of(legal))
            key = _key(seat, move)
            for _ in range(_RIVAL_DRAWS - 1):
                other = world.settled(world.any_of(legal))
                if other is not move and prior(seat, rival := _key(seat, other)) > prior(seat, key):
                    move, key = other, rival
            played.append((seat, key))
            world.make(seat, move)

    def _learn(
        self,
        rewards: list[float],
        path: list[tuple[int, _Node]],
        played: list[tuple[int, Hashable]],
    ) -> None:
        for seat, node in path:
            node.visits += 1
            node.total += rewards[seat - 1]
        for seat, reward in enumerate(rewards, 1):
            self._typical[seat][0] += reward
            self._typical[seat][1] += 1
        for seat, key in played:
            known = self._history.setdefault(key, [0.0, 0])
            known[0] += rewards[seat - 1]
            known[1] += 1


def _mixed(moves: list[dict[str, Any]], chance: random.Random) -> list[dict[str, Any]]:
    """In random order, with the actions by turns, so that any first few have some of each."""
    by_action: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for move in chance.sample(moves, len(moves)):
        by_action[move["action"]].append(move)
    return [move for row in zip_longest(*by_action.values()) for move in row if move]
