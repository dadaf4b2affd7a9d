"""Hearts, played through its page."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.recording import record
from support.server import Server
from support.table_page import TablePage
from turnery_games.hearts.cards import CARDS, RANKS
from turnery_games.hearts.material import RANK_NAMES, SUIT_NAMES, SUIT_SPRITES

ONE_HAND, NO_PASSING = {"100": 3}, {"101": 2}

# Notes the table whenever a trick has a winner, and how long it then stays.
WATCH_TRICKS = """() => {
  window.tricks = [];
  let shown = null;
  new MutationObserver(() => {
    const finished = document.querySelector(".card.wins:not(.t-ghost)");
    if (finished && !shown) {
      shown = { cards: document.querySelectorAll(".spot .card").length, from: performance.now() };
    } else if (shown && !finished) {
      tricks.push({ cards: shown.cards, seconds: (performance.now() - shown.from) / 1000 });
      shown = null;
    }
  }).observe(document.body, { childList: true, attributes: true, subtree: true });
}"""

# For each card, how much of it is uncovered along a row and a column through its index.
UNCOVERED = """(cards) => cards.map((card) => {
  const { x, y, width, height } = card.getBoundingClientRect();
  const hits = (length, point) => Array.from({ length }, (_, step) => point(step))
    .filter((at) => document.elementFromPoint(...at) === card).length;
  return Math.min(hits(width, (d) => [x + d, y + 20]), hits(height, (d) => [x + 10, y + d]));
})"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hearts")) as running:
        yield running


def hand_of(person, table):
    picture = person.picture(table.id)
    return picture["view"]["players"][picture["seat"] - 1]["hand"]["cards"]


def shown_hand(view):
    marks = view.root.locator(".t-hand .card").evaluate_all(
        "cards => cards.map(card => card.dataset.markPlayCard)"
    )
    return [json.loads(mark)[1]["card"] for mark in marks]


def cards_in(text):
    """The cards that `text` names by code, by picture or in words."""

    def spellings(rank, suit):
        words = f"{RANK_NAMES[rank]} of {SUIT_NAMES[suit]}"
        return rf"""(["']|&#34;){rank}{suit}\\?\1|{SUIT_SPRITES[suit]}-{rank}\b|\b{words}"""

    return {card for card in CARDS if re.search(spellings(*card), text)}


def test_a_hand_is_played_to_the_end(server, new_page):
    table = server.table("hearts", 4, ONE_HAND)
    me = table.players[0]
    mine = TablePage.open(new_page(360, 700), server, table, me)
    watching = TablePage.open(new_page(color_scheme="dark"), server, table)
    mine.page.evaluate(WATCH_TRICKS)
    assert_accessible(mine.page)

    moves_made = 0
    while turn := table.turn():
        person, picture = turn
        if person is me:
            mine.settle(picture["version"]).play(picture["moves"][-1], keyboard=moves_made < 2)
            moves_made += 1
            if moves_made == 5:
                mine.page.get_by_role("button", name="Tricks").click()
                assert_accessible(mine.page)
                assert_accessible(watching.page)
        else:
            person.act(table.id, picture["moves"][0], picture["prompt"])

    end = table.picture()
    totals = [str(-player["score"]) for player in end["view"]["players"]]
    assert moves_made == 14
    for view in (mine, watching):
        view.settle(end["version"])
        expect(view.root.locator(".tally .total td")).to_have_text(totals)
        expect(view.root.locator(".t-panel .t-score")).to_have_text(totals)
        assert_accessible(view.page)
    tricks = mine.page.evaluate("tricks")
    assert [trick["cards"] for trick in tricks] == [4] * 13
    assert min(trick["seconds"] for trick in tricks) > 1


def test_a_phone_shows_thirteen_cards_that_a_finger_can_hit(server, new_page):
    table = server.table("hearts", 4)
    mine = TablePage.open(new_page(360, 700, has_touch=True), server, table, table.players[0])
    cards = mine.root.locator(".t-hand .card")
    sizes = cards.evaluate_all(UNCOVERED)
    assert len(sizes) == 13
    assert min(sizes) >= 44
    assert mine.page.evaluate("document.documentElement.scrollWidth") == 360

    chosen = shown_hand(mine)[5:8]
    for card in chosen:
        mine.marked("pass_cards", cards=card).tap(position={"x": 20, "y": 20})
    mine.settle(table.players[1].act(table.id))  # another's pass must not disturb the choice
    mine.page.get_by_role("button", name="Pass these cards").tap()
    expect(mine.root.locator(".outgoing")).to_have_count(3)
    assert set(table.picture()["view"]["players"][0]["passed"]) == set(chosen)


def test_a_forbidden_card_says_why_and_preferences_apply(server, new_page):
    table = server.table("hearts", 4, NO_PASSING)
    leader, _ = table.turn()
    mine = TablePage.open(new_page(), server, table, leader)
    hand = hand_of(leader, table)
    forbidden = mine.marked("play", card=hand[-1])
    mine.press(forbidden.element_handle())
    expect(mine.root.locator(".t-refusal p")).to_have_text(
        "The 2 of clubs must lead the first trick"
    )

    expect(forbidden).not_to_have_css("filter", "none")
    mine.prefer(101, 2)
    expect(forbidden).to_have_css("filter", "none")

    assert shown_hand(mine) == sorted(hand, key=lambda c: ("CDSH".index(c[1]), RANKS.index(c[0])))
    mine.prefer(100, 2)
    for place, card in enumerate(sorted(hand, key=CARDS.index)):
        expect(mine.root.locator(".t-hand .card").nth(place)).to_have_attribute("data-key", card)


def test_nobody_receives_a_hidden_card(server, new_page):
    table = server.table("hearts", 4, ONE_HAND)
    me = table.players[0]
    viewers = []
    for person in (me, None):
        received = record(page := new_page())
        viewers.append((TablePage.open(page, server, table, person), received, person))
    own = set(hand_of(me, table))

    for moves in (3, 1, 6):  # before the swap, after it, and into the second trick
        picture = table.play(moves)
        view = picture["view"]
        tricks = [*view["past_tricks"], *filter(None, [view["trick"]])]
        played = {card for trick in tricks for card in trick["cards"]}
        own |= set(view["players"][0]["received"])
        for page, received, person in viewers:
            page.settle(picture["version"])
            page.page.reload()
            page.settle()
            assert cards_in(received()) == played | (own if person else set())
