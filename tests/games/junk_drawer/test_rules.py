"""The worked examples of Junk Drawer's rules, and its options, statistics and stand-in."""

from itertools import product

import pytest

from turnery.testing import Table
from turnery_games.junk_drawer.goals import GOALS, gains
from turnery_games.junk_drawer.items import ITEMS, Placement, cells_in, placements_in, ways_to_lie

LAST_PASS = {100: 2}
POCKETS = "QQQFF/..QFF/TTQ.G/.TTGG/.T..G"
SMALL_FIRST = "ABCDEFGHIJKLMNOPQRSTU"


def dealt(items, players=1, options=None, goals=(1, 2, 5, 10)):
    table = Table("junk_drawer", players, options)
    table.game.goals = list(goals)
    table.game.revealed = []
    table.game.deck[:] = [*items, *(item for item in ITEMS if item not in items)]
    table.enter("RevealItem")
    return table


def at(compartment, row=0, column=0, flip=False, turns=0):
    return {"compartment": compartment, "flip": flip, "turns": turns, "row": row, "column": column}


def score(goal, picture):
    return GOALS[goal].score([placement.cells for placement in placements_in(picture)])


def cramp(table, seat):
    """Leaves the seat one open compartment, in which only a button or an eraser fits."""
    table.player(seat).placed += placements_in(POCKETS, 2)
    table.player(seat).open = [2]
    table.enter("PackTogether")


def take_turn(table, passing=()):
    """The seats in `passing` find no room; the others get a cleared drawer if they need one."""
    for seat in table.active:
        player = table.player(seat)
        if seat in passing:
            player.open = []
        elif not player.has_room(table.game.item):
            player.placed = [Placement("A", 1, False, 0, 0, 0)] * len(player.placed)
    table.enter("PackTogether")
    for seat in table.active:
        first = table.moves(seat)[0]
        table.act(seat, first["action"], **first["args"])


def test_the_items_are_the_21_polyominoes():
    ways = [
        sum(min(r for r, _ in cells) == min(c for _, c in cells) == 0 for cells in ways_to_lie(i))
        for i in ITEMS
    ]
    assert ways == [1, 2, 2, 4, 2, 1, 4, 8, 4, 2, 8, 8, 8, 8, 4, 4, 4, 4, 4, 8, 1]
    assert sum(len(cells_in(item.shape)) for item in ITEMS.values()) == 89


@pytest.mark.parametrize(
    ("flip", "cells"),
    [
        (False, {(1, 2), (1, 3), (2, 3), (3, 3), (4, 3)}),
        (True, {(1, 3), (2, 3), (3, 3), (4, 2), (4, 3)}),
    ],
)
def test_an_item_is_mirrored_and_then_turned(flip, cells):
    table = dealt("K")
    assert "wholly inside" in table.refusal(1, "place", **at(1, 2, 2, flip, 1))
    table.act(1, "place", **at(1, 1, 2, flip, 1))
    assert table.player(1).covered(1) == cells


def test_placements_in_an_empty_compartment():
    assert [len(ways_to_lie(item)) for item in "AJNU"] == [25, 10, 96, 9]
    assert len({cells for item in ITEMS for cells in ways_to_lie(item)}) == 958


@pytest.mark.parametrize("item", "ADIT")
def test_the_moves_are_all_values_that_give_legal_cells(item):
    picture = "EEEE./...../..BB./...../CCC.."
    table = dealt(item)
    table.player(1).placed, table.player(1).open = placements_in(picture, 3), [3]
    expected = []
    for flip, turns, row, column in product((False, True), range(4), range(5), range(5)):
        rows = [line[::-1] if flip else line for line in ITEMS[item].shape.split("/")]
        for _ in range(turns):
            rows = ["".join(line) for line in zip(*rows[::-1], strict=True)]
        cells = {(row + r, column + c) for r, c in cells_in("/".join(rows))}
        if cells <= cells_in(picture, "."):
            expected.append((3, flip, turns, row, column))
    assert sorted(tuple(move["args"].values()) for move in table.moves(1)) == expected


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        (at(0), "from 1 to 4"),
        (at(1, turns=4), "0 to 3 quarter turns"),
        (at(1, row=-1), "wholly inside"),
        (at(1, column=4), "wholly inside"),
    ],
)
def test_values_out_of_range_are_refused(args, reason):
    assert reason in dealt("B").refusal(1, "place", **args)


def test_the_examples_on_the_goal_cards():
    scores = [goal.example_score for goal in GOALS.values()]
    assert scores == [13, 16, 12, 14, 16, 16, 15, 13, 12, 16, 12, 14, 15, 15, 12]


def test_one_compartment_under_all_goals():
    scores = [score(goal, "..QQQ/MMM.Q/G.MMQ/GG.L./GLLLL") for goal in GOALS]
    assert scores == [13, 12, 6, 14, 12, 16, 5, 14, 0, 2, 0, 10, 10, 9, 12]
    assert {goal.score([]) for goal in GOALS.values()} == {0}
    assert [number for number, goal in GOALS.items() if goal.tints] == [1, 2, 4, 5, 8, 9]


def test_a_score_can_fall_but_not_below_zero():
    assert (score(9, "JJJJJ"), score(11, "JJJJJ")) == (0, 6)
    assert score(11, "JJJJJ/...../A....") == 12
    table = dealt("JA", goals=(11, 1, 2, 3))
    table.act(1, "place", **at(1))
    table.player(1).open = [1]
    table.act(1, "place", **at(1, row=1))
    assert table.scores == [0]
    assert "Player 1 puts the Button in compartment 1 (-6)" in table.log()


def test_a_player_without_room_must_pass():
    table = dealt("C", 2)
    cramp(table, 1)
    assert table.moves(1) == [{"action": "pass", "args": {}}]
    assert table.status(1) == "You have no room for the Battery, and must pass"
    assert table.status(2) == "You must place the Battery"
    assert "closed" in table.refusal(1, "place", **at(1))


def test_a_player_with_room_cannot_pass():
    table = dealt("B")
    cramp(table, 1)
    assert "cannot pass" in table.refusal(1, "pass")
    places = gains("B", table.player(1).placed, [2], table.game.goals)
    assert [sorted(place.cells) for place in places] == [
        [(1, 0), (1, 1)],
        [(3, 0), (4, 0)],
        [(4, 2), (4, 3)],
    ]


def test_a_compartment_closes_for_the_round():
    table = dealt("ABCDE")
    table.act(1, "place", **at(3))
    assert "closed" in table.refusal(1, "place", **at(3, row=2))
    table.act(1, "place", **at(1))
    table.act(1, "place", **at(4))
    assert {move["args"]["compartment"] for move in table.moves(1)} == {2}
    table.act(1, "place", **at(2))
    assert {move["args"]["compartment"] for move in table.moves(1)} == {1, 2, 3, 4}
    assert "on empty cells" in table.refusal(1, "place", **at(3))


@pytest.mark.parametrize(
    ("options", "turns", "rounds", "placed"), [({}, 12, 3, [11, 12]), (LAST_PASS, 16, 4, [11, 15])]
)
def test_both_endings(options, turns, rounds, placed):
    table = dealt(SMALL_FIRST, 2, options)
    while not table.finished:
        take_turn(table, passing={12: [1], 16: [2]}.get(table.game.turn, []))
    assert (table.stat("revealed"), table.stat("rounds")) == (turns, rounds)
    assert [table.stat("placed", seat) for seat in (1, 2)] == placed
    assert [table.stat("passed", seat) for seat in (1, 2)] == [True, bool(options)]
    assert table.stat("reached_last_turn") is False


def test_the_game_ends_after_turn_20():
    table = dealt(SMALL_FIRST, 2, LAST_PASS)
    while not table.finished:
        take_turn(table)
    assert (table.stat("revealed"), table.stat("reached_last_turn")) == (20, True)
    assert table.view(1)["deck"] == {"count": 1, "cards": None}


@pytest.mark.parametrize(("points", "won"), [(59, False), (60, True)])
def test_solo_must_beat_the_target(points, won):
    table = Table("junk_drawer", 1, stack=[1, 7, 10, 13])
    assert table.view()["target"] == 59
    table.player(1).score = points
    take_turn(table, passing=[1])
    assert (table.finished, table.ranks == [1]) == (True, won)
    assert (table.stat("target"), table.stat("beat_target", 1)) == (59, won)


@pytest.mark.parametrize(
    ("items", "aux", "ranks"), [(11, [1120, 1214], [2, 1]), (12, [1220, 1214], [1, 2])]
)
def test_ties(items, aux, ranks):
    table = dealt("B", 2, goals=(3, 1, 2, 5))
    drawers = {
        1: (items, [20, 0, 10, 10], "JJJJJ/...../...../...../CCC.."),
        2: (12, [14, 0, 12, 12], "JJJJJ/....A/...../...../EEEE."),
    }
    for seat, (count, points, picture) in drawers.items():
        player = table.player(seat)
        player.points, player.placed = points, placements_in(picture, 2)
        player.placed += [Placement("A", 1, False, 0, 0, 0)] * (count - 1 - len(player.placed))
    for seat in drawers:
        table.act(seat, "place", **at(2, row=1, turns=1))
    assert table.scores == [50, 50]
    assert [table.player(seat).score_aux for seat in (1, 2)] == aux
    assert table.ranks == ranks


@pytest.mark.parametrize(
    ("open_ones", "compartment", "picture", "points"),
    [([1, 2, 3, 4], 2, "/.##/.##", 8), ([1, 3, 4], 3, "##/##", 4)],
)
def test_a_stand_in_takes_the_most_points(open_ones, compartment, picture, points):
    table = dealt("F", 2)
    table.player(2).open = open_ones
    table.leave(2)
    table.act(1, "place", **at(1))
    assert table.player(2).covered(compartment) == cells_in(picture)
    assert table.scores[1] == points
    assert table.ranks == [1, 2]


def test_a_stand_ins_pass_does_not_end_the_game():
    table = dealt("C", 2)
    cramp(table, 2)
    table.leave(2)
    table.act(1, "place", **at(1))
    assert (table.active, table.view()["players"][1]["out"]) == ([1], True)


def test_what_a_player_confirmed_stands_when_they_leave():
    table = dealt("C", 3)
    cramp(table, 3)
    table.act(2, "place", **at(4, row=2))
    table.act(3, "pass")
    table.leave(2, 3)
    table.act(1, "place", **at(1))
    assert table.player(2).placed == [Placement("C", 4, False, 0, 2, 0)]
    assert table.finished


def test_a_solo_player_who_leaves_loses():
    table = Table("junk_drawer", 1)
    table.game.target = 0
    table.leave(1)
    assert table.finished
    assert table.scores[0] > 0
    assert (table.ranks, table.stat("beat_target", 1)) == ([2], False)


def test_others_learn_only_that_a_player_has_acted():
    placing, passing = dealt("C", 2), dealt("C", 2)
    before = placing.view(2), placing.view(None)
    placing.act(1, "place", **at(1))
    cramp(passing, 1)
    before_pass = passing.view(2), passing.view(None)
    log = passing.log(2)
    passing.act(1, "pass")
    for table, views in ((placing, before), (passing, before_pass)):
        assert [table.view(2), table.view(None)] == [view | {"active": [2]} for view in views]
        assert table.log(2) == log
    assert placing.view(1)["players"][0]["choice"] == ["C", 1, False, 0, 0, 0]
    assert passing.view(1)["players"][0]["passing"] is True


@pytest.mark.parametrize(
    ("value", "goals"), [(1, range(1, 16)), (2, range(1, 6)), (3, range(6, 11)), (4, range(11, 16))]
)
def test_the_option_chooses_the_goals(value, goals):
    deals = [Table("junk_drawer", 1, {101: value}, seed=seed).game.goals for seed in range(30)]
    assert {len(set(deal)) for deal in deals} == {4}
    assert {goal for deal in deals for goal in deal} == set(goals)


def test_statistics():
    table = dealt("FC", 2)
    table.act(1, "place", **at(2, 1, 1))
    table.act(2, "place", **at(1))
    table.act(1, "place", **at(3))
    table.player(2).open = []
    table.act(2, "pass")
    keys = ["placed", "covered", "points_1", "points_2", "points_3", "points_4", "points_per_item"]
    assert [table.stat(key, 1) for key in keys] == [2, 7, 0, 8, 4, 0, 6.0]
    assert (table.stat("target"), table.stat("beat_target", 1)) == (None, None)


def test_the_bot_beats_random_play():
    wins = 0
    for seed in range(5):
        table = Table("junk_drawer", 2, seed=seed)
        table.play(bots=[1])
        wins += table.ranks == [1, 2]
    assert wins >= 4
