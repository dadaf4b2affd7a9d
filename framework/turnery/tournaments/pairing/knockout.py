"""Knockout: a seeded bracket for tables of two, and a new draw each round for larger ones."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from turnery.tournaments.pairing.grouping import tables_of
from turnery.tournaments.pairing.players import Group, Player, by_standing, seat_order, table_sizes


class Shape(NamedTuple):
    """A table that is yet to be filled."""

    size: int
    advancing: int


def bracket_rounds(players: int) -> int:
    return (players - 1).bit_length()


def first_lines(players: Sequence[Player], entered: int) -> dict[int, int]:
    """Each user's line in the bracket, from 1. The best seeds meet last, and get the byes."""
    seeds = [1]
    while len(seeds) < entered:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return {player.user: seeds.index(player.seed) + 1 for player in players}


def bracket_round(
    players: Sequence[Player], lines: Mapping[int, int], is_final: bool, chance: Random
) -> list[Group]:
    """Lines 1 and 2 meet at table 1, and so on. A winner's next line is their table's number."""
    tables = defaultdict(list)
    for player in players:
        tables[(lines[player.user] + 1) // 2].append(player)
    return [
        Group(number, seat_order(group, chance), 0 if is_final else 1)
        for number, group in sorted(tables.items())
    ]


def shapes(count: int, sizes: tuple[int, ...]) -> list[Shape]:
    """One round's tables. The better half of each goes on, or more if a final needs them."""
    if count in sizes:
        return [Shape(count, 0)]
    tables = table_sizes(count, sizes)
    advancing = [size // 2 for size in tables]
    while tables and sum(advancing) + count - sum(tables) < min(sizes):
        out = [size - through for size, through in zip(tables, advancing, strict=True)]
        advancing[out.index(max(out))] += 1
    return list(map(Shape, tables, advancing))


def rounds_to_come(count: int, sizes: tuple[int, ...]) -> list[list[Shape]]:
    """All rounds for `count` players, if nobody withdraws."""
    rounds = []
    while tables := shapes(count, sizes):
        rounds.append(tables)
        count -= sum(table.size - table.advancing for table in tables)
    return rounds


def drawn_round(players: Sequence[Player], sizes: tuple[int, ...], chance: Random) -> list[Group]:
    """The strongest are spread over the tables, and get the byes if they have had none."""
    ranked, tables = by_standing(players), shapes(len(players), sizes)
    spare = len(ranked) - sum(table.size for table in tables)
    resting = sorted(ranked, key=lambda each: each.byes)[:spare]
    dealt: list[list[Player]] = [[] for _table in tables]
    waiting = [each for each in ranked if each not in resting]
    for lap in range(tables[0].size):
        with_room = [group for group, table in zip(dealt, tables, strict=True) if table.size > lap]
        for group in reversed(with_room) if lap % 2 else with_room:
            group.append(waiting.pop(0))
    ordered = [player for group in dealt for player in group]
    groups = tables_of(ordered, resting, [table.size for table in tables], chance)
    advancing = [table.advancing for table in tables] + [1] * spare
    return [
        Group(index + 1, seat_order(group, chance), advancing[index])
        for index, group in enumerate(groups)
    ]
