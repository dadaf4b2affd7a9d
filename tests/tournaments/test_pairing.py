"""Whole tournaments on paper, with random results, held to what each format promises."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import combinations
from random import Random

import pytest

from turnery.storage.tournaments import Entrant, Pairing, Tournament
from turnery.tournaments.pairing.players import Player, table_sizes
from turnery.tournaments.pairing.process import in_own_process
from turnery.tournaments.pairing.swiss import swiss_round
from turnery.tournaments.rounds import next_round, planned_rounds
from turnery.tournaments.standings import going_on, points_at, standings


def on_paper(format, count, sizes=(2,), rounds=None, seed=0, pairings=()):
    entrants = {user: Entrant(user, f"P{user}", seed=user) for user in range(1, count + 1)}
    terms = {"format": format, "sizes": sizes, "rounds": rounds, "round_minutes": 60}
    names = {"id": str(seed), "name": "Cup", "game": "race", "organiser": 1, "options": {}}
    new = Tournament(**terms, **names, created_at=0, entrants=entrants, pairings=tuple(pairings))
    return replace(new, status="playing", rounds=planned_rounds(new, count))


def played(format, count, sizes=(2,), rounds=None, seed=0, leaving=0.0, ranks=None):
    """The ended tournament, and who was still in it at each round's start."""
    tournament, chance, present = on_paper(format, count, sizes, rounds, seed), Random(seed), []
    ranks = ranks or (lambda users: [chance.randint(1, len(users)) for _ in users])
    while True:
        new, total = next_round(tournament, lambda draw: draw())
        if not new:
            return tournament, present
        present.append({u for u, each in tournament.entrants.items() if not each.withdrawn})
        new = [p if p.is_bye else replace(p, decided="played", ranks=ranks(p.users)) for p in new]
        entrants = {
            user: replace(each, withdrawn="left") if chance.random() < leaving else each
            for user, each in tournament.entrants.items()
        }
        changes = {"round": len(present), "pairings": (*tournament.pairings, *new)}
        tournament = replace(tournament, rounds=total, entrants=entrants, **changes)


def meetings(pairings):
    return Counter(pair for each in pairings for pair in combinations(sorted(each.users), 2))


def byes(pairings):
    return Counter(each.users[0] for each in pairings if each.is_bye)


def worst_first_move_surplus(tournament):
    surplus = Counter()
    for each in tournament.pairings:
        for seat, user in enumerate(each.users):
            surplus[user] += (seat == 0) - 1 / len(each.users)
    return round(max(map(abs, surplus.values())), 6)


def assert_each_is_placed_once(tournament, present):
    for number, users in enumerate(present, 1):
        assert sorted(u for p in tournament.in_round(number) for u in p.users) == sorted(users)


def has_clean_round(users, size, met, rested):
    """By trying every way: whether a round can do without a repeat and a second bye."""

    def seats(left):
        return not left or any(
            not any(pair in met for pair in combinations((left[0], *others), 2))
            and seats([user for user in left[1:] if user not in others])
            for others in combinations(left[1:], size - 1)
        )

    free = combinations([user for user in users if user not in rested], len(users) % size)
    return any(seats(sorted(users - set(resting))) for resting in free)


@pytest.mark.parametrize("count", [*range(2, 13), 17, 32, 61])
def test_a_swiss_repeats_no_pairing_or_bye_even_when_all_must_meet(count):
    rounds = count - 1 + count % 2 if count <= 10 else 7
    for seed in range(6 if count < 13 else 1):
        tournament, present = played("swiss", count, rounds=rounds, seed=seed)
        assert len(present) == rounds
        assert_each_is_placed_once(tournament, present)
        assert set(meetings(tournament.pairings).values()) == {1}, seed
        assert set(byes(tournament.pairings).values()) <= {1}
        assert worst_first_move_surplus(tournament) <= (1 if count > 10 else 1.5), seed


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 3, 4])
def test_with_withdrawals_a_repeat_or_second_bye_comes_only_where_it_must(size):
    for seed in range(24):
        count = size + 1 + seed % 8
        tournament, present = played("swiss", count, (size,), 4, seed, leaving=0.06)
        assert_each_is_placed_once(tournament, present)
        for number, users in enumerate(present, 1):
            before = [each for each in tournament.pairings if each.round < number]
            now = tournament.in_round(number)
            assert {len(each.users) for each in now} <= {1, size}
            assert len(byes(now)) == len(users) % size
            if meetings(now) & meetings(before) or byes(now) & byes(before):
                assert not has_clean_round(users, size, meetings(before), byes(before)), seed


def test_a_swiss_with_more_rounds_than_opponents_spreads_repeats_and_byes():
    tournament, _ = played("swiss", 3, rounds=6)
    assert set(meetings(tournament.pairings).values()) == {2}
    assert set(byes(tournament.pairings).values()) == {2}


@pytest.mark.parametrize("size", [2, 3])
def test_winners_meet_winners_and_the_bye_goes_to_the_bottom(size):
    count = 4 * size**2 + 1
    tournament, _ = played("swiss", count, (size,), 2, ranks=lambda users: [1, 2, 3][:size])
    first = {u: won for p in tournament.in_round(1) for u, won in points_at(p).items()}
    *tables, bye = tournament.in_round(2)
    assert first[bye.users[0]] == 0
    assert sum(len({first[user] for user in each.users}) > 1 for each in tables) <= size - 1


@pytest.mark.parametrize(("count", "size", "rounds"), [(30, 3, 6), (40, 4, 4), (64, 5, 4)])
def test_larger_tables_bring_new_faces_and_share_first_moves(count, size, rounds):
    tournament, _ = played("swiss", count, (size,), rounds)
    assert set(meetings(tournament.pairings).values()) == {1}
    assert worst_first_move_surplus(tournament) <= 1.25


def test_smaller_tables_take_the_place_of_byes():
    assert table_sizes(10, (2, 3, 4)) == (4, 3, 3)
    assert table_sizes(10, (4,)) == (4, 4)
    assert table_sizes(11, (4, 6)) == (6, 4)
    tournament, present = played("swiss", 7, (2, 3, 4), 3)
    assert_each_is_placed_once(tournament, present)
    assert not byes(tournament.pairings)


@pytest.mark.parametrize("count", [*range(2, 12), 32])
def test_in_a_round_robin_all_meet_once_and_share_first_moves(count):
    tournament, present = played("round_robin", count)
    assert_each_is_placed_once(tournament, present)
    assert meetings(tournament.pairings) == Counter(combinations(range(1, count + 1), 2))
    assert sorted(byes(tournament.pairings).values()) == [1] * (count * (count % 2))
    assert worst_first_move_surplus(tournament) <= 0.5


def test_a_round_robin_goes_on_without_those_who_withdraw():
    for seed in range(20):
        tournament, present = played("round_robin", 5 + seed % 4, seed=seed, leaving=0.08)
        assert_each_is_placed_once(tournament, present)
        met = meetings(tournament.pairings)
        assert all(met[pair] == 1 for pair in combinations(sorted(present[-1]), 2))


@pytest.mark.parametrize("sizes", [(2,), (3,), (4,), (2, 3, 4), (4, 6), (7,)])
def test_a_knockout_ends_in_one_final_with_one_winner_despite_ties(sizes):
    for count in (*range(sizes[0], 20), 33):
        tournament, _ = played("knockout", count, sizes, seed=count)
        assert tournament.round == on_paper("knockout", count, sizes).rounds
        alive = set(tournament.entrants)
        for number in range(1, tournament.round + 1):
            now = tournament.in_round(number)
            assert sorted(user for each in now for user in each.users) == sorted(alive)
            assert {len(each.users) for each in now} <= {1, *sizes}
            alive = {user for each in now for user in going_on(tournament, each)}
            for each in now:
                ranks = dict(zip(each.users, each.ranks, strict=True))
                out = [rank for user, rank in ranks.items() if user not in alive]
                assert all(ranks[u] <= min(out, default=1) for u in alive & ranks.keys())
        [final], [first, second, *_] = now, standings(tournament)
        assert (final.advancing, {first.entrant.user}, second.rank) == (0, alive, 2)


def test_the_best_seeds_get_a_brackets_byes_and_meet_last():
    tournament, _ = played("knockout", 6, ranks=lambda users: [1, 1])
    assert sorted(byes(tournament.pairings)) == [1, 2]
    later = [sorted(each.users) for each in tournament.pairings if each.round > 1]
    assert later == [[1, 4], [2, 3], [1, 2]]
    assert [line.rank for line in standings(tournament)] == [1, 2, 3, 3, 5, 5]


@pytest.mark.parametrize("sizes", [(2,), (3,), (2, 3, 4)])
def test_a_knockout_ends_whoever_withdraws_or_forfeits(sizes):
    for seed in range(30):
        ranks = partial(
            lambda chance, users: chance.choices([1, 2, None], k=len(users)), Random(seed)
        )
        tournament, present = played("knockout", 4 + seed, sizes, None, seed, 0.15, ranks)
        out = set()
        for each in tournament.pairings:
            assert set(each.users) <= present[each.round - 1] - out
            out |= {user for user, rank in zip(each.users, each.ranks, strict=True) if not rank}
        assert len(standings(tournament)) == 4 + seed


@pytest.mark.parametrize(
    ("ranks", "teams", "points"),
    [
        ([1, 2], None, [1, 0]),
        ([1, 1], None, [0.5, 0.5]),
        ([2, 1, 3], None, [0.5, 1, 0]),
        ([1, 1, 3], None, [0.75, 0.75, 0]),
        ([2, None], None, [1, 0]),
        ([None, None], None, [0, 0]),
        ([1, 2, 1, 2], [1, 2, 1, 2], [1, 0, 1, 0]),
        ([1, 2, 3, 2], [1, 2, 1, 2], [1, 0.5, 0, 0.5]),
    ],
)
def test_a_table_is_worth_the_share_of_opponents_beaten(ranks, teams, points):
    users = list(range(1, len(ranks) + 1))
    pairing = Pairing(1, 1, users, decided="played", ranks=ranks, teams=teams)
    assert list(points_at(pairing).values()) == points


def test_tie_breakers_are_as_stated():
    games = [(1, 1, 2, [1, 2]), (1, 3, 4, [1, 2]), (2, 1, 3, [1, 2]), (2, 2, 4, [1, 1])]
    games += [(3, 1, 4, [2, 1]), (3, 2, 3, [1, 2])]
    pairings = [Pairing(n, a, [a, b], decided="played", ranks=ranks) for n, a, b, ranks in games]
    lines = standings(on_paper("swiss", 4, pairings=pairings))
    assert [(s.entrant.user, s.rank, s.points, s.buchholz, s.sonneborn_berger) for s in lines] == [
        (1, 1, 2, 4, 2.5),
        (4, 2, 1.5, 4.5, 2.75),
        (2, 3, 1.5, 4.5, 1.75),
        (3, 4, 1, 5, 1.5),
    ]


def test_partners_go_through_and_win_together():
    final = Pairing(1, 1, [1, 2, 3, 4], 0, None, "played", [2, 1, 2, 1], [1, 2, 1, 2])
    lines = standings(on_paper("knockout", 4, (4,), pairings=[final]))
    assert [(line.entrant.user, line.rank) for line in lines] == [(2, 1), (4, 1), (1, 3), (3, 3)]
    tied = replace(final, advancing=2, ranks=[1, 1, 1, 1])
    assert going_on(on_paper("knockout", 4, (4,)), tied) == [1, 3]


@pytest.mark.slow
def test_another_process_draws_the_same():
    players = [Player(user, user, points=user % 3) for user in range(1, 10)]
    draws = [partial(swiss_round, players, (2,), 2, Random(1)) for _ in range(2)]
    assert in_own_process(draws[0]) == draws[1]()
