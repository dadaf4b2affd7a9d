"""Points, tie-breakers and places, worked out from the pairings."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from turnery.storage.tournaments import Entrant, Pairing, Tournament

TIE_BREAKERS = {
    "swiss": ("buchholz", "sonneborn_berger"),
    "round_robin": ("sonneborn_berger", "wins"),
    "knockout": (),
}
_DIGITS = 9  # thirds that were added in another order are still equal


@dataclass(slots=True)
class Standing:
    """`results` has the points of each decided round, and `last` the latest pairing."""

    entrant: Entrant
    rank: int = 1
    points: float = 0
    buchholz: float = 0
    sonneborn_berger: float = 0
    wins: int = 0
    results: dict[int, float] = field(default_factory=dict)
    last: Pairing | None = None


def points_at(pairing: Pairing) -> dict[int, float]:
    """What each user won at a decided table: the share of opponents beaten, a tie counting half."""
    points = {}
    for index, rank in enumerate(pairing.ranks or ()):
        shares = [share for _opponent, share in _encounters(pairing, index)]
        points[pairing.users[index]] = sum(shares) / len(shares) if shares else float(bool(rank))
    return points


def _encounters(pairing: Pairing, index: int) -> Iterator[tuple[int, float]]:
    """Each opponent of a seat, with 1, a half or 0. Partners are not opponents."""
    if pairing.is_bye or not pairing.ranks:
        return
    sides, own = pairing.teams or pairing.users, pairing.ranks[index]
    for user, side, rank in zip(pairing.users, sides, pairing.ranks, strict=True):
        if side != sides[index]:
            yield user, 0 if own is None else 0.5 if own == rank else own < (rank or math.inf)


def _claims(tournament: Tournament, pairing: Pairing) -> dict[int, tuple[float, int]]:
    """A knockout table's order, lowest first. Of tied sides, that with the best seed is ahead."""
    sides = dict(zip(pairing.users, pairing.teams or pairing.users, strict=True))
    return {
        user: (
            rank or math.inf,
            min(tournament.entrants[each].seed for each in sides if sides[each] == sides[user]),
        )
        for user, rank in zip(pairing.users, pairing.ranks or (), strict=False)
    }


def going_on(tournament: Tournament, pairing: Pairing) -> list[int]:
    """Who has won a place in a knockout's next round, or has won its final."""
    claims = {user: c for user, c in _claims(tournament, pairing).items() if c[0] != math.inf}
    order = sorted(claims, key=lambda user: (claims[user], tournament.entrants[user].seed))
    if pairing.is_bye or not order:
        return order
    best = order[: pairing.advancing or 1]
    with_partners = [user for user in order if claims[user] <= claims[best[-1]]]
    return with_partners if len(with_partners) < len(pairing.users) else best


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. Those whom nothing tells apart share a rank."""
    lines = {user: Standing(entrant) for user, entrant in tournament.entrants.items()}
    for pairing in tournament.pairings:
        for user in pairing.users:
            lines[user].last = pairing
        for user, points in points_at(pairing).items():
            line = lines[user]
            line.results[pairing.round] = points
            line.points = round(math.fsum(line.results.values()), _DIGITS)
            line.wins += points == 1 and not pairing.is_bye
    for pairing in tournament.pairings:
        for index, user in enumerate(pairing.users):
            met = list(_encounters(pairing, index))
            for opponent, share in met:
                lines[user].buchholz += lines[opponent].points / len(met)
                lines[user].sonneborn_berger += share * lines[opponent].points / len(met)
    merits = {user: _merit(tournament, line) for user, line in lines.items()}
    order = sorted(lines, key=merits.__getitem__, reverse=True)
    first_with: dict[tuple[float, ...], int] = {}
    for place, user in enumerate(order, 1):
        lines[user].rank = first_with.setdefault(merits[user], place)
    return [lines[user] for user in order]


def _merit(tournament: Tournament, line: Standing) -> tuple[float, ...]:
    if tournament.format != "knockout":
        names = ("points", *TIE_BREAKERS[tournament.format])
        return tuple(round(getattr(line, name), _DIGITS - 3) for name in names)
    last, user = line.last, line.entrant.user
    if last and last.decided:
        if last.advancing == 0:
            rank, seed = _claims(tournament, last)[user]
            return last.round, -rank, -seed
        if user not in going_on(tournament, last):
            return last.round, line.results[last.round]
    if line.entrant.withdrawn:
        return (last.round + 0.5 * bool(last.decided), -math.inf) if last else (0,)
    return (math.inf,)
