"""Tinker's Fair, played through its page."""

import random
import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.recording import record
from support.server import Server
from support.table_page import TablePage
from support.whole_game import open_pages
from turnery_games.tinkers_fair.bot import choose_move

SHORT, FIRST_FAIR = {"100": 3}, {"101": 2}

# A starting card as a picture, in a mark, or by its name.
STARTER = re.compile(r"\b(penny|spanner|goose)\b", re.IGNORECASE)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("tinkers_fair")) as running:
        yield running


def test_a_short_fair_is_played_to_its_score_sheet(server, new_page):
    table = server.table("tinkers_fair", 2, SHORT | {"101": 3})
    pages, spectator = open_pages(new_page, server, table)
    made = set()
    while turn := table.turn():
        picture = turn[1]
        move = choose_move(picture["view"], picture["moves"], random.Random(0))
        page = pages[picture["seat"] - 1].settle(picture["version"])
        page.play(move, keyboard=move["action"] not in made)
        made.add(move["action"])
    assert made >= {"play_basics", "buy", "play", "exhibit", "end_turn"}

    for page in (*pages, spectator):
        expect(page.root.locator(".t-result")).to_be_visible()
    expect(spectator.root.get_by_role("row", name="Judges")).to_be_visible()
    assert_accessible(pages[1].page)


def test_on_a_phone_a_card_is_read_and_a_turn_restarted(server, new_page):
    table = server.table("tinkers_fair", 4, FIRST_FAIR)
    page = new_page(360, 640)
    view = TablePage.open(page, server, table, table.players[0])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(view.root.locator(".t-hand > .card").first).to_be_in_viewport(ratio=0.5)
    assert_accessible(page)

    view.play({"action": "play_basics", "args": {}})
    version = view.version
    view.marked("buy", card="oil_can").focus()
    page.keyboard.press("z")
    expect(view.root.locator(".t-look")).to_contain_text("You may scrap a card")
    page.keyboard.press("Escape")
    assert table.picture()["version"] == version

    view.play({"action": "buy", "args": {"card": "oil_can"}})
    expect(view.marked("buy", card="oil_can")).to_contain_text("8 left")
    page.get_by_role("button", name="Restart turn").click()
    expect(view.root.locator(".t-hand > .card")).to_have_count(5)
    expect(view.marked("buy", card="oil_can")).to_contain_text("9 left")


def test_nobody_receives_a_hidden_card(server, new_page):
    """All decks are alike, so it is the number of mentions that would tell of a hand."""

    def hands(table):
        pictures = (person.picture(table.id) for person in table.players)
        return [sorted(p["view"]["players"][p["seat"] - 1]["hand"]["cards"]) for p in pictures]

    def mentions(table):
        """In each message that seat 1 and a spectator are sent, up to seat 1's first move."""
        pages = [new_page(), new_page()]
        received = [record(page) for page in pages]
        views = [
            TablePage.open(page, server, table, person)
            for page, person in zip(pages, (table.players[0], None), strict=True)
        ]
        version = views[0].play({"action": "play_basics", "args": {}})
        views[1].settle(version)
        return [
            {frozenset(Counter(STARTER.findall(text)).items()) for text in read(apart=True)}
            for read in received
        ]

    by_own_hand = {}
    while True:
        table = server.table("tinkers_fair", 2, FIRST_FAIR)
        own, rival = hands(table)
        twin, other_rival = by_own_hand.setdefault(tuple(own), (table, rival))
        if other_rival != rival:
            break
    for seen, at_twin in zip(mentions(table), mentions(twin), strict=True):
        assert any(seen & at_twin)
        assert seen <= at_twin or at_twin <= seen  # a slow page may ask for the table once more
