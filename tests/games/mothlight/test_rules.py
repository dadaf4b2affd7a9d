"""Mothlight's rules, with the help page's examples."""

import pytest

from turnery.testing import Table

GARDEN = [
    "bee", "castle", "piano", "snow", "needle", "arrow", "lemon", "whale",
    "robot", "cloud", "train", "owl", "ring", "soup", "tent", "zebra",
]  # fmt: skip
BEE, CASTLE, PIANO, SNOW, NEEDLE, ARROW, LEMON, WHALE, ROBOT, CLOUD, TRAIN, OWL = range(12)
ANN, BOB, CLEO, DEV, EDDA, FINN = range(1, 7)
SHORT = {100: 1}


def laid_out(players=4):
    """The help page's garden. Ann's moon is on NEEDLE, and Bob's on LEMON."""
    table = Table("mothlight", players, SHORT)
    table.game.garden = list(GARDEN)
    for player in table.game.players:
        lunas = player.seat % 2
        player.candles = [BEE, CASTLE, PIANO, SNOW] if lunas else [WHALE, ROBOT, CLOUD, TRAIN]
    table.player(ANN).moon, table.player(BOB).moon = NEEDLE, LEMON
    return table


def flying(players=4, clue="sting"):
    table = laid_out(players)
    table.act(ANN, "clue", text=clue)
    table.act(BOB, "clue", text="sour")
    return table


def fly(table, places):
    for seat, place in places.items():
        table.act(seat, "hide") if place is None else table.act(seat, "fly", place=place)


def scores(table):
    return [team["score"] for team in table.view(None)["teams"]]


def guides(table):
    return [player.seat for player in table.game.players if player.is_guide]


def at_dawn(players=4):
    table = laid_out(players)
    table.enter("Dawn")
    return table


@pytest.mark.parametrize(
    ("clue", "cleo", "tigers", "expected"),
    [
        pytest.param("sting", NEEDLE, BEE, [4, 0], id="a lure"),
        pytest.param("sewing", NEEDLE, NEEDLE, [2, 2], id="too plain"),
        pytest.param("sewing", NEEDLE, None, [2, 0], id="a bluff"),
        pytest.param("point", ARROW, NEEDLE, [0, 2], id="too clever"),
        pytest.param("sting", WHALE, WHALE, [0, 0], id="the rivals' own candle burns nobody"),
    ],
)
def test_a_flight_scores(clue, cleo, tigers, expected):
    table = flying(clue=clue)
    fly(table, {CLEO: cleo, BOB: tigers, DEV: tigers})
    assert scores(table) == expected


def test_a_split_team_follows_its_next_guide():
    table = flying()
    assert table.view(None)["leaders"] == [CLEO, DEV]
    fly(table, {BOB: NEEDLE, DEV: BEE, CLEO: NEEDLE})
    assert scores(table) == [4, 0]
    assert [table.stat("rival_moons", BOB), table.stat("singed", DEV)] == [1, 1]
    assert [table.stat(key, ANN) for key in ("clues", "understood", "lures")] == [1, 1, 1]
    assert [table.stat(key) for key in ("found", "stolen", "burnt")] == [1, 0, 1]


def test_two_moths_outvote_the_next_guide():
    table = flying(6)
    fly(table, {DEV: BEE, BOB: NEEDLE, FINN: NEEDLE, CLEO: NEEDLE, EDDA: ARROW})
    assert scores(table) == [2, 2]


def test_a_candle_that_has_burnt_moves():
    table = flying()
    fly(table, {CLEO: NEEDLE, BOB: BEE, DEV: BEE})
    candles = table.player(ANN).candles
    assert table.player(CLEO).candles == candles
    assert len(set(candles)) == 4
    assert set(candles) & {BEE, CASTLE, PIANO, SNOW} == {CASTLE, PIANO, SNOW}


def test_a_new_round_has_new_guides_and_words_and_the_other_clue_first():
    table = flying()
    fly(table, {CLEO: NEEDLE, BOB: None, DEV: None})
    assert table.game.garden == GARDEN
    fly(table, {DEV: LEMON, ANN: None, CLEO: None})
    assert table.view(None)["fresh"] == [NEEDLE, LEMON]
    assert table.active == guides(table) == [CLEO, DEV]
    table.act(CLEO, "clue", text="round")
    table.act(DEV, "clue", text="sharp")
    assert table.view(None)["args"] == {"guide": DEV, "clue": "sharp"}


def test_the_guides_team_must_fly_and_not_to_its_candles():
    table = flying()
    assert table.active == [BOB, CLEO, DEV]
    assert "never on one of your own candles" in table.refusal(CLEO, "fly", place=BEE)
    assert "only from the rivals' clue" in table.refusal(CLEO, "hide")


def test_who_sees_candles_moons_and_moths():
    table = flying()
    table.act(DEV, "fly", place=OWL)

    def seen(viewer, field):
        return [player["seat"] for player in table.view(viewer)["players"] if field in player]

    assert [seen(CLEO, "candles"), seen(CLEO, "moon")] == [[ANN, CLEO], [CLEO]]
    assert [seen(BOB, "perch"), seen(ANN, "perch")] == [[BOB, DEV], [ANN, CLEO]]
    assert seen(None, "candles") == seen(None, "moon") == seen(None, "perch") == []
    assert table.view(BOB)["players"][DEV - 1]["perch"] == OWL


def test_snuffing_at_dawn():
    table = laid_out()
    table.player(BOB).score = 2
    table.enter("Dawn")
    assert table.active == [DEV]
    assert "3 different" in table.refusal(DEV, "snuff", places=[BEE, BEE, SNOW])
    table.act(DEV, "snuff", places=[BEE, SNOW, ARROW])
    assert scores(table) == [0, 4]
    table.act(CLEO, "snuff", places=[WHALE, ROBOT, CLOUD])
    assert (scores(table), table.ranks, table.stat("snuffed")) == ([3, 4], [2, 1, 2, 1], 5)


def test_equal_scores_go_to_the_team_that_burnt_more():
    table = flying()
    fly(table, {CLEO: ARROW, BOB: BEE, DEV: BEE})
    fly(table, {DEV: LEMON, ANN: None, CLEO: None})
    table.enter("Dawn")
    while not table.finished:
        [seat] = table.active
        table.act(seat, "snuff", places=table.game.unlit(table.player(seat % 2 + 1))[:3])
    assert (scores(table), table.ranks) == ([2, 2], [1, 2, 1, 2])


@pytest.mark.parametrize(
    ("players", "length", "rounds", "candles", "language"),
    [(4, 1, 4, 3, 1), (5, 2, 6, 4, 2), (6, 3, 8, 5, 1), (7, 1, 4, 5, 2), (8, 1, 4, 4, 1)],
)
def test_a_whole_night(players, length, rounds, candles, language):
    table = Table("mothlight", players, {100: length, 101: candles, 207: language})
    while not table.finished:
        assert len(set(table.game.garden)) == 16
        for player in table.game.players:
            assert len(set(player.candles)) == candles
            assert player.moon not in player.candles
        table.play(1)
    assert len(table.game.flights) == 2 * rounds
    for first in (1, 2):
        clues = [table.stat("clues", seat) for seat in range(first, players + 1, 2)]
        assert sum(clues) == rounds
        assert max(clues) - min(clues) <= 1


def test_a_partner_takes_over_from_a_guide_who_leaves():
    table = laid_out(6)
    table.act(BOB, "clue", text="sour")
    table.leave(ANN)
    assert (table.state, table.active) == ("WriteClues", [CLEO])
    assert table.player(ANN).moon is None
    table.act(CLEO, "clue", text="round")
    assert table.active == [BOB, DEV, EDDA, FINN]


def test_a_leaver_casts_no_vote_and_breaks_no_tie():
    table = flying(6)
    table.leave(DEV)
    assert table.view(None)["leaders"] == [CLEO, FINN]
    fly(table, {BOB: BEE, FINN: NEEDLE, CLEO: NEEDLE, EDDA: NEEDLE})
    assert scores(table) == [2, 2]


def test_a_clue_still_flies_when_its_guide_has_left():
    table = flying()
    table.leave(ANN)
    fly(table, {CLEO: NEEDLE, BOB: BEE, DEV: BEE})
    assert scores(table) == [4, 0]


def test_a_clue_that_no_partner_can_follow_is_dropped():
    table = flying()
    table.leave(CLEO)
    fly(table, {BOB: NEEDLE, DEV: NEEDLE})
    assert scores(table) == [0, 0]
    assert "Nobody is left to follow sting, so it is dropped" in table.log(None)


def test_someone_left_alone_gives_no_clues_and_steals_double():
    table = laid_out()
    table.leave(ANN)
    table.act(BOB, "clue", text="sour")
    fly(table, {CLEO: LEMON, DEV: LEMON})
    assert scores(table) == [4, 2]
    assert table.active == guides(table) == [DEV]


def test_dawn_comes_early_for_two_who_are_alone():
    table = laid_out()
    table.leave(ANN, BOB)
    assert (table.state, table.active) == ("Snuff", [CLEO])


def test_a_partner_snuffs_for_a_leaver():
    table = at_dawn()
    table.leave(CLEO)
    assert (table.state, table.active) == ("Snuff", [ANN])
    assert table.game.snuffings == []
