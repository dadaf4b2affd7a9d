"""Fenwright, played through its page."""

import random
import re

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.recording import record
from support.server import Server
from support.table_page import TablePage
from support.whole_game import click_to_the_end, open_pages
from turnery_games.fenwright.bot import choose_move
from turnery_games.fenwright.fishing import catch
from turnery_games.fenwright.tiles import BOX

SHORT, WHOLE_BOX, TEAMS = {"100": 1}, {"100": 3}, {"101": 2}

# A tile's name, wherever it stands.
TILE = re.compile(rf"(?<![\w-])({'|'.join(sorted(set(BOX)))})(?![\w-])")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("fenwright")) as running:
        yield running


def play_until(table, state):
    """Plays as the bot would. Gives who is to move in that state, and their picture."""
    while (turn := table.turn())[1]["view"]["state"] != state:
        person, picture = turn
        move = choose_move(picture["view"], picture["moves"], random.Random(0))
        person.act(table.id, move, picture["prompt"])
    return turn


def assert_needs_no_scrolling(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.evaluate("scrollTo(0, 0)")
    for part in (".t-status", ".t-map", ".tray"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_short_game_is_played_and_scored(server, new_page):
    table = server.table("fenwright", 2, SHORT)
    pages, spectator = open_pages(new_page, server, table)
    players = click_to_the_end(table, pages, spectator)["view"]["players"]

    expect(spectator.root.locator(".t-map .tile")).to_have_count(15)
    row = spectator.page.get_by_role("row", name="Unfinished work")
    shown = [int(text) for text in row.get_by_role("cell").all_inner_texts()]
    assert sorted(shown) == sorted(player["points"]["unfinished"] for player in players)


def test_a_turn_fits_a_phone_and_is_made_by_keyboard(server, new_page):
    table = server.table("fenwright", 5)
    table.play(10)
    person, picture = play_until(table, "Lay")
    view = TablePage.open(page := new_page(360, 640), server, table, person)
    assert_needs_no_scrolling(page)
    lay = picture["moves"][-1]
    view.play(lay, keyboard=True)
    expect(page.locator(".is-last")).to_have_attribute("data-cell", lay["args"]["cell"])
    expect(page.locator(".is-last")).to_be_in_viewport()
    assert_needs_no_scrolling(page)
    assert_accessible(page)
    view.play(person.picture(table.id)["moves"][0], keyboard=True)
    assert person.picture(table.id)["view"]["state"] != "Work"


def test_picked_dice_are_rolled_again_on_a_phone(server, new_page):
    table = server.table("fenwright", 4, WHOLE_BOX | TEAMS)
    person, picture = play_until(table, "Fish")
    before = picture["view"]["args"]
    view = TablePage.open(page := new_page(360, 640), server, table, person)
    expect(page.locator(".t-die")).to_have_count(len(before["dice"]))
    expect(page.locator(".t-cell.is-highlighted")).to_have_count(len(before["lit"]))
    expect(page.locator(".catch")).to_have_text(f"Catch: {catch(before['dice'])}")
    assert_needs_no_scrolling(page)
    assert_accessible(page)

    view.play({"action": "reroll", "args": {"which": [0]}})
    line = page.locator(".t-log li", has_text="rolls again").locator(".fish")
    labels = line.evaluate_all("dice => dice.map(die => die.ariaLabel)")
    dice = [label.split()[-1].lower() for label in labels]
    assert dice[1:] == before["dice"][1:]
    points = person.picture(table.id)["view"]["players"][picture["seat"] - 1]["points"]
    assert points["mere"] == catch(dice)


def test_nobody_receives_a_hidden_tile(server, new_page):
    table = server.table("fenwright", 4, TEAMS)
    me, viewers, held = table.players[0], [], set()
    for person in (me, None):
        received = record(page := new_page())
        viewers.append((TablePage.open(page, server, table, person), received, person))
    for _move in range(11):
        held.update(me.picture(table.id)["view"]["players"][0]["hand"]["cards"])
        table.play(1)
    end = me.picture(table.id)
    held.update(end["view"]["players"][0]["hand"]["cards"])
    laid = {each["tile"] for each in end["view"]["fen"].values()}

    for view, received, person in viewers:
        view.settle(end["version"])
        view.page.reload()
        view.settle()
        named = set(TILE.findall(received()))
        assert named <= laid | (held if person else set())
        assert named & held or not person  # those that could be laid are named in the moves
        # Tiles are drawn without their names, so count the drawings too.
        hand = view.root.locator(".held > .tile")
        expect(hand).to_have_count(len(end["view"]["players"][0]["hand"]["cards"]) if person else 0)
        elsewhere = view.root.locator(".tile:not(.t-map *, .held *, .job *, .t-log *)")
        expect(elsewhere).to_have_count(0)
