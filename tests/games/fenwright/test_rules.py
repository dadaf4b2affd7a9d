"""The rules of Fenwright. Ada and Ben are the players in the help page's examples."""

import json
from collections import Counter

import pytest

from turnery import Deck, Hex
from turnery.testing import Table
from turnery_games.fenwright.fishing import catch
from turnery_games.fenwright.game import Worker
from turnery_games.fenwright.tiles import BOX, Laid, edges_of, fitting_turns

ADA, BEN = 1, 2
SHORT, WHOLE_BOX, TEAMS = {100: 1}, {100: 3}, {101: 2}

# A row of tiles from 0,0 eastwards, each with its turns, that is open at the east end.
REED_BED = [("m0-r3h", 3), ("r03h", 0)]
CLOSES_REEDS = ("m0-r2", 1)
CLOSES_MERE = ("m0-r3h", 3)


def mere(size):
    return [("m0-r2", 0)] + [("m03", 0)] * size


def position(row, workers=(), turn=ADA, players=2, options=None, more=None, seed=0):
    """`workers` has the x, seat and part of each. `more` has further tiles by cell."""
    table = Table("fenwright", players, options, seed=seed)
    tiles = {(x, 0): laid for x, laid in enumerate(row)} | (more or {})
    game = table.game
    game.fen = {Hex(*cell): Laid(*laid) for cell, laid in tiles.items()}
    for x, seat, part in workers:
        game.workers[Hex(x, 0)] = Worker(seat, table.player(seat).at_home.pop(), part)
    game.active_player = table.player(turn)
    table.enter("Lay")
    return table


def lay(table, laid, x, y=0):
    (tile, turns), [seat] = laid, table.active
    table.player(seat).hand[0] = tile
    table.enter("Lay")
    table.act(seat, "lay", tile=tile, cell=Hex(x, y), turns=turns)
    return seat


def play(table, laid, x, y=0):
    table.act(lay(table, laid, x, y), "pass")


def last_turn(table):
    table.game.turn = table.game.rounds * len(table.game.players) - 1


def at_home(table):
    return [len(player.at_home) for player in table.game.players]


def test_the_box_has_two_each_of_36_different_designs():
    assert Counter(Counter(BOX).values()) == {2: 36}
    assert all("." in edges_of(tile, 0) for tile in BOX)


def test_ways_to_turn_that_look_alike_are_one():
    ways = [len(fitting_turns(tile, "??????")) for tile in ("m024", "m03", "m0-r2")]
    assert ways == [2, 3, 6]


@pytest.mark.parametrize(
    ("players", "workers", "rounds"),
    [(2, 5, (7, 18, 36)), (3, 5, (7, 14, 24)), (4, 4, (7, 12, 18)), (5, 4, (7, 10, 14))],
)
def test_workers_and_rounds(players, workers, rounds):
    tables = [Table("fenwright", players, {100: length}) for length in (1, 2, 3)]
    assert tuple(table.game.rounds for table in tables) == rounds
    assert at_home(tables[0]) == [workers] * players


def test_a_tile_must_touch_the_fen_and_match_every_neighbour():
    table = position(mere(0))
    table.player(ADA).hand = Deck(["m0-r2", "m03"])
    table.enter("Lay")
    for cell, turns in [((5, 0), 0), ((0, 0), 0), ((1, 0), 0), ((-1, 1), 5)]:
        refusal = table.refusal(ADA, "lay", tile="m0-r2", cell=Hex(*cell), turns=turns)
        assert "must match" in refusal
    table.game.fen[Hex(1, -1)] = Laid("c0-m3", 1)  # now a causeway faces 1,0
    table.enter("Lay")
    assert not [move for move in table.moves(ADA) if move["args"]["cell"] == "1,0"]


def test_touching_three_tiles_scores_two_until_it_is_taken_back():
    table = position([("p-m0", 3)], more={(1, -1): ("p-m0", 4), (0, 1): ("p-m0", 2)})
    lay(table, ("p-m0", 0), 1)
    assert (table.scores, table.player(ADA).points["fits"]) == ([2, 0], 2)
    table.undo(ADA)
    assert table.scores == [0, 0]


def test_a_laid_tile_can_be_taken_back_until_the_turn_ends():
    table = Table("fenwright")
    before = table.view(ADA)
    table.play(1)
    table.restart(ADA)
    assert table.view(ADA) == before
    table.play(1)
    table.act(ADA, "pass")
    assert table.undo_veto
    assert (table.active, len(table.player(ADA).hand)) == ([BEN], 2)


def test_no_worker_joins_a_feature_that_is_worked():
    table = position(mere(2), [(0, BEN, 0)])
    lay(table, ("m02-r4", 3), 3)
    assert "already works" in table.refusal(ADA, "work", part=0)
    table.act(ADA, "work", part=1)
    assert at_home(table) == [4, 4]


def test_the_reed_bed_and_the_fee_of_the_example():
    table = position(REED_BED, [(0, ADA, 1)], turn=BEN)
    play(table, CLOSES_REEDS, 2)
    assert (table.scores, at_home(table)) == ([9, 3], [5, 5])
    assert (table.player(ADA).points["reeds"], table.player(BEN).points["fees"]) == (9, 3)
    assert (table.stat("completed", BEN), table.stat("best_feature", ADA)) == (1, 9)


def test_a_worker_scores_a_feature_that_its_own_tile_completes():
    table = position(REED_BED)
    table.act(lay(table, CLOSES_REEDS, 2), "work", part=1)
    assert (table.scores, at_home(table)) == ([9, 0], [5, 5])


def test_a_feature_without_workers_pays_nobody():
    table = position(REED_BED)
    play(table, CLOSES_REEDS, 2)
    assert (table.scores, table.stat("features")) == ([0, 0], 1)


def test_the_causeways_of_the_example():
    straight = position([("c0-m3", 0), ("c03", 0)], [(0, ADA, 0)])
    play(straight, ("c0-m3", 3), 2)
    bent = position([("c0-m3", 0), ("c02-m4", 1)], [(0, ADA, 0)], more={(1, 1): ("c02-r4", 2)})
    play(bent, ("c0-m3", 5), 0, 2)
    assert straight.scores == bent.scores == [6, 0]


@pytest.mark.parametrize(
    ("seats", "scores"), [((ADA, BEN), [14, 14]), ((BEN, ADA, BEN), [0, 14]), ((BEN,), [3, 14])]
)
def test_most_workers_score(seats, scores):
    row = [("m0-r2", 4), *[("r03h", 0)] * 3]
    table = position(row, [(x, seat, 0) for x, seat in enumerate(seats, 1)])
    play(table, CLOSES_REEDS, 4)
    assert (table.scores, at_home(table)) == (scores, [5, 5])


def test_a_ring_is_complete_and_a_tile_counts_once():
    ring = position([("r01-m3", 0), ("r01-m3", 2)], [(0, ADA, 0)])
    play(ring, ("r01-m3", 4), 0, 1)
    assert ring.player(ADA).points["reeds"] == 3

    around = {(1, 0): ("r01-m3", 2), (0, 1): ("r02h-m4", 3), (-1, 1): ("r01-m3", 5)}
    twice = position([], [(1, ADA, 0)], more=around)
    play(twice, ("r0-r2h", 0), 0)
    assert twice.player(ADA).points["reeds"] == 4 + 2 * 3


@pytest.mark.parametrize(
    ("dice", "points"),
    [
        ("eel eel pike boot", 8),
        ("eel eel pike eel", 11),
        ("eel eel pike perch", 10),
        ("eel eel pike pike", 3),
        *[("eel " * count, points) for count, points in enumerate((1, 3, 6, 10, 15, 21), 1)],
    ],
)
def test_catches(dice, points):
    assert catch(dice.split()) == points


@pytest.mark.parametrize(("size", "dice"), [(2, 2), (4, 4), (8, 6)])
def test_a_mere_is_fished_by_its_worker_with_a_die_for_each_tile(size, dice):
    table = position(mere(size - 2), [(0, BEN, 0)])
    play(table, CLOSES_MERE, size - 1)
    faces = table.view(None)["args"]["dice"]
    assert (table.state, table.active, len(faces)) == ("Fish", [BEN], dice)
    table.act(BEN, "keep")
    assert table.scores == [3, catch(faces)]
    assert (table.state, table.active, at_home(table)) == ("Lay", [BEN], [5, 5])


def test_only_the_picked_dice_are_rolled_again_and_only_once():
    results = set()
    for seed in range(8):
        table = position(mere(2), [(0, ADA, 0)], seed=seed)
        play(table, CLOSES_MERE, 3)
        kept = table.view(ADA)["args"]["dice"][:3]
        table.act(ADA, "reroll", which=[3])
        dice = [each for each in table.notifications(None) if each["type"] == "rolled"][-1]
        *same, new = dice["args"]["dice"]
        assert (same, table.scores, table.state) == (kept, [catch([*kept, new]), 0], "Lay")
        results.add(new)
    assert len(results) > 1


def test_tied_players_each_fish():
    table = position(mere(1), [(0, BEN, 0), (1, ADA, 0)])
    play(table, CLOSES_MERE, 2)
    table.act(BEN, "keep")
    assert (table.state, table.active) == ("Fish", [ADA])


def test_with_no_worker_at_home_one_may_be_called_back_but_not_from_a_pump():
    table = position([("p-m0", 0), ("m03", 0), ("m03", 0)], [(0, ADA, 0), (1, ADA, 0), (2, BEN, 0)])
    table.player(ADA).at_home = []
    lay(table, ("m03", 0), 3)
    assert [move["args"] for move in table.moves(ADA)] == [{"cell": "1,0"}, {}]
    table.act(ADA, "recall", cell=Hex(1, 0))
    assert (table.scores, at_home(table)) == ([0, 0], [1, 4])


def test_the_windpump_of_the_example_and_unfinished_work():
    more = {(0, 1): ("c0-m2", 1)}
    table = position([("p-m0", 0), CLOSES_MERE], [(0, BEN, 0)], more=more)
    table.game.workers[Hex(0, 1)] = Worker(ADA, table.player(ADA).at_home.pop(), 0)
    last_turn(table)
    play(table, CLOSES_REEDS, 2)
    assert (table.finished, table.scores) == (True, [1, 4])
    assert (table.player(ADA).points["unfinished"], table.player(BEN).points["pump"]) == (1, 4)


def test_unfinished_work_scores_once_and_without_herons():
    table = position([*REED_BED, ("r03h", 0)], [(0, BEN, 1), (1, ADA, 0), (2, BEN, 0)])
    last_turn(table)
    play(table, ("r03h", 0), 3)
    assert table.scores == [0, 4]


def test_the_best_feature_breaks_a_tie():
    table = position(REED_BED, [(0, ADA, 1)])
    table.player(BEN).score = 9
    last_turn(table)
    play(table, CLOSES_REEDS, 2)
    assert (table.scores, table.ranks) == ([9, 9], [1, 2])


def test_partners_count_together_score_once_and_pay_no_fee():
    row = [("m0-r2", 4), *[("r03h", 0)] * 3]
    table = position(row, [(1, 2, 0), (2, 3, 0), (3, 1, 0)], players=4, options=TEAMS)
    last_turn(table)
    play(table, CLOSES_REEDS, 4)
    assert (table.scores, table.ranks) == ([0, 0, 14, 0], [1, 2, 1, 2])

    table = position(REED_BED, [(0, 3, 1)], players=4, options=TEAMS)
    play(table, CLOSES_REEDS, 2)
    assert table.scores == [0, 0, 9, 0]


def test_tiles_that_fit_nowhere_go_under_the_pile():
    table = position([])
    hand, top = list(table.player(ADA).hand), table.game.pile[:2]
    table.act(ADA, "exchange")
    assert (table.player(ADA).hand, table.game.pile[-2:], table.active) == (top, hand, [BEN])


@pytest.mark.parametrize(("players", "options"), [(2, WHOLE_BOX), (4, TEAMS | SHORT), (5, SHORT)])
def test_a_whole_game_loses_no_tile_and_no_point(players, options):
    table = Table("fenwright", players, options)
    table.play()
    game = table.game
    laid = [laid.tile for cell, laid in game.fen.items() if cell != (0, 0)]
    held = [tile for player in game.players for tile in player.hand]
    assert sorted([*laid, *held, *game.pile]) == sorted(BOX)
    assert len(laid) == table.stat("tiles") == players * game.rounds
    assert [sum(player.points.values()) for player in game.players] == table.scores
    assert table.log(None).count("The last round begins") == 1


def test_a_stand_in_lays_tiles_but_places_no_worker():
    table = Table("fenwright", 3, SHORT)
    table.leave(BEN)
    table.play()
    assert (table.stat("tiles"), table.stat("workers", BEN)) == (21, 0)


def test_nobody_sees_another_hand_or_the_pile():
    table = Table("fenwright", 4, TEAMS)
    hidden = {*table.game.pile, *table.player(3).hand} - {*table.player(ADA).hand}
    seen = json.dumps([table.view(ADA), table.view(None), table.moves(ADA)])
    assert not [tile for tile in hidden if f'"{tile}"' in seen]
