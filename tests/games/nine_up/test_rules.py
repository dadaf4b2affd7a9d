"""The rules of 9Up. Seat 1 is the P of the worked examples, and seat 2 is Q."""

import pytest

from turnery import Deck, Piece
from turnery.testing import Table
from turnery_games.nine_up.cards import DECK, VALUES, points

P, Q = 1, 2
GRIDS = ["A1 A3 A9 A10 5 6 7 8 2", "10 -5 4 ZL -10 2 6 7 8"]
SKIPPABLE, NO_ABILITIES = {101: 2}, {101: 3}


def cells(text):
    return dict(enumerate(text.split(), 1))


def lay(table, seat, text, up=()):
    table.player(seat).grid = {cell: Piece(card, cell in up) for cell, card in cells(text).items()}


def example(options=None, p_up=(), q_up=(), players=2):
    table = Table("nine_up", players, options)
    lay(table, P, GRIDS[0], p_up)
    lay(table, Q, GRIDS[1], q_up)
    table.game.top_discard, table.game.pile[0] = Piece("4", face_up=True), "5"
    table.game.starter = table.game.active_player = table.player(P)
    table.enter("ChooseTurn")
    return table


def all_but(cell):
    return set(range(1, 10)) - {cell}


def seen(table, viewer, seat):
    """The cards that `viewer` knows in a grid. Brackets mark those that lie face down."""
    grid = table.view(viewer)["players"][seat - 1]["grid"]
    return {
        cell: card["face"] if card["face_up"] else f"({card['face']})"
        for cell, card in grid.items()
        if card["face"]
    }


def piles(table):
    view = table.view()
    return view["pile"]["count"], view["buried"]["count"] + 1, view["top_discard"]["face"]


def test_the_deck():
    assert (len(DECK), sum(VALUES[card] for card in DECK)) == (54, 220)


@pytest.mark.parametrize(("players", "left"), list(enumerate([35, 26, 17, 62, 53, 44, 35], 2)))
def test_the_deal_hides_all_but_the_discard(players, left):
    table = Table("nine_up", players)
    assert piles(table)[:2] == (left, 1)
    assert table.stat("decks") == (players > 4)
    assert table.stat("best_round", 1) is None
    assert not any(seen(table, 1, seat) for seat in range(1, players + 1))
    assert table.view(1)["pile"]["cards"] is table.view(1)["buried"]["cards"] is None


def test_the_starter_is_random_and_is_dealt_first():
    starters = set()
    for seed in range(6):
        table = Table("nine_up", seed=seed, stack=" ".join([*GRIDS, "4"]).split())
        starters.add(starter := table.active[0])
        assert [card.face for card in table.player(starter).grid.values()] == GRIDS[0].split()
        assert piles(table)[2] == "4"
    assert starters == {1, 2}


@pytest.mark.parametrize(
    ("grid", "score"),
    [
        ("2 4 5 6 7 8 10 -5 A9", 53),
        ("8 ZD 4 5 10 6 ZU -10 2", 10),
        ("ZR ZD ZR 7 -10 8 ZR -5 A3", 18),
        ("ZU 2 ZR 2 -5 2 ZL ZD 2", -2),  # arrows do not wrap round
    ],
)
def test_example_1_scoring(grid, score):
    assert points(cells(grid)) == score


def test_example_2_a_peek_follows_its_card():
    table = example(players=3)
    table.act(P, "exchange", cell=5, player=Q, their_cell=1)
    assert [seen(table, viewer, P) for viewer in (P, Q, 3, None)] == [{5: "(10)"}, {}, {}, {}]
    assert not any(seen(table, viewer, Q) for viewer in (P, Q, 3, None))
    table.act(Q, "exchange", cell=2, player=P, their_cell=5)
    assert [seen(table, viewer, Q) for viewer in (P, Q, 3, None)] == [{2: "(10)"}] * 2 + [{}] * 2
    assert not any(seen(table, viewer, P) for viewer in (P, Q, 3, None))
    assert table.player(P).grid[5].face == "-5"
    assert table.log()[-1] == "Player 2 exchanges 2 with Player 1's 5, and peeks"
    assert table.notifications(P) == table.notifications(None)
    assert table.view(Q)["players"][1]["points"] == 0


def test_example_3_drawing_uses_no_ability():
    table = example()
    table.act(P, "draw")
    assert table.view()["drawn"]["face"] == "5"
    table.act(P, "place", cell=3)
    assert piles(table) == (34, 2, "A9")
    table.act(Q, "take_discard", cell=5)
    assert (seen(table, None, P), seen(table, None, Q)) == ({3: "5"}, {5: "A9"})
    assert (piles(table), table.state, table.active) == ((34, 2, "-10"), "ChooseTurn", [P])
    assert (table.stat("draws", P), table.stat("draws", Q), table.stat("turns")) == (1, 1, 2)


def test_example_4_swap():
    table = example()
    table.act(P, "flip", cell=1)
    assert (table.active, table.stat("abilities", P)) == ([Q], 0)

    table = example(p_up=[9])
    table.act(P, "flip", cell=1)
    assert "another of your face-up" in table.refusal(P, "swap", cell=1, player=Q, their_cell=1)
    assert "must be used" in table.refusal(P, "skip")
    table.act(P, "swap", cell=9, player=Q, their_cell=1)
    assert (seen(table, P, P), seen(table, Q, P)) == ({1: "A1", 9: "(10)"}, {1: "A1"})
    assert seen(table, None, Q) == {1: "2"}
    assert table.log()[-1] == "Player 1 swaps 2 in 9 with Player 2's 1, and peeks"
    assert [table.stat("turns"), table.stat("abilities", P), table.stat("exchanges", P)] == [
        1,
        1,
        0,
    ]


def test_a_swap_may_take_a_face_up_card():
    table = example(p_up=[9], q_up=[1])
    table.act(P, "flip", cell=1)
    table.act(P, "swap", cell=9, player=Q, their_cell=1)
    assert seen(table, None, P) == {1: "A1", 9: "10"}
    assert table.log()[-1] == "Player 1 swaps 2 in 9 with Player 2's 10 in 1"


def test_example_5_scrap():
    table = example(q_up=[1])
    table.act(P, "flip", cell=2)
    assert table.refusal(P, "scrap", player=Q, their_cell=2) == "Choose a face-up card"
    table.act(P, "scrap", player=Q, their_cell=1)
    assert (piles(table), table.player(Q).grid[1].face) == ((34, 2, "10"), "5")
    assert seen(table, P, Q) == seen(table, Q, Q) == {}


def test_example_5_scrap_discards_before_it_reshuffles():
    table = example(q_up=[1])
    table.game.pile, table.game.buried = Deck(), table.game.pile
    table.act(P, "flip", cell=2)
    table.act(P, "scrap", player=Q, their_cell=1)
    assert (piles(table), table.stat("reshuffles")) == ((35, 1, "10"), 1)


def test_example_6_plant():
    table = example()
    table.act(P, "flip", cell=3)
    assert table.view()["drawn"]["face"] == "5"
    assert "rival's face-down" in table.refusal(P, "plant", player=P, their_cell=1)
    table.act(P, "plant", player=Q, their_cell=1)
    assert (seen(table, None, P), seen(table, None, Q)) == ({3: "A9"}, {1: "5"})
    assert piles(table) == (34, 2, "10")


def test_a_trade_shows_the_new_card_to_its_taker_alone():
    table = example()
    table.act(P, "flip", cell=4)
    table.act(P, "trade", player=Q, their_cell=5)
    assert (seen(table, P, P), seen(table, Q, P)) == ({4: "(-10)"}, {})
    assert seen(table, None, Q) == {5: "A10"}


def test_example_7_a_trade_ends_the_round():
    table = example(q_up=all_but(5))
    table.act(P, "flip", cell=4)
    assert table.moves(P) == [{"action": "trade", "args": {"player": Q, "their_cell": 5}}]
    table.act(P, "trade", player=Q, their_cell=5)
    assert (table.scores, table.active, table.view()["round"]) == ([36, 52], [P], 2)
    assert (table.stat("nine_ups", P), table.stat("nine_ups", Q)) == (0, 1)
    assert seen(table, P, P) == {}
    assert table.view()["players"][0]["last_grid"]["cards"][3] == "-10"


def test_example_8_the_ninth_card_has_no_ability():
    table = example(p_up=all_but(4))
    table.act(P, "flip", cell=4)
    assert (table.scores, table.stat("abilities", P), table.stat("limit_hit")) == (
        [56, 12],
        0,
        False,
    )


def test_example_9_turn_limit():
    table = example()
    for turn in range(60):
        assert table.view()["round"] == 1
        table.act(turn % 2 + 1, "exchange", cell=1, player=2 - turn % 2, their_cell=1)
    assert (table.scores, table.stat("limit_hit"), table.stat("nine_ups", P)) == ([56, 12], True, 0)


def test_example_10_three_rounds():
    def worth(score):
        """A grid of plain cards: 14 points, and two cells and the centre for the rest."""
        grids = (f"2 2 2 2 {a} 2 4 {b} {c}" for a in VALUES for b in VALUES for c in VALUES)
        return next(grid for grid in grids if points(cells(grid)) == score)

    table, starters = example(players=3), []
    for results in ([30, 41, 30], [45, 20, 38], [25, 39, 22]):
        starters += table.active
        for seat, score in enumerate(results, 1):
            lay(table, seat, worth(score), up=all_but(1))
        table.act(starters[-1], "flip", cell=1)
    assert (starters, table.scores, table.ranks) == ([1, 3, 2], [100, 100, 90], [1, 1, 3])
    assert table.finished
    assert (table.stat("best_round", 1), table.stat("mean_round", 1)) == (45, 100 / 3)


@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("flip", {"cell": 9}),
        ("flip", {"cell": 10}),
        ("take_discard", {"cell": 9}),
        ("exchange", {"cell": 9, "player": Q, "their_cell": 2}),
        ("exchange", {"cell": 1, "player": Q, "their_cell": 1}),
        ("exchange", {"cell": 1, "player": P, "their_cell": 2}),
    ],
)
def test_a_turn_needs_face_down_cards(action, args):
    assert "face-down" in example(p_up=[9], q_up=[1]).refusal(P, action, **args)


@pytest.mark.parametrize("cell", [1, 2, 3, 4])
def test_abilities_may_be_skippable_or_off(cell):
    skippable, off = example(SKIPPABLE, p_up=[9]), example(NO_ABILITIES, p_up=[9])
    skippable.act(P, "flip", cell=cell)
    assert skippable.view(P)["drawn"] is None
    skippable.act(P, "skip")
    off.act(P, "flip", cell=cell)
    for table in (skippable, off):
        assert (table.active, table.stat("abilities", P), piles(table)) == ([Q], 0, (35, 1, "4"))


def test_a_card_shown_for_planting_must_be_placed():
    table = example(SKIPPABLE)
    table.act(P, "flip", cell=3)
    table.act(P, "use")
    assert table.view()["drawn"]["face"] == "5"
    assert table.refusal(P, "skip") == "A card that was drawn must be placed"


@pytest.mark.parametrize(
    ("up", "line"),
    [
        ([8, 9], "Player 1 swaps 8 in 8 with Player 2's 10 in 1"),
        ([1], "Player 1 scraps their own A3 from 2"),
        ([1, 2], "Player 1 plants 5 in Player 2's 2, and discards -5"),
        ([1, 2, 3], "Player 1 trades A10 for Player 2's 2, and peeks"),
    ],
)
def test_a_stand_in_flips_its_lowest_cell_and_never_skips(up, line):
    table = example(SKIPPABLE, p_up=up, q_up=[1], players=3)
    table.leave(P)
    assert (table.log()[-1], table.active) == (line, [Q])


def test_a_stand_in_places_a_drawn_card():
    table = example(p_up=[1])
    table.act(P, "draw")
    table.leave(P)
    assert seen(table, None, P) == {1: "A1", 2: "5"}


@pytest.mark.parametrize(("players", "rounds"), [(2, 5), (4, 3), (8, 1)])
def test_stand_ins_finish_the_game(players, rounds):
    table = Table("nine_up", players, {100: rounds})
    table.leave(*range(1, players + 1))
    game = table.game
    assert (table.finished, len(table.player(1).results)) == (True, rounds)
    in_grids = [card.face for player in game.players for card in player.grid.values()]
    cards = [*in_grids, *game.pile, *game.buried, game.top_discard.face]
    assert sorted(cards) == sorted(DECK * (1 + (players > 4)))
