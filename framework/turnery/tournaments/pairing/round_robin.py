"""Round robin: everyone meets everyone once."""

from collections.abc import Collection, Sequence

from turnery.tournaments.pairing.players import Group


def round_count(players: int) -> int:
    return players - 1 + players % 2


def round_robin_round(seeded: Sequence[int], present: Collection[int], number: int) -> list[Group]:
    """Round `number` by the circle method. Whoever's opponent has withdrawn has a bye."""
    circle = round_count(len(seeded))
    turn = (number - 1) * (circle + 1) // 2  # half a turn each round, so first moves alternate
    pairs = [(turn % circle, circle) if number % 2 else (circle, turn % circle)]
    pairs += [((turn + i) % circle, (turn - i) % circle) for i in range(1, (circle + 1) // 2)]
    groups = [
        tuple(seeded[i] for i in pair if i < len(seeded) and seeded[i] in present) for pair in pairs
    ]
    groups = sorted(filter(None, groups), key=len, reverse=True)
    return [Group(place, users) for place, users in enumerate(groups, 1)]
