import pytest

from turnery.testing import Refusal, Table

DEAL = [12, 3, 18, 7, 9, 20, 9, 1]
NEARLY_FULL = "1 2 3 5 / 6 7 9 10 / 8 10 . 13 / 13 15 17 20"


def dealt(*then, options=None):
    return Table("lucky_numbers", 2, options, stack=[*DEAL, *then])


def grid(picture):
    return [None if word == "." else int(word) for word in picture.split() if word != "/"]


def grid_of(table, seat):
    return table.view()["players"][seat - 1]["grid"]


def cells(table, seat, action="place"):
    return {move["args"]["cell"] for move in table.moves(seat) if move["action"] == action}


def test_set_up():
    table = dealt()
    assert grid_of(table, 1) == grid("3 . . . / . 7 . . / . . 12 . / . . . 18")
    assert grid_of(table, 2) == grid("1 . . . / . 9 . . / . . 9 . / . . . 20")
    assert table.view(1)["pile"] == {"count": 32, "cards": None}


@pytest.mark.parametrize(
    ("number", "expected"),
    [(10, "c1 d1 c2 d2 a3 b3 a4 b4 a1 b2 c3 d4"), (7, "c1 d1 a3 a4 a1 c3 d4"), (20, "a1 b2 c3 d4")],
)
def test_where_a_tile_fits(number, expected):
    table = dealt(number)
    table.act(1, "draw")
    assert cells(table, 1) == set(expected.split())


def test_refusals_give_their_reason():
    table = dealt(7)
    assert table.refusal(1, "take", number=5, cell="b1") == "That tile is not in the pool"
    table.act(1, "draw")
    assert "same number" in table.refusal(1, "place", cell="b2")
    assert "must rise" in table.refusal(1, "place", cell="b1")


def test_swap_and_take():
    table = dealt(10)
    table.act(1, "draw")
    table.act(1, "place", cell="b2")
    assert table.view()["pool"] == [7]
    assert "must rise" in table.refusal(2, "take", number=7, cell="c2")
    table.act(2, "take", number=7, cell="b1")
    assert (table.view()["pool"], table.view()["pile"]["count"]) == ([], 31)
    assert (table.active, table.scores) == ([1], [4, 5])
    assert [table.stat("swaps", 1), table.stat("taken", 2), table.stat("turns")] == [1, 1, 2]


@pytest.mark.parametrize(("cell", "next_seat", "extra"), [("c1", 1, 1), ("d1", 2, 0)])
def test_extra_turn(cell, next_seat, extra):
    table = dealt(7, options={102: 2})
    table.act(1, "draw")
    table.act(1, "place", cell=cell)
    assert (table.active, table.stat("extra_turns", 1)) == ([next_seat], extra)


def test_swap_limit():
    table = dealt()
    table.game.pool = [8, 10]
    for turn, number in enumerate([8, 10, 7, 9, 8, 10]):
        table.act(turn % 2 + 1, "take", number=number, cell="b2")
    assert table.view()["pool"] == [7, 9]
    assert "too many swaps" in table.refusal(1, "take", number=7, cell="b2")
    assert {"action": "take", "args": {"number": 7, "cell": "b1"}} in table.moves(1)
    assert {"action": "draw", "args": {}} in table.moves(1)


def test_one_at_a_time():
    table = Table("lucky_numbers", 2, {100: 2}, stack=[15, 1, 4, 5, 9, 10, 2, 20])
    for cell in ("a1", "b2", "c3"):
        table.act(1, "place_start", cell=cell)
        table.act(2, "place_start", cell=cell)
    assert grid_of(table, 1) == grid("15 . . . / . 4 . . / . . 9 . / . . . 2")
    assert (table.active, table.view()["pile"]["count"], table.stat("turns")) == ([1], 32, 0)
    table.game.pool = [*range(1, 21)]
    assert "b1" not in cells(table, 1, "take")


@pytest.mark.parametrize("number", [11, 12])
def test_last_cell(number):
    table = dealt()
    table.player(1).grid = grid(NEARLY_FULL)
    table.game.pool = [*range(1, 21)]
    takes = [move["args"] for move in table.moves(1) if move["args"].get("cell") == "c3"]
    assert [args["number"] for args in takes] == [11, 12]
    table.act(1, "take", number=number, cell="c3")
    assert table.finished
    assert (table.scores[0], table.ranks, table.stat("ending")) == (16, [1, 2], 0)
    assert [table.stat("filled_grid", seat) for seat in (1, 2)] == [True, False]
    assert table.stat("extra_turns", 1) is None


def test_two_stand_ins():
    table = Table("lucky_numbers", 2, stack=[*range(1, 21)] * 2)
    table.leave(1, 2)
    assert (table.stat("turns"), len(table.view()["pool"]), table.stat("ending")) == (32, 30, 1)
    assert grid_of(table, 1) == grid("1 . . 3 / . 2 . . / . . 3 . / . . . 4")
    assert grid_of(table, 2) == grid("5 . 6 . / . 6 . . / . . 7 . / . . . 8")
    assert (table.scores, table.ranks) == ([5, 5], [1, 1])


def test_tournament():
    table = Table("lucky_numbers", 3, {101: 2})
    totals = []
    for starter, empties in enumerate([(0, 3, 5), (2, 2, 6), (4, 1, 0)], 1):
        assert table.active == [starter]
        for seat, empty in enumerate(empties, 1):
            table.player(seat).grid = [None] * empty + [1] * (16 - empty)
        table.enter("EndRound")
        totals.append(table.scores)
    assert totals == [[2, -3, -5], [4, -1, -11], [0, -2, -9]]
    assert (table.finished, table.ranks) == (True, [1, 2, 3])
    assert [table.stat("rounds_won", seat) for seat in (1, 2, 3)] == [2, 1, 1]
    assert table.stat("mean_empty", 3) == 11 / 3


def test_undo_stops_at_a_draw_and_at_the_end_of_the_turn():
    table = dealt(7, options={102: 2})
    table.act(1, "draw")
    with pytest.raises(Refusal):
        table.undo(1)
    table.act(1, "place", cell="c1")
    table.undo(1)
    assert table.view()["drawn"] == 7
    table.act(1, "place", cell="d1")
    for seat in (1, 2):
        with pytest.raises(Refusal):
            table.undo(seat)


def test_the_bot_beats_random_play():
    wins = 0
    for seed in range(10):
        table = Table("lucky_numbers", 2, {100: seed % 2 + 1}, seed=seed)
        table.play(bots=[2])
        wins += table.ranks == [2, 1]
    assert wins >= 8
