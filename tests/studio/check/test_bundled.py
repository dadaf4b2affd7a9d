"""Every installed game passes the check, and would not if it leaked."""

import pytest

from turnery.modules import Catalog, load_module
from turnery.studio.check import Case, check_game, covering_cases

CATALOG = Catalog()


@pytest.mark.parametrize("name", [*CATALOG.games, *CATALOG.errors])
def test_an_installed_game_has_no_findings(name):
    module = load_module(name)
    assert check_game(module, covering_cases(module, 1)) == []


HEARTS = Case(4, {100: 3})
NINE_UP = Case(2, {100: 1})


def test_a_state_that_only_the_set_up_enters_is_reached():
    assert check_game(load_module("hearts"), [HEARTS]) == []  # one hand, so one deal


PLANTED = {
    "passed cards go to everyone": (
        "hearts",
        HEARTS,
        {'private(giver.passed, giver, receiver, otherwise=_("3 cards"))': "giver.passed"},
        "args.cards",
    ),
    "the choice to pass is told": (
        "hearts",
        HEARTS,
        {'3 cards"), player=player': '3 cards"), player=player, lowest=min(cards)'},
        "args.lowest",
    ),
    "the deal names a card": (
        "hearts",
        HEARTS,
        {'is dealt"),': 'is dealt"), top=game.players[2].hand[-1],'},
        "args.top",
    ),
    "the card that a player peeks at is told": (
        "nine_up",
        NINE_UP,
        {"taken.show_to(me)": 'taken.show_to(me); self.notify.all("x", face=taken.face)'},
        "args.face",
    ),
    "the deal names a face-down card": (
        "nine_up",
        NINE_UP,
        {'"deal", message,': '"deal", message, centre=game.starter.grid[5].face,'},
        "args.centre",
    ),
    "a line-up is told when it is confirmed": (
        "katulhu",
        Case(2),
        {"player.lineup = lineup": 'player.lineup = lineup; self.notify.all("x", toy=lineup[0])'},
        "choosing",
    ),
    "the computer's line-up is told": (
        "katulhu",
        Case(1),
        {"[LEVEL])": '[LEVEL]); self.notify.all("x", a=game.computer_lineup)'},
        "args.a",
    ),
    "points change before all have placed": (
        "junk_drawer",
        Case(2),
        {"player.choice = Placement(": "player.points[0] = row; player.choice = Placement("},
        "kept secret while others choose",
    ),
    "a placement is told too soon": (
        "junk_drawer",
        Case(2),
        {"player.choice = Placement(": 'self.notify.all("x", row=row); player.choice = Placement('},
        "args.row",
    ),
    "the next item is told": (
        "junk_drawer",
        Case(1),
        {"shape=game.item": "shape=game.deck[0]"},
        "args.shape",
    ),
    "a statistic tells the order of the deck": (
        "junk_drawer",
        Case(1),
        {'"revealed", game.turn': '"revealed", ord(game.deck[-1])'},
        "the statistic 'revealed'",
    ),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_leak_planted_in_a_bundled_game_is_found(finds, name):
    game, case, edits, why = PLANTED[name]
    finds(edits, "leak", "", why, game=CATALOG.games[game].folder, cases=[case])
