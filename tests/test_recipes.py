"""Every recipe in the manual is a game that works as it says, and that passes the check."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from turnery.cli import main
from turnery.testing import Table

PAGE = (Path(__file__).parent.parent / "docs" / "recipes.md").read_text()
RECIPES = dict(re.findall(r"^## (.*?)\n.*?^```python\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))


@pytest.fixture
def folder_of(tmp_path):
    def write(title):
        folder = tmp_path / "recipe"
        folder.mkdir()
        (folder / "game.py").write_text("from turnery import *\n\n" + RECIPES[title])
        (folder / "gameinfos.json").write_text('{"game_name": "Recipe", "players": [3]}')
        (folder / "view.html").write_text("<p>{{ view.state }}</p>")
        return folder

    return write


@pytest.mark.slow
@pytest.mark.parametrize("title", RECIPES)
def test_the_check_finds_nothing(folder_of, title):
    checked = CliRunner().invoke(main, ["check", str(folder_of(title))])
    assert checked.exit_code == 0, checked.output


def test_an_echo_of_an_echo_plays_two_cards_twice(folder_of):
    table = Table(folder_of("Nested effects"))
    table.act(1, "play", card="echo")
    table.act(1, "play", card="echo")
    for _card in range(2):
        table.act(1, "play", card="gain")
        table.act(1, "gain", points=3)
        table.act(1, "gain", points=2)
    assert (table.finished, table.scores[0]) == (True, 10)


def test_a_shield_stops_the_raid(folder_of):
    table = Table(folder_of("A reaction"), stack=["coin", "shield", "coin"])
    table.act(2, "shield")
    table.act(3, "pass")
    assert table.scores == [1, 0, 0]


def test_the_last_bidder_pays_and_wins_the_lot(folder_of):
    table = Table(folder_of("An auction"))
    table.act(1, "bid", coins=1)
    table.act(2, "bid", coins=4)
    table.act(3, "pass")
    table.act(1, "pass")
    assert (table.scores, table.player(2).coins, table.view()["args"]["lot"]) == ([0, 3, 0], 6, 5)


def test_drafted_hands_go_round(folder_of):
    table = Table(folder_of("A draft"), stack=range(1, 10))
    for seat in (1, 2, 3):
        table.act(seat, "keep", card=seat)
    assert table.view(2)["players"][1]["hand"]["cards"] == [4, 7]


def test_an_accepted_offer_swaps_the_goods(folder_of):
    table = Table(folder_of("Trading between players"))
    table.player(1).goods, table.player(3).goods = ["salt"], ["silk"]
    table.act(1, "offer", partner=3, give="salt", take="silk")
    assert table.status(3) == "Player 1 offers salt for your silk"
    table.act(3, "accept")
    assert (table.player(1).goods, table.player(3).goods) == (["silk"], ["salt"])


def test_the_thief_is_known_only_to_the_thief_until_the_end(folder_of):
    table = Table(folder_of("A secret role"))
    thief = 2 if table.player(2).is_thief else 3
    assert "is_thief" not in table.view(1)["players"][thief - 1]
    table.act(1, "accuse", suspect=thief)
    assert (table.log(), table.scores) == ([f"The thief was Player {thief}"], [1, 0, 0])


def test_dice_that_are_not_picked_stay(folder_of):
    table = Table(folder_of("Dice with re-rolls"))
    first = table.view()["args"]["dice"]
    table.act(1, "reroll", which=[0])
    table.act(1, "reroll", which=[0, 1])
    assert table.view()["args"]["dice"][2:] == first[2:]
    assert table.moves(1) == [{"action": "keep", "args": {}}]
