"""Swiss pairs, as a matching of least cost."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

import rustworkx

from turnery.tournaments.pairing.players import Player

# Each fault outweighs any number of those below it.
_EARLIER_BYE = 10**20
_EARLIER_MEETING = 10**16
_THIRD_SURPLUS_MOVE = 10**12
_POINTS_APART = 10**5
_SAME_SEAT_OWED = 10**3

_ROUNDS_AHEAD = 4
_ALTERNATIVES = 60
_TRIES_AHEAD = 6

_Costs = dict[tuple[int, int], int]


def swiss_pairs(ranked: Sequence[Player], rounds_after: int, chance: Random) -> list[list[Player]]:
    """Pairs of players who are given best first. With an odd number, one stands alone."""
    count = len(ranked)
    nodes, costs = count + count % 2, _costs(ranked)
    pairs = _match(nodes, costs)
    fresh = {pair for pair, cost in costs.items() if cost < _EARLIER_MEETING}
    # Once players have met half of the field, the best round may leave no way to pair a later one.
    unmet = 2 * len(fresh) // nodes - 1
    ahead = min(rounds_after, unmet, _ROUNDS_AHEAD)
    if pairs <= fresh and ahead > 0 and unmet - ahead < nodes // 2:
        other = pairs
        for attempt in range(_ALTERNATIVES):
            if other <= fresh and _allows(nodes, fresh - other, ahead, chance):
                pairs = other
                break
            noise = min(_POINTS_APART * 2**attempt, _THIRD_SURPLUS_MOVE * 100)
            other = _match(nodes, {p: cost + chance.randrange(noise) for p, cost in costs.items()})
    return [[ranked[index] for index in pair if index < count] for pair in sorted(pairs)]


def _costs(ranked: Sequence[Player]) -> _Costs:
    """By pair of places. The bye is one more opponent, below the last."""
    count = len(ranked)
    halves = [round(2 * player.points) for player in ranked]
    firsts = [round(2 * player.surplus(1)) for player in ranked]
    middle = {level: halves.count(level) // 2 for level in set(halves)}
    costs = {}
    for one, other in combinations(range(count), 2):
        owed = min(abs(firsts[one]), abs(firsts[other])) if firsts[one] * firsts[other] > 0 else 0
        costs[one, other] = (
            _EARLIER_MEETING * ranked[one].met.get(ranked[other].user, 0) ** 2
            + (_THIRD_SURPLUS_MOVE if owed > 1 else _SAME_SEAT_OWED) * owed
            + _POINTS_APART * (halves[one] - halves[other]) ** 2
            + abs(other - one - middle[halves[one]])  # a level's upper half meets its lower half
        )
    if count % 2:
        for one, player in enumerate(ranked):
            above_last = halves[one] - halves[-1]
            costs[one, count] = (
                _EARLIER_BYE * player.byes + 100 * _POINTS_APART * above_last + 100 * (count - one)
            )
    return costs


def _match(nodes: int, costs: _Costs) -> set[tuple[int, int]]:
    """As many pairs as can be, at the least cost."""
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * nodes)
    ceiling = max(costs.values(), default=0) + 1
    graph.add_edges_from([(*pair, ceiling - cost) for pair, cost in costs.items()])
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return {(min(pair), max(pair)) for pair in pairs}


def _allows(nodes: int, fresh: set[tuple[int, int]], rounds: int, chance: Random) -> bool:
    """Whether a few tries at random find so many more rounds among the `fresh` pairs."""
    for _try in range(_TRIES_AHEAD):
        left = set(fresh)
        for _round in range(rounds):
            pairs = _match(nodes, {pair: chance.randrange(1000) for pair in sorted(left)})
            if 2 * len(pairs) < nodes:
                break
            left -= pairs
        else:
            return True
    return False
