"""What a pairing knows of a player, what it gives, and who sits where."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import NamedTuple


@dataclass(slots=True)
class Player:
    """`seats` has their seat and the table's size for each game so far."""

    user: int
    seed: int
    points: float = 0
    byes: int = 0
    met: Counter[int] = field(default_factory=Counter)
    seats: list[tuple[int, int]] = field(default_factory=list)

    def surplus(self, seat: int) -> float:
        """How much more often they had this seat than is their share."""
        return round(sum((own == seat) - (seat <= size) / size for own, size in self.seats), 6)


class Group(NamedTuple):
    """A table's users in seat order, or one user with a bye.

    In a knockout, `advancing` of them go on to the next round: none from the final.
    """

    number: int
    users: tuple[int, ...]
    advancing: int | None = None


def by_standing(players: Sequence[Player]) -> list[Player]:
    return sorted(players, key=lambda player: (-round(player.points, 6), player.seed))


def seat_order(players: Sequence[Player], chance: Random) -> tuple[int, ...]:
    """Each seat in turn goes to whoever is most owed it, and then to who sat later last time."""
    waiting = chance.sample(list(players), len(players))
    order = []
    for seat in range(1, len(players) + 1):
        claims = [
            (each.surplus(seat), -each.seats[-1][0] if each.seats else -1.5) for each in waiting
        ]
        order.append(waiting.pop(claims.index(min(claims))).user)
    return tuple(order)


@cache
def table_sizes(count: int, sizes: tuple[int, ...]) -> tuple[int, ...]:
    """Tables of these sizes for `count` players: the fewest byes, then the fewest and most even."""
    best: dict[int, tuple[int, ...]] = {0: ()}
    for seated in range(1, count + 1):
        if ways := [(*best[seated - size], size) for size in sizes if seated - size in best]:
            best[seated] = min(ways, key=lambda way: (len(way), sum(size**2 for size in way)))
    return tuple(sorted(best[max(best)], reverse=True))
