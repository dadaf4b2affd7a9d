"""The rules of Call of Katulhu, starting with their worked examples."""

import pytest

from turnery.testing import Table
from turnery_games.katulhu.cats import CATS, MUFFIN, score, tie_break

RESTED_TOYS, WITH_MUFFIN = {100: 2}, {101: 2}


def cats(**counts):
    """A collection with so many cats of each colour, the highest ids first."""
    return [
        cat
        for color, count in counts.items()
        for cat in [cat for cat in reversed(CATS) if CATS[cat].color == color][:count]
    ]


def table_with(row, deck=(), options=None, players=2):
    return Table("katulhu", players, options, stack=[*row, *deck])


def play(table, first, second):
    table.act(1, "confirm", lineup=first)
    table.act(2, "confirm", lineup=second)


def collections(table):
    return [side["cats"] for side in table.view()["sides"]]


def after_two_quiet_rounds():
    table = table_with([1, 2, 3, 4, 5], [7, 8])
    for count in (1, 2):
        play(table, "PLMF", "PLMF")
        assert table.view()["quiet"] == count
    return table


def test_the_cats_want_two_three_or_four_different_toys():
    wanted = {"red": 2, "yellow": 2, "blue": 2, "black": 3, "white": 3, "purple": 4}
    assert len({cat.wants for cat in CATS.values()}) == MUFFIN
    assert all(len(set(cat.wants) - {"-"}) == wanted[cat.color] for cat in CATS.values())


def test_a_clash_knocks_out_toys_on_both_sides():
    table = table_with([5, 6, 7, 8, 9])
    play(table, "MFLC", "YLPC")
    assert [side["standing"] for side in table.view()["sides"]] == ["-FLC", "Y-PC"]
    assert table.log()[1:5] == [
        "Player 1 lines up MFLC",
        "Player 2 lines up YLPC",
        "Player 1 knocks out L with F",
        "Player 2 knocks out M with Y",
    ]


def test_several_cats_are_attracted_and_the_row_is_refilled_in_place():
    table = table_with([1, 13, 25, 46, 5], [7, 8, 9])
    play(table, "YMFC", "CPYL")
    assert collections(table) == [[1, 13], [5]]
    assert table.scores == [4, 2]
    assert table.view()["row"] == [7, 8, 25, 46, 9]
    assert [table.stat("knocked_out", seat) for seat in (1, 2)] == [1, 0]
    assert [table.stat("knockouts", seat) for seat in (1, 2)] == [0, 1]


@pytest.mark.parametrize(("left", "ends"), [(2, True), (3, False)])
def test_the_game_ends_when_the_deck_cannot_fill_the_row(left, ends):
    table = table_with([1, 13, 25, 46, 5])
    del table.game.deck[left:]
    play(table, "YMFC", "CPYL")
    assert (table.finished, table.stat("deck_ran_short")) == (ends, ends)
    assert (table.scores, table.ranks) == ([4, 2], [1, 2])


def test_a_cat_that_both_attract_is_discarded():
    table = table_with([1, 9, 10, 29, 37])
    table.game.quiet = 1
    play(table, "YMFP", "YMCL")
    view = table.view()
    assert (view["discards"]["cards"], view["quiet"]) == ([1], 0)
    assert (collections(table), table.scores) == ([[9], []], [2, 0])
    assert table.stat("both_attracted") == 1


def test_a_round_is_not_quiet_when_its_only_cat_runs_off():
    table = table_with([1, 2, 3, 4, 5])
    table.game.quiet = 1
    play(table, "YMFL", "YMFL")
    assert (table.state, table.view()["quiet"]) == ("ChooseToys", 0)


@pytest.mark.parametrize(
    ("pick", "row", "gone"), [(4, [1, 7, 3, 8, 5], 2), (2, [1, 7, 3, 4, 5], 1)]
)
def test_two_quiet_rounds_lead_to_discards(pick, row, gone):
    table = after_two_quiet_rounds()
    assert table.refusal(1, "discard", cat=7) == "That cat is not in the row"
    table.act(1, "discard", cat=pick)
    table.act(2, "discard", cat=2)
    assert (table.view()["row"], table.view()["quiet"]) == (row, 0)
    assert table.stat("sent_away") == gone


def test_scores():
    assert score(cats(blue=2, red=3)) == 14
    assert score(cats(black=2, white=1, yellow=4)) == 27
    assert score(cats(red=8)) == 44
    assert score(cats(purple=1, white=1, red=1)) == 16


def test_the_finisher_can_lose():
    table = table_with([3, 15, 9, 20, 30])
    table.game.sides[0].cats = cats(red=2, yellow=2, blue=2)
    table.game.sides[1].cats = cats(black=4, white=1)
    play(table, "FLCM", "CPYF")
    assert table.finished
    assert (table.scores, table.ranks) == ([23, 26], [2, 1])
    keys = ["cats", "red", "yellow", "blue", "black", "white", "points_per_round", "muffin"]
    assert [table.stat(key, 1) for key in keys] == [8, 3, 3, 2, 0, 0, 23, None]
    assert [table.stat(key) for key in ("rounds", "computer_score")] == [1, None]


TIES = [
    (cats(black=2, red=1), cats(white=1, red=2, blue=1), 11, [20102, 10201]),
    (cats(black=1, red=3), cats(black=1, red=2, yellow=1, blue=1), 13, [10301, 10201]),
    (cats(black=1, white=1, red=2), cats(black=1, red=2, yellow=1, blue=1), 13, [10202, 10201]),
    (cats(red=2), cats(blue=2), 5, [200, 200]),
]


def ended_with(first, second, players):
    """A table whose deck runs out in a round that changes neither collection."""
    table = table_with([1, 2, 3, 4, 5], players=players)
    table.game.sides[0].cats, table.game.sides[1].cats = first, second
    table.game.deck.clear()
    table.game.computer_lineup = "YMFL"
    for seat in table.active:
        table.act(seat, "confirm", lineup="YMFL")
    assert table.finished
    return table


@pytest.mark.parametrize(("first", "second", "points", "breakers"), TIES)
def test_ties(first, second, points, breakers):
    table, shared = ended_with(first, second, 2), breakers[0] == breakers[1]
    assert table.scores == [points, points]
    assert [tie_break(first), tie_break(second)] == breakers
    assert table.ranks == [1, 1 if shared else 2]


@pytest.mark.parametrize(("first", "second", "points", "breakers"), TIES)
def test_a_solo_player_wins_by_beating_or_equalling_the_computer(first, second, points, breakers):
    assert ended_with(first, second, 1).ranks == [1]
    table = ended_with(second, first, 1)
    assert table.ranks == [1 if breakers[0] == breakers[1] else 2]
    assert table.stat("computer_score") == points


def test_rested_toys_must_play():
    table = Table("katulhu", 2, RESTED_TOYS)
    assert len(table.moves(1)) == 360
    play(table, "YMFL", "PYMF")  # a toy that is knocked out counts as used
    assert [side["owed"] for side in table.view()["sides"]] == ["CP", "LC"]
    assert len(table.moves(1)) == 144
    assert "rested last round" in table.refusal(1, "confirm", lineup="CYMF")
    table.act(1, "confirm", lineup="CPYM")
    assert table.active == [2]


@pytest.mark.parametrize("options", [{}, RESTED_TOYS])
def test_a_lineup_is_four_different_toys(options):
    table = Table("katulhu", 2, options)
    play(table, "YMFL", "YMFL")
    for lineup in ("CPCY", "CPY", "CPYMF", "CPYX", "cpym", ""):
        assert table.refusal(1, "confirm", lineup=lineup) == "A line-up is four different toys"


@pytest.mark.parametrize(("reply", "taken", "points"), [("YPFM", [53, 17], 12), ("LPFM", [], 0)])
def test_muffin(reply, taken, points):
    table = Table("katulhu", 2, WITH_MUFFIN)
    table.game.row = [53, 17, 1, 2, 3]
    play(table, "CFYL", reply)
    assert (collections(table), table.scores) == ([taken, []], [points, 0])
    assert table.view()["quiet"] == (0 if taken else 1)


def test_muffin_starts_among_the_top_ten_cards_and_only_with_her_option():
    tables = [Table("katulhu", 2, WITH_MUFFIN, seed=seed) for seed in range(60)]
    assert {table.game.deck.index(MUFFIN) for table in tables} == set(range(10))
    plain = Table("katulhu", 2).game
    assert sorted(plain.deck + plain.row) == list(range(1, 53))


@pytest.mark.parametrize(
    ("start", "action", "choices"),
    [
        (lambda: Table("katulhu", 2), "confirm", [{"lineup": "PCLF"}, {"lineup": "MYLC"}]),
        (after_two_quiet_rounds, "discard", [{"cat": 1}, {"cat": 4}]),
    ],
)
def test_a_choice_is_secret_and_final(start, action, choices):
    one, other = start(), start()
    one.act(1, action, **choices[0])
    other.act(1, action, **choices[1])
    assert one.view(1) != other.view(1)
    for seat in (2, None):
        assert one.view(seat) == other.view(seat)
        assert one.notifications(seat) == other.notifications(seat)
    assert one.refusal(1, action, **choices[1]) == "It is not your turn"


def test_a_leavers_choice_stands_and_a_stand_in_ranks_last():
    table = table_with([1, 13, 25, 46, 5])
    table.act(1, "confirm", lineup="YMFC")
    table.leave(1)
    table.act(2, "confirm", lineup="CPYL")
    assert collections(table)[0] == [1, 13]
    table.play()
    assert table.scores[0] > table.scores[1]
    assert table.ranks == [2, 1]


@pytest.mark.parametrize("players", [1, 2])
def test_stand_ins_finish_alone_and_lose_no_cat(players):
    table = Table("katulhu", players, RESTED_TOYS | WITH_MUFFIN)
    table.leave(*range(1, players + 1))
    game = table.game
    assert table.finished
    everywhere = [*game.deck, *game.row, *game.discards, *game.sides[0].cats, *game.sides[1].cats]
    assert sorted(filter(None, everywhere)) == list(CATS)
    assert table.stat("muffin", 1) == (MUFFIN in game.sides[0].cats)
