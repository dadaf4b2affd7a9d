"""Swiss: everyone plays each round, against others with about as many points."""

from collections.abc import Sequence
from random import Random

from turnery.tournaments.pairing.grouping import tables_of
from turnery.tournaments.pairing.players import Group, Player, by_standing, seat_order, table_sizes


def swiss_round(
    players: Sequence[Player], sizes: tuple[int, ...], rounds_after: int, chance: Random
) -> list[Group]:
    """The leaders' table comes first."""
    ranked = by_standing(players)
    if sizes == (2,):
        # It brings NumPy along, which only the pairing process should have to hold.
        from turnery.tournaments.pairing.matching import swiss_pairs

        groups = swiss_pairs(ranked, rounds_after, chance)
    else:
        tables = table_sizes(len(ranked), sizes)
        from_last, spare = ranked[::-1], len(ranked) - sum(tables)
        resting = sorted(from_last, key=lambda each: each.byes)[:spare]
        playing = [each for each in ranked if each not in resting]
        groups = tables_of(playing, resting, tables, chance)
    groups.sort(key=lambda group: len(group) == 1)
    return [Group(number, seat_order(group, chance)) for number, group in enumerate(groups, 1)]
