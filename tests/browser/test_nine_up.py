"""9Up, played through its page."""

import re

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.recording import record
from support.server import Server
from support.table_page import TablePage
from support.whole_game import click_to_the_end, open_pages
from turnery_games.nine_up.cards import VALUES

ONE_ROUND, SKIPPABLE, NO_ABILITIES = {"100": 1}, {"101": 2}, {"101": 3}

WATCH_SCORING = """() => new MutationObserver(() => {
  window.cardsScored ||= document.querySelectorAll(".scored .t-player [class*=card-]").length;
}).observe(document.body, { childList: true, attributes: true, subtree: true })"""

# A card as a picture, as an attribute or in JSON, however often that was quoted.
CARD = re.compile(rf"""(?:card-|chip-|(?:face|card)[\\"':= ]+)({"|".join(VALUES)})\b""")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("nine_up")) as running:
        yield running


def act(table, action, **args):
    """The active player moves. Gives their picture afterwards."""
    person, picture = table.turn()
    person.act(table.id, {"action": action, "args": args}, picture["prompt"])
    return person.picture(table.id)


def face(picture, seat, cell):
    return picture["view"]["players"][seat - 1]["grid"][str(cell)]["face"]


def test_a_round_is_played_and_scored(server, new_page):
    table = server.table("nine_up", 2, ONE_ROUND)
    pages, spectator = open_pages(new_page, server, table)
    players = click_to_the_end(table, pages, spectator)["view"]["players"]

    scores = [f"{player['score']:+}".replace("-", "\N{MINUS SIGN}") for player in players]
    expect(spectator.root.locator(".points")).to_have_text(scores)
    for player in players:
        mat = spectator.root.locator(f".t-player.seat-{player['seat']}")
        expect(mat.locator(".cancelled")).to_have_count(len(player["cancelled"]))
        doubled = 2 * VALUES[player["grid"]["5"]["face"]]
        centre = 0 if 5 in player["cancelled"] else doubled
        expect(mat.locator("[data-cell='5'] .tag")).to_contain_text(f"{abs(centre)}")
    spectator.page.get_by_role("button", name="Scores").click()
    expect(spectator.root.locator(".past .slot:visible")).to_have_count(18)
    assert_accessible(spectator.page)


def test_the_scored_grids_are_shown_before_the_next_deal(server, new_page):
    table = server.table("nine_up", 2, NO_ABILITIES)
    for turn in range(16):
        act(table, "flip", cell=turn // 2 + 1)
    view = TablePage.open(new_page(), server, table)
    view.page.evaluate(WATCH_SCORING)
    view.settle(act(table, "flip", cell=9)["version"])
    assert view.page.evaluate("cardsScored") == 18
    expect(view.root.locator(".round b")).to_have_text("Round 2/3")
    expect(view.root.locator(".t-player .sprite-back")).to_have_count(18)


def test_each_ability_is_used_on_a_phone_at_a_table_of_eight(server, new_page):
    table = server.table("nine_up", 8, SKIPPABLE)
    page = new_page(360, 740)
    unused = {"swap", "scrap", "use", "plant", "trade"}
    while unused:
        person, picture = table.turn()
        move = picture["moves"][0]  # a flip, or the first target of an ability
        if move["action"] not in unused:
            person.act(table.id, move, picture["prompt"])
            continue
        unused.remove(move["action"])
        view = TablePage.open(page, server, table, person)
        expect(view.root.locator(".t-description .chip")).to_be_visible()
        view.play(move, keyboard=move["action"] == "swap")

    boxes = view.root.locator(".t-player .slot").evaluate_all(
        "slots => slots.map(slot => slot.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == 72
    assert all(box["width"] >= 32 and box["right"] <= 360 for box in boxes)
    assert_accessible(page)


def test_preferences_hide_peeks_and_points(server, new_page):
    table = server.table("nine_up", 2)
    person, picture = table.turn()
    act(table, "exchange", cell=1, player=3 - picture["seat"], their_cell=1)
    view = TablePage.open(new_page(), server, table, person)
    peeked = view.root.locator(".peek [class*=sprite-chip]")
    expect(peeked).to_be_visible()
    view.prefer(100, 2)
    expect(peeked).to_be_hidden()
    view.marked("flip", cell=1).hover()
    expect(peeked).to_be_visible()

    expect(view.root.locator(".points")).to_have_text(["0", "0"])
    view.prefer(101, 2)
    expect(view.root.locator(".points")).to_have_count(0)


def test_nobody_receives_a_hidden_card(server, new_page):
    table = server.table("nine_up", 3, NO_ABILITIES)
    me, start = table.turn()
    first, second, third = ((start["seat"] + step - 1) % 3 + 1 for step in range(3))
    viewers = []
    for person in (me, None):
        received = record(page := new_page())
        viewers.append((TablePage.open(page, server, table, person), received, person))

    peeked = face(act(table, "exchange", cell=1, player=second, their_cell=1), first, 1)
    act(table, "exchange", cell=2, player=third, their_cell=2)
    act(table, "exchange", cell=3, player=first, their_cell=1)  # takes the card that I know
    act(table, "flip", cell=9)
    act(table, "draw")
    end = act(table, "place", cell=9)
    public = {face(end, first, 9), face(end, second, 9)}
    public |= {picture["view"]["top_discard"]["face"] for picture in (start, end)}

    for view, received, person in viewers:
        view.settle(end["version"])
        view.page.reload()
        view.settle()
        text = received()
        assert set(CARD.findall(text)) == public | ({peeked} if person else set())
        in_words = set(re.findall(r"(?:face down,|You peeked:) (-?\d+)", text))
        assert in_words == ({str(VALUES[peeked])} if person else set())
        expect(view.root.locator(".peek")).to_have_count(1 if person else 0)
    expect(viewers[0][0].root.locator(f".seat-{third} [data-cell='3'] .peek")).to_be_visible()
