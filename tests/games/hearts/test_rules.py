"""The rules of Hearts, with every worked example."""

import json

import pytest

from turnery.testing import Table
from turnery_games.hearts.cards import CARDS, RANKS, SUITS
from turnery_games.hearts.game import Trick

N, E, S, W = SEATS = (1, 2, 3, 4)
ONE_HAND, NO_PASSING = {100: 3}, {101: 2}
SUIT_BY_SUIT = [rank + suit for suit in SUITS for rank in RANKS]
HEARTS = [rank + "H" for rank in RANKS]


def position(hands, options=None, *, first_trick=False, leader=N):
    """A table at the start of a trick, where the given seats hold these cards."""
    table = Table("hearts", options=NO_PASSING | (options or {}))
    for seat, cards in hands.items():
        table.player(seat).hand[:] = cards.split()
    if not first_trick:
        table.game.past_tricks = [Trick(table.player(N), ["2C", "3C", "4C", "6C"], table.player(W))]
    table.game.active_player = table.player(leader)
    table.enter("PlayCard")
    return table


def play(table, cards):
    for card in cards.split():
        table.act(table.active[0], "play", card=card)


def legal(table):
    return {move["args"]["card"] for move in table.moves(table.active[0])}


def hand(table, seat):
    return table.view(seat)["players"][seat - 1]["hand"]["cards"]


def scored(points, jack_taker, options=None, totals=(0, 0, 0, 0)):
    """A table just after a hand in which the seats took these points."""
    table = Table("hearts", options=options)
    for player, taken, total in zip(table.game.players, points, totals, strict=True):
        player.hand.clear()
        player.points, player.score = taken, -total
    winner = table.player(jack_taker)
    table.game.past_tricks = [Trick(winner, ["AD", "JD", "2D", "3D"], winner)]
    table.enter("ScoreHand")
    return table


def totals(table):
    return [-score for score in table.scores]


def stats(table, key):
    return [table.stat(key, seat) for seat in SEATS]


def test_the_two_of_clubs_leads():
    table = position({N: "2C 9C AC 3D 4D 5D 6D 2H 3H 4H 5S 6S 7S"}, first_trick=True)
    assert legal(table) == {"2C"}
    assert table.refusal(N, "play", card="9C") == "The 2 of clubs must lead the first trick"
    assert table.refusal(N, "play", card="KS") == "You do not hold that card"


@pytest.mark.parametrize("allowed", [False, True])
def test_point_cards_in_the_first_trick(allowed):
    mixed, only_points = "4D 9D 2H 3H 4H 5H 6H 7H 8H 9H TH 3S QS", [*HEARTS[:-1], "QS"]
    hands = {N: "2C", E: mixed, S: " ".join(only_points)}
    table = position(hands, {102: 1 + allowed}, first_trick=True)
    play(table, "2C")
    assert legal(table) == set(mixed.split() if allowed else ["4D", "9D", "3S"])
    if not allowed:
        assert "in the first trick" in table.refusal(E, "play", card="QS")
    play(table, "4D")
    assert legal(table) == set(only_points)


def test_leading_while_hearts_are_unbroken():
    table = position({N: "4H 9H QS"})
    assert legal(table) == {"QS"}
    assert table.refusal(N, "play", card="4H") == "You cannot lead a heart until hearts are broken"
    assert legal(position({N: "4H 9H KH"})) == {"4H", "9H", "KH"}


@pytest.mark.parametrize(("option", "leads"), [(1, {"5C"}), (2, {"5C", "4H", "9H"})])
def test_the_queen_breaks_hearts_only_by_option(option, leads):
    table = position({N: "AS 5C 4H 9H", E: "QS", S: "2S", W: "3S"}, {103: option})
    play(table, "AS QS 2S 3S")
    assert legal(table) == leads


def test_a_later_trick():
    table = position({E: "7D 8C", S: "AH 9C", W: "KD TC", N: "QS JC"}, leader=E)
    play(table, "7D AH KD QS")
    view = table.view()
    assert [player["points"] for player in view["players"]] == [0, 0, 0, 14]
    assert (table.active, view["hearts_broken"], table.scores) == ([W], True, [0, 0, 0, 0])
    assert table.log()[-1] == "Player 4 takes the trick and 14 points"


def test_suit_must_be_followed():
    table = position({E: "7D", S: "AH 3D"}, leader=E)
    play(table, "7D")
    before = table.view(S)
    assert table.refusal(S, "play", card="AH") == "You must follow suit: play diamonds"
    assert table.view(S) == before


@pytest.mark.parametrize(
    ("points", "jack_taker", "option", "expected"),
    [
        ([4, 9, 13, 0], E, 1, [4, 9, 13, 0]),
        ([4, 9, 13, 0], E, 2, [4, -1, 13, 0]),
        ([0, 0, 26, 0], E, 1, [26, 26, 0, 26]),
        ([0, 0, 26, 0], E, 2, [26, 16, 0, 26]),
        ([0, 0, 26, 0], S, 2, [26, 26, -10, 26]),
    ],
)
def test_scoring(points, jack_taker, option, expected):
    table = scored(points, jack_taker, {104: option})
    assert totals(table) == expected
    assert stats(table, "clean_hands") == [int(taken == 0) for taken in points]
    assert table.stat("moon_shot") is (26 in points)


def test_the_game_ends_at_exactly_the_limit_and_ties_are_shared():
    table = scored([4, 9, 13, 0], E, totals=(95, 40, 50, 75))
    assert (totals(table), table.finished) == ([99, 49, 63, 75], False)
    table = scored([4, 9, 13, 0], E, totals=(96, 40, 36, 88))
    assert (table.scores, table.finished) == ([-100, -49, -49, -88], True)
    assert table.ranks == [4, 1, 1, 3]


@pytest.mark.parametrize(("total", "finished"), [(45, False), (46, True)])
def test_a_game_to_fifty(total, finished):
    assert scored([4, 9, 13, 0], E, {100: 2}, (total, 0, 0, 0)).finished is finished


def test_four_stand_ins_without_passing():
    table = Table("hearts", options=ONE_HAND | NO_PASSING, stack=CARDS)
    table.leave(*SEATS)
    assert table.view()["past_tricks"][0]["cards"] == ["2C", "2D", "2H", "2S"]
    assert (totals(table), table.stat("moon_shot"), table.stat("hands")) == (
        [0, 26, 26, 26],
        True,
        1,
    )
    north = [table.stat(key, N) for key in ("tricks", "moons", "hearts", "queens")]
    assert north == [13, 1, 13, 1]


@pytest.mark.parametrize(("option", "expected"), [(1, [0, 0, 11, 15]), (2, [-10, 0, 11, 15])])
def test_four_stand_ins_with_passing(option, expected):
    table = Table("hearts", options=ONE_HAND | {104: option}, stack=SUIT_BY_SUIT)
    table.leave(*SEATS)
    passed = [" ".join(player.passed) for player in table.game.players]
    assert passed == ["QH KD AC", "QS KH AD", "QC KS AH", "QD KC AS"]
    first = table.view()["past_tricks"][0]
    assert first == {"leader": N, "cards": ["2C", "3C", "4C", "5C"], "winner": W}
    assert (stats(table, "tricks"), totals(table)) == ([3, 0, 6, 4], expected)
    assert stats(table, "stand_in_cards") == [13] * 4
    assert stats(table, "points_per_hand") == expected


def test_a_pass_stands_when_its_player_leaves():
    table = Table("hearts", stack=CARDS)
    table.act(N, "pass_cards", cards=["4C", "2C", "3C"])
    table.leave(N, S, W)
    table.act(E, "pass_cards", cards=["2D", "3D", "4D"])
    assert table.player(E).received == ["2C", "3C", "4C"]
    assert table.active == [E]


@pytest.mark.parametrize("cards", ["2C 3C", "2C 3C 4C 5C", "2C 2C 3C", "2C 3C 4D"])
def test_a_pass_is_three_different_cards_of_ones_own(cards):
    reason = Table("hearts", stack=CARDS).refusal(N, "pass_cards", cards=cards.split())
    assert reason == "Choose exactly 3 different cards from your hand"


def test_a_pass_is_final_and_known_only_to_giver_and_receiver():
    table = Table("hearts", stack=CARDS)
    gift = ["5C", "6C", "7C"]

    def who_knows():
        told = {s: json.dumps([table.view(s), table.notifications(s)]) for s in (*SEATS, None)}
        return [seat for seat, text in told.items() if any(f'"{c}"' in text for c in gift)]

    table.act(N, "pass_cards", cards=gift)
    assert table.refusal(N, "pass_cards", cards=gift) == "It is not your turn"
    assert (who_knows(), table.view()["active"]) == ([N], [E, S, W])
    for seat in (W, E, S):
        table.act(seat, "pass_cards", cards=hand(table, seat)[:3])
    assert who_knows() == [N, E]
    assert "Player 1 passes 5C, 6C, 7C to Player 2" in table.log(E)
    assert "Player 1 passes 3 cards to Player 2" in table.log(S)


def test_passing_goes_left_right_across_and_rests():
    table, receivers = Table("hearts"), []
    for _ in range(5):
        if table.state == "PassCards":
            gift = hand(table, N)[:3]
            table.act(N, "pass_cards", cards=gift)
            table.play(3)
            receivers += [seat for seat in SEATS if set(gift) <= set(hand(table, seat))]
        else:
            receivers.append(None)
        for player in table.game.players:
            player.score = 0
        table.play(52)
    assert receivers == [E, W, S, None, E]


def test_points_per_hand_is_the_total_over_the_hands():
    table = Table("hearts", options={100: 2})
    table.play()
    hands = table.stat("hands")
    assert hands > 1
    assert stats(table, "points_per_hand") == [total / hands for total in totals(table)]
    assert sum(stats(table, "tricks")) == sum(stats(table, "hearts")) == 13 * hands
