"""One intent, one effect: every press here is a double tap."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from support.page_site import GAMES
from support.server import Server
from support.short_games import SHORT_GAMES
from support.table_page import FREE_POINT, TablePage
from support.visitors import PASSWORD

PHONE = {"width": 390, "height": 720, "has_touch": True, "is_mobile": True}
FORGET_TAP = """() => {
  document.querySelector(".tap-shield")?.remove();
  sessionStorage.removeItem("turnery.tap");
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("taps"), games=[GAMES], bundled=True) as server:
        yield server


def with_long_double_taps(page):
    """However busy this machine is, a second tap is then still part of the first."""

    def stretch(route):
        script = route.fetch().text()
        assert "MILLISECONDS = 500;" in script
        body = script.replace("MILLISECONDS = 500;", "MILLISECONDS = 600_000;")
        route.fulfill(body=body, content_type="text/javascript")

    page.route("**/js/taps.js", stretch)
    return page


def double_tap(page, target, between, by_mouse=False):
    page.evaluate(FORGET_TAP)
    x, y = target.evaluate(FREE_POINT)
    tap, slip = (page.mouse.click, 2) if by_mouse else (page.touchscreen.tap, 7)
    tap(x, y)
    between()
    tap(x + slip, y + slip)


class DoubleTapper(TablePage):
    """Taps again once the page has answered, when something else may be under the finger."""

    by_mouse = False

    def press(self, target, keyboard=False):
        if target.get_attribute("data-repeats") is not None:  # as Turn: two taps turn twice
            super().press(target)
            return
        before = []

        def let_the_page_answer():
            if not self.root.locator(".t-question[open]").count():
                self.settle()
            before.append(self._state())

        double_tap(self.page, target, let_the_page_answer, self.by_mouse)
        assert self._state() == before[0]

    def _state(self):
        return self.root.evaluate("""(root) => [
          root.dataset.version, root.dataset.phase, root.querySelector(".t-buttons").textContent,
          root.querySelectorAll(".is-selected, [aria-pressed=true], dialog[open]").length,
        ]""")


@pytest.mark.parametrize("game", sorted(SHORT_GAMES.keys() - {"junk_drawer", "katulhu"}))
def test_each_game_takes_one_move_from_a_double_tap(site, new_page, game):
    (players, *_), options = SHORT_GAMES[game]
    table, chance = site.table(game, players, options), random.Random(0)
    page, shown = with_long_double_taps(new_page(**PHONE)), None
    for _ in range(3):
        person, seen = table.turn()
        if shown is not person:
            view, shown = DoubleTapper.open(page, site, table, person), person
        assert view.play(chance.choice(seen["moves"])) == seen["version"] + 1
        assert table.picture()["version"] == seen["version"] + 1


@pytest.mark.parametrize("by_mouse", [False, True])
def test_every_shape_of_action_acts_once(site, new_page, by_mouse):
    table = site.table("bazaar")
    page = with_long_double_taps(new_page(**({} if by_mouse else PHONE)))
    view = DoubleTapper.open(page, site, table, table.players[0])
    view.by_mouse = by_mouse
    for action, args in [
        ("rest", {}),
        ("draw", {}),
        ("show", {"card": "fig1", "cell": 0}),
        ("give", {"cards": ["kiwi1", "lime1"]}),
        ("sweep", {"cell": 0}),
        ("call", {"side": "tails"}),
        ("bid", {"amount": 15}),
        ("bid", {"amount": 20}),
    ]:
        before = view.version
        assert view.play({"action": action, "args": args}) == before + 1
    view.press(view.root.locator(".t-undo").element_handle())
    assert table.picture()["view"]["players"][0]["score"] == 15


def test_a_games_own_toggle_and_button_act_once(site, new_page):
    table = site.table("katulhu")
    page = with_long_double_taps(new_page(**PHONE))
    view = DoubleTapper.open(page, site, table, table.players[0])
    view.press(view.root.locator(".mine .toy").first.element_handle())
    expect(view.root.locator(".toy[aria-pressed=true]")).to_have_count(1)
    view.press(page.get_by_role("button", name="Confirm").element_handle())
    assert table.picture()["version"] == 2


def test_a_piece_is_tried_once_and_placed_once(site, new_page):
    table = site.table("junk_drawer")
    page = with_long_double_taps(new_page(**PHONE))
    view = DoubleTapper.open(page, site, table, table.players[0])
    view.press(view.root.locator(".mine .is-live").first.element_handle())
    confirm = view.root.locator(".t-buttons [data-move]")
    assert json.loads(confirm.get_attribute("data-move"))["args"]["turns"] == 0
    view.press(confirm.element_handle())
    assert table.picture()["version"] == 2


def test_a_tap_elsewhere_counts_at_once(site, new_page):
    table = site.table("bazaar")
    page = with_long_double_taps(new_page(**PHONE))
    view = TablePage.open(page, site, table, table.players[0])
    view.marked("show", card="fig1").tap()
    view.marked("show", cell=1).tap()
    assert view.settle(2).log == ["Ann shows fig1 at 1"]


def test_the_same_spot_counts_again_after_a_moment_and_a_held_key_does_not(site, new_page):
    table = site.table("bazaar")
    view = TablePage.open(new_page(), site, table, table.players[0])
    for version in (2, 3):
        view.page.get_by_role("button", name="Rest", exact=True).click()
        view.settle(version)
    for _ in range(3):
        view.page.keyboard.down("Enter")
        view.settle(4)
    assert view.log == ["Ann rests"] * 3


def is_form(request):
    return request.method == "POST" and request.is_navigation_request()


def test_each_form_acts_once_though_the_next_page_has_come(site, new_page):
    page = with_long_double_taps(new_page(**PHONE))
    posts = []
    page.on("request", lambda sent: is_form(sent) and posts.append(sent.url))

    def submit(name):
        def let_the_next_page_come():
            page.wait_for_function("() => !window.isOld && document.readyState === 'complete'")

        page.evaluate("window.isOld = true")
        posts.clear()
        button = page.get_by_role("main").get_by_role("button", name=name).first
        double_tap(page, button, let_the_next_page_come)
        assert page.evaluate("!window.isOld && !document.querySelector('[aria-busy]')")
        assert len(posts) == 1, posts

    page.goto(f"{site.url}/register?next=/account")
    page.get_by_label("Name").fill("Tapper")
    page.get_by_label("Password").fill(PASSWORD)
    submit("Create my account")
    page.get_by_label("Name of the program").fill("script")
    submit("Create a token")
    page.reload()
    expect(page.get_by_text("That was done already")).to_be_visible()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)

    page.goto(f"{site.url}/games/hearts")
    submit(re.compile("^Create"))
    submit("Seat a bot")
    assert site.sql(
        "SELECT count(*) FROM seats WHERE table_id = :id", id=page.url.split("/")[-1]
    ) == [(2,)]


def test_a_slow_form_is_not_sent_again(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/register")
    page.get_by_label("Name").fill("Patient")
    page.get_by_label("Password").fill(PASSWORD)
    sent = page.evaluate("""() => {
      const [form, sent] = [document.querySelector("main form"), []];
      addEventListener("submit", (event) => sent.push(!event.defaultPrevented));
      form.requestSubmit();
      form.requestSubmit();
      return sent;
    }""")
    assert sent == [True]
    expect(page.get_by_text("Welcome to the club")).to_be_visible()
