"""Call of Katulhu, played through its page."""

import re

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.recording import record
from support.server import Server
from support.table_page import TablePage
from turnery_games.katulhu.cats import CATS, is_attracted
from turnery_games.katulhu.material import MATERIAL
from turnery_games.katulhu.toys import LINEUPS, TOYS, standing

# Notes, for each side from the top, which toys the reveal shows as knocked out and as winners.
WATCH_CLASH = """() => new MutationObserver(() => {
  const sides = [...document.querySelectorAll(".clashing .toys")];
  const toys = (side, kind) => [...side.querySelectorAll(kind)].map((t) => t.dataset.toy).join("");
  if (sides.length) window.clash = sides.map((side) => [toys(side, ".out"), toys(side, ".wins")]);
}).observe(document.querySelector(".t-board"), { attributes: true, subtree: true })"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("katulhu")) as running:
        yield running


class Parlour(TablePage):
    def toy(self, letter):
        return self.root.locator(f".mine [data-toy={letter}]")

    def order(self, toys=".mine .toy"):
        letters = self.root.locator(toys).evaluate_all("toys => toys.map(toy => toy.dataset.toy)")
        return "".join(letters)

    def arrange(self, lineup, keyboard=False):
        for position, letter in enumerate(lineup):
            if (there := self.order()[position]) != letter:
                self.press(self.toy(there).element_handle(), keyboard)
                self.press(self.toy(letter).element_handle(), keyboard)

    def confirm(self, keyboard=False):
        before = self.version
        self.press(self.page.get_by_role("button", name="Confirm").element_handle(), keyboard)
        return self.settle(before + 1)

    def lit(self, kind):
        """The cats that have this highlight."""
        keys = self.root.locator(f".cat.{kind}").evaluate_all("all => all.map(c => c.dataset.key)")
        return [int(key.removeprefix("cat-")) for key in keys]


def confirm(person, table, lineup):
    return person.act(table.id, {"action": "confirm", "args": {"lineup": lineup}})


def matched(row, lineup):
    return [cat for cat in row if is_attracted(cat, lineup)]


def greedy(row):
    return max(LINEUPS, key=lambda lineup: len(matched(row, lineup)))


def idle(row, facing=None):
    """A line-up that attracts no cat, and leaves all of `facing` standing."""
    return next(
        lineup
        for lineup in LINEUPS
        if not matched(row, lineup) and (not facing or standing(facing, lineup) == facing)
    )


def test_a_game_is_played_to_the_end(server, new_page):
    table = server.table("katulhu")
    me, other = table.players
    mine = Parlour.open(new_page(360, 740), server, table, me)
    watching = Parlour.open(new_page(color_scheme="dark"), server, table)

    while (seen := table.picture())["status"] == "playing":
        row, number = seen["view"]["row"], seen["view"]["round"]
        if seen["view"]["state"] == "DiscardCat":
            assert_accessible(mine.page)
            mine.settle(other.act(table.id)).play(seen["moves"][2], keyboard=True)
            assert row[2] in table.picture()["view"]["discards"]["cards"]
            continue
        lineup = idle(row) if number <= 2 else greedy(row)
        mine.arrange(lineup, keyboard=number == 1)
        order = mine.order()
        mine.settle(confirm(other, table, idle(row, lineup)))  # must not disturb the arrangement
        if number == 4:
            assert_accessible(mine.page)
            assert_accessible(watching.page)
        mine.confirm(keyboard=number == 1)
        assert table.picture()["view"]["sides"][0]["lineup"] == lineup
        assert mine.order() == order

    own = seen["view"]["sides"][0]
    assert len(own["cats"]) >= 7
    for view in (mine, watching):
        view.settle(seen["version"]).page.locator(".t-result").wait_for()
        expect(view.root.locator(".points")).to_have_text(["0", str(own["score"])])
        expect(view.root.locator(".side-1 .basket:not(.free)")).to_have_count(len(own["cats"]))
        assert_accessible(view.page)


def test_the_reveal_shows_who_knocked_out_whom_and_rested_toys_are_owed(server, new_page):
    table = server.table("katulhu", options={"100": 2})
    mine = Parlour.open(new_page(), server, table, table.players[0])
    mine.arrange("MFLC")
    mine.confirm()
    mine.page.reload()
    assert mine.settle().order()[:4] == "MFLC"

    mine.page.evaluate(WATCH_CLASH)
    mine.settle(confirm(table.players[1], table, "YLPC"))
    assert mine.page.evaluate("clash") == [["L", "Y"], ["M", "F"]]
    assert mine.order(".mine .toy:has(.sprite-bell)") == "YP"
    mine.page.get_by_role("button", name="Confirm").click()
    expect(mine.root.locator(".t-refusal p")).to_contain_text("rested last round")


def test_both_highlights_follow_their_preferences(server, new_page):
    table = server.table("katulhu", 1)
    mine = Parlour.open(new_page(), server, table, table.players[0])
    row = table.picture()["view"]["row"]
    mine.arrange(idle(row))
    assert mine.lit("matched") == []
    mine.arrange(lineup := greedy(row))
    assert mine.lit("matched") == matched(row, lineup)

    position, toy = next(
        (n, t) for n, t in enumerate(CATS[mine.lit("matched")[0]].wants) if t != "-"
    )
    keen = [cat for cat in row if CATS[cat].wants[position] == toy]
    mine.toy(toy).hover()
    assert mine.lit("keen") == keen
    expect(mine.root.locator(f".want.keen:nth-child({position + 1})")).to_have_count(len(keen))
    mine.page.mouse.move(0, 0)
    assert mine.lit("keen") == []
    mine.press(mine.toy(mine.order()[position + 1]).element_handle(), keyboard=True)
    mine.page.keyboard.press("Escape")
    mine.page.keyboard.press("ArrowLeft")
    assert mine.lit("keen") == keen
    expect(mine.root.locator(".toy[aria-pressed=true]")).to_have_count(0)

    mine.prefer(101, 2)
    mine.toy(toy).hover()
    expect(mine.root.locator(".keen")).to_have_count(0)
    assert mine.lit("matched") == matched(row, lineup)
    mine.prefer(100, 2)
    expect(mine.root.locator(".matched")).to_have_count(0)
    assert mine.order()[:4] == lineup


def test_a_phone_plays_the_computer_by_touch_on_one_screen(server, new_page):
    table = server.table("katulhu", 1, {"101": 2, "102": 3})
    page = new_page(360, 740, has_touch=True)
    mine = Parlour.open(page, server, table, table.players[0])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for part in (".beats", ".cats", ".mine"):
        expect(mine.root.locator(part)).to_be_in_viewport(ratio=1)
    assert min(mine.toy(letter).bounding_box()["width"] for letter in TOYS) >= 44

    wants = CATS[table.picture()["view"]["row"][0]].wants
    position, toy = next((n, t) for n, t in enumerate(wants) if t != "-")
    for letter in (mine.order()[position], toy):
        mine.toy(letter).tap()
    lineup = mine.order()[:4]
    assert lineup[position] == toy

    box, touch = mine.toy(toy).bounding_box(), page.context.new_cdp_session(page)
    finger = {"x": box["x"] + 20, "y": box["y"] + 20}
    mine.take_time()
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    expect(mine.root.locator(".cat").first).to_contain_class("keen")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(mine.root.locator(".keen, .toy[aria-pressed=true]")).to_have_count(0)

    page.get_by_role("button", name="Confirm").tap()
    mine.settle(2)
    own, computer = table.picture()["view"]["sides"]
    assert (own["lineup"], computer["lineup"]) == (lineup, mine.order(".past .toy")[:4])


def cats_in(text):
    """The cats that `text` names by picture or by name."""
    return {
        number
        for number, cat in MATERIAL["cats"].items()
        if re.search(rf"\bcat-{number}\b|\b{cat['name']}\b", text)
    }


def test_nobody_receives_the_deck_or_a_pending_lineup(server, new_page):
    table = server.table("katulhu")
    me, other = table.players
    viewers = []
    for person in (me, None):
        received = record(page := new_page())
        viewers.append((Parlour.open(page, server, table, person), received))
    row = table.picture()["view"]["row"]

    def recordings(version):
        for view, received in viewers:
            view.settle(version)
            view.page.reload()
            view.settle()
            yield view, received()

    secret, unplayed = "PCLM", "PCLY"
    for view, text in recordings(confirm(other, table, secret)):
        assert cats_in(text) == set(row)
        assert text.count(secret) == text.count(unplayed)  # a seat's legal moves name all alike
        assert view.order(".side-2 + .toys .toy") == TOYS

    lineup = max(LINEUPS, key=lambda lineup: len(matched(row, standing(lineup, secret))))
    for view, text in recordings(confirm(me, table, lineup)):
        assert cats_in(text) == {*row, *table.picture()["view"]["row"]}
        assert view.order(".side-2 + .toys .toy")[:4] == secret
        assert set(re.findall(r'"deck": ?\{[^}]*"cards": ?(.)', text)) == {"n"}
        assert '["update",' in text  # the socket is in the recording
