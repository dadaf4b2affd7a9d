"""The rules of Tinker's Fair, with the examples of its help page."""

import re
from collections import Counter
from pathlib import Path

import pytest

from turnery import Deck
from turnery.testing import Table
from turnery_games import tinkers_fair
from turnery_games.tinkers_fair.cards import CARDS, FIRST_FAIR, PLACES

SHORT = {100: 3}


def fair(*hands, deck="penny " * 8, judge="clockwork", in_play="", cogs=0):
    """The dawn of seat 1, in the first fair's market. Hands are cards with spaces between them."""
    hands = (*hands, "penny " * 5)[: max(2, len(hands))]
    table = Table("tinkers_fair", len(hands), {101: 2})
    table.game.judges[0] = judge
    table.player(1).in_play = in_play.split()
    for player, hand in zip(table.game.players, hands, strict=True):
        player.hand, player.deck, player.cogs = Deck(hand.split()), Deck(deck.split()), cogs
        player.owned = dict(Counter(player.hand + player.deck + player.in_play))
    table.enter("Dawn")
    return table


def play(table, *cards):
    for card in cards:
        table.act(1, "play", card=card)
    return table


def purse(table, seat=1):
    return table.player(seat).coins, table.player(seat).cogs


def can_undo(table, seat=1):
    return table._settled().can_undo(seat)


# The help page's examples


def test_two_exhibits_in_one_turn():
    table = play(fair("wagon monkey", "", judge="wares", cogs=6), "wagon", "monkey")
    table.act(1, "exhibit", card="wagon")
    assert (table.scores[0], purse(table)) == (9, (5, 4))
    table.act(1, "exhibit", card="monkey")
    assert (table.scores[0], purse(table)) == (12, (5, 0))
    assert table.player(1).owned == {"penny": 8}
    assert table.stat("exhibits", 1) == 2


def test_the_cups():
    table = fair("")
    table.player(1).exhibits = ["lathe", "oil_can", "kettle"]
    table.player(2).exhibits = ["cuckoo", "wagon"]
    table.enter("PrizeGiving")
    assert table.scores == [6, 2]


def test_gadgets_act_in_their_owners_order():
    table = fair("", deck="mud penny spanner", in_play="scales cuckoo weathervane")
    table.act(1, "trigger", card="weathervane")
    assert [table.view(s)["players"][0]["seen"]["cards"] for s in (1, 2)] == [["mud"], None]
    table.act(1, "discard_top")
    table.act(1, "trigger", card="cuckoo")
    table.act(1, "choose", card="penny")
    assert (table.state, purse(table)) == ("Turn", (3, 1))


def test_three_monkeys():
    table = fair("monkey monkey monkey", "goose" + " penny" * 4, "penny " * 5)
    assert play(table, "monkey").active == [2, 3]
    table.act(2, "foil", card="goose")
    table.act(3, "pass")
    assert (table.active, purse(table, 2)) == ([3], (0, 1))
    table.act(3, "choose", card="penny")
    assert play(table, "monkey").active == [3]
    table.act(3, "pass")
    table.act(3, "choose", card="penny")
    assert play(table, "monkey").state == "Turn"
    assert [len(table.player(seat).hand) for seat in (2, 3)] == [4, 3]
    assert (table.stat("pranks", 1), table.stat("foiled", 2)) == (3, 1)
    table.act(1, "end_turn")
    assert not table.player(2).is_safe


def test_a_maze_in_a_maze():
    table = play(fair("mirrors mirrors penny spanner"), "mirrors")
    for card in ("mirrors", "penny", "spanner"):
        table.act(1, "choose", card=card)
    assert (table.state, purse(table)) == ("Turn", (5, 2))
    assert table.log()[-2:] == ["mirrors Player 1 plays spanner for 1 cog"] * 2


@pytest.mark.parametrize("page", ["help.md", "locale/help.fr.md"])
def test_the_help_page_has_every_price(page):
    text = (Path(tinkers_fair.__file__).parent / page).read_text(encoding="utf-8")
    by_trade = [card for column in range(3) for pair in PLACES[column::3] for card in pair]
    assert re.findall(r"\| (\d) \|", text) == [str(CARDS[card].price) for card in by_trade]


# A turn


def test_buying():
    table = fair("penny penny penny penny goose")
    assert "too few coins" in table.refusal(1, "buy", card="kettle")
    table.act(1, "play_basics")
    table.game.stock["lathe"] = 0
    assert "sold out" in table.refusal(1, "buy", card="lathe")
    table.act(1, "buy", card="oil_can")
    table.act(1, "buy", card="cog")
    assert (purse(table), table.player(1).discards) == ((0, 1), ["oil_can"])
    assert table.game.stock["oil_can"] == 4


def test_what_cannot_be_exhibited():
    table = play(fair("penny kettle lathe", cogs=2), "penny", "kettle")
    assert "costs 3 cogs, and you have 2" in table.refusal(1, "exhibit", card="kettle")
    table.player(1).cogs = 3
    for card in ("penny", "lathe"):
        assert "market card that you have in play" in table.refusal(1, "exhibit", card=card)


def test_the_end_of_a_turn_keeps_cogs_and_gadgets():
    table = play(fair("organ kettle spanner mud lathe"), "organ", "kettle")
    table.act(1, "end_turn")
    player = table.player(1)
    assert (purse(table), player.in_play, len(player.hand)) == ((0, 1), ["organ"], 5)
    assert sorted(player.discards) == ["kettle", "lathe", "spanner"]
    assert "mud" not in player.owned


def test_cogs_break_a_tie():
    table = fair("")
    table.player(2).cogs = 1
    table.enter("PrizeGiving")
    assert table.ranks == [2, 1]


# The cards


@pytest.mark.parametrize(
    ("cards", "judge", "expected"),
    [
        ("kettle", "wares", (4, 0)),
        ("kettle", "sideshow", (2, 0)),
        ("penny lathe", "wares", (1, 2)),
        ("organ wagon lathe", "wares", (3, 5)),
    ],
)
def test_cards_that_count(cards, judge, expected):
    assert purse(play(fair(cards, judge=judge), *cards.split())) == expected


def test_the_oil_can_scraps():
    table = play(fair("oil_can goose"), "oil_can")
    table.act(1, "choose", card="goose")
    assert table.player(1).owned == {"oil_can": 1, "penny": 8}


def test_the_juggler_draws_and_then_asks():
    table = play(fair("juggler"), "juggler")
    table.act(1, "catch", cog=True)
    assert (table.player(1).hand, purse(table)) == (["penny"], (0, 1))


@pytest.mark.parametrize(("given", "dearest"), [("penny", 3), ("kettle", 6)])
def test_the_barrows_second_question_depends_on_the_first(given, dearest):
    table = play(fair("barrow penny kettle"), "barrow")
    table.act(1, "choose", card=given)
    assert max(CARDS[move["args"]["card"]].price for move in table.moves(1)) == dearest
    table.act(1, "take", card="monkey")
    assert table.player(1).discards == ["monkey"]


def test_the_lantern_reorders():
    table = play(fair("lantern", deck="penny mud wagon goose"), "lantern")
    table.act(1, "reorder", cards=["wagon", "mud", "penny"])
    assert table.player(1).deck == ["wagon", "mud", "goose"]
    assert table.player(1).discards == ["penny"]
    assert "wagon" not in str(table.notifications(2))


def test_the_lantern_with_a_short_deck():
    assert play(fair("lantern", deck=""), "lantern").state == "Turn"
    table = play(fair("lantern", deck="goose mud"), "lantern")
    table.act(1, "reorder", cards=["mud", "goose"])
    assert table.player(1).deck == ["mud", "goose"]


def test_the_gavel_asks_in_turn_until_one_pays():
    table = play(fair("gavel", "", "", "", cogs=2), "gavel")
    assert table.active == [2]
    table.act(2, "decline")
    table.act(3, "pay")
    assert (table.active, table.scores, purse(table)) == ([1], [0, 0, 3, 0], (4, 4))


def test_the_rainmaker_spares_a_spring_jack():
    table = play(fair("rainmaker", "jack" + " penny" * 4, "penny " * 5), "rainmaker")
    table.act(3, "pass")
    table.act(2, "foil", card="jack")
    assert [table.player(seat).deck[0] for seat in (2, 3)] == ["penny", "mud"]
    assert purse(table, 2) == (0, 3)


def test_the_organ_acts_for_other_cards_only():
    table = play(fair("kettle", in_play="organ", cogs=6), "kettle")
    table.act(1, "exhibit", card="kettle")
    table.act(1, "exhibit", card="organ")
    assert table.player(1).ribbons == {"exhibits": 9, "judges": 0, "cards": 1, "cups": 0}


def test_a_gadget_is_not_played_twice():
    assert "gadget" in play(fair("mirrors organ"), "mirrors").refusal(1, "choose", card="organ")


def test_nobody_learns_who_could_have_foiled():
    def seen(card):
        table = fair("rainmaker", "penny " * 5, deck="goose spanner")
        rival = table.player(2)
        rival.deck.move(card, rival.hand)
        play(table, "rainmaker")
        asked = table.view(1), table.status(1)
        table.act(2, "pass")
        return asked, table.view(1), table.notifications(1)

    assert seen("goose") == seen("spanner")


# Taking back


def test_a_turn_is_taken_back_by_steps_or_whole():
    table = fair("mirrors barrow penny kettle spanner", in_play="scales", cogs=3)
    before = table.view(1)
    table.act(1, "choose", card="spanner")
    play(table, "mirrors").act(1, "choose", card="barrow")
    table.act(1, "choose", card="kettle")
    table.act(1, "take", card="cuckoo")
    table.undo(1)
    assert table.state == "SwapFor"
    table.act(1, "take", card="lathe")
    table.act(1, "decline")
    table.act(1, "buy", card="kettle")
    table.act(1, "exhibit", card="barrow")
    table.restart(1)
    assert table.view(1) == before


def test_after_a_draw_at_dawn_the_turn_restarts_from_there():
    table = fair("penny", in_play="cuckoo scales")
    table.act(1, "trigger", card="cuckoo")
    assert not can_undo(table)
    table.act(1, "decline")
    play(table, "penny").restart(1)
    assert (table.state, table.player(1).hand) == ("Scales", ["penny", "penny"])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_move_is_final_just_when_a_deck_was_touched_or_a_rival_asked(seed):
    def decks():
        return [list(player.deck) for player in table.game.players]

    table = Table("tinkers_fair", 2 + seed % 3, {100: 2}, seed=seed)
    while not table.finished:
        before, state, seat = decks(), table.state, table.game.active_player.seat
        table.play(1, bots=range(1, 5))
        has_turn = seat == table.game.active_player.seat and not table.finished
        if has_turn and state not in ("Guard", "Monkey", "Bid", "Weathervane", "Lantern"):
            is_final = decks() != before or table.state in ("Guard", "Weathervane", "Lantern")
            assert can_undo(table, seat) != is_final, table.undo_veto


# Whole games


def test_the_market_options():
    def markets(value):
        return [Table("tinkers_fair", 3, {101: value}, seed=n).game.stalls for n in range(12)]

    on_sale = {card for card in CARDS if CARDS[card].trade}
    assert set().union(*markets(1)) == on_sale
    assert markets(2) == [list(FIRST_FAIR)] * 12
    assert set().union(*markets(3)) == on_sale - {"monkey", "rainmaker"}


@pytest.mark.parametrize(("players", "length", "days"), [(2, 1, 12), (3, 2, 9), (4, 3, 6)])
def test_random_play_ends_and_loses_no_card(players, length, days):
    table = Table("tinkers_fair", players, {100: length})
    table.play(bots=[1])
    assert sum(line.startswith("Day ") for line in table.log()) == days
    for player in table.game.players:
        assert Counter(player.deck + player.hand + player.discards + player.in_play) == player.owned
        assert sum(player.ribbons.values()) == player.score


def test_a_stand_in_leaves_the_market_alone():
    table = Table("tinkers_fair", 3, SHORT)
    table.leave(2)
    table.play(bots=[1, 3])
    assert (table.stat("bought", 2), table.ranks[1]) == (0, 3)


def test_the_bot_beats_random_play():
    for seed in range(4):
        table, seat = Table("tinkers_fair", 2, {100: 2}, seed=seed), seed % 2 + 1
        table.play(bots=[seat])
        assert table.scores[seat - 1] > 2 * table.scores[2 - seat]
