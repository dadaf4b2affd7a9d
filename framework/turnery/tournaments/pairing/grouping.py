"""Tables of three or more. No fast method is exact here, so this swaps players for a while."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

from turnery.tournaments.pairing.players import Player

_SWAPS_WEIGHED = 200_000  # a count and not a time, so that every machine draws the same
_MOST_SWAPS = 1500
_AT_RANDOM = 0.1  # the share of swaps that are made blindly, to get out of a dead end


def tables_of(
    ordered: Sequence[Player], resting: Sequence[Player], sizes: Sequence[int], chance: Random
) -> list[list[Player]]:
    """Tables of these sizes with few who have met, of players who are near in the order given.

    After them come those with a bye, each alone. They are `resting`, unless giving the bye to
    another who has had no more of them avoids a repeat.
    """
    everyone = [*ordered, *resting]
    met = [[one.met.get(other.user, 0) ** 2 for other in everyone] for one in everyone]
    groups = _fill(len(ordered), sizes, met)
    groups += [[index] for index in range(len(ordered), len(everyone))]
    groups = _improve(groups, met, [player.byes for player in everyone], chance)
    return [[everyone[index] for index in group] for group in groups]


def _fill(count: int, sizes: Sequence[int], met: list[list[int]]) -> list[list[int]]:
    """Each seat goes to the next player who has met the fewest of those at the table."""
    waiting, groups = list(range(count)), []
    for size in sizes:
        group: list[int] = []
        for _seat in range(size):
            repeats = [sum(met[one][other] for other in group) for one in waiting]
            group.append(waiting.pop(repeats.index(min(repeats))))
        groups.append(group)
    return groups


def _improve(
    groups: list[list[int]], met: list[list[int]], byes: list[int], chance: Random
) -> list[list[int]]:
    count = len(met)
    home = {one: group for group in groups for one in group}

    def repeats(one: int, group: list[int]) -> int:
        return sum(map(met[one].__getitem__, group))

    def may_swap(one: int, other: int) -> bool:
        there = home[other]
        return there is not home[one] and (len(there) > 1 or byes[one] <= byes[other])

    own = [repeats(one, home[one]) for one in range(count)]
    total = sum(met[one][other] for group in groups for one, other in combinations(group, 2))
    best, fewest = [group[:] for group in groups], total
    for _swap in range(min(_MOST_SWAPS, _SWAPS_WEIGHED // count)):
        if not total:
            break
        one = chance.choice([index for index in range(count) if own[index]])
        here = home[one]
        changes = {
            other: repeats(one, home[other]) + repeats(other, here) - 2 * met[one][other]
            - own[one] - own[other]
            for other in range(count)
            if may_swap(one, other)
        }  # fmt: skip
        if not changes:
            continue
        other = min(changes, key=lambda i: (changes[i], abs(i - one) + 8 * chance.random()))
        if changes[other] >= 0 and chance.random() < _AT_RANDOM:
            other = chance.choice(list(changes))
        there = home[other]
        here[here.index(one)], there[there.index(other)] = other, one
        home[one], home[other] = there, here
        for index in here + there:
            own[index] = repeats(index, home[index])
        total += changes[other]
        if total < fewest:
            best, fewest = [group[:] for group in groups], total
    return best
