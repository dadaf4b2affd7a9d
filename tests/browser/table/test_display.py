"""What the table's page shows: panels, motion, helpers, game.js, preferences and the end."""

import re

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.page_site import act

SAFARI = (
    "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Safari/605.1.15"
)

RECORD_MOTION = """() => {
  window.motions = [];
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (keyframes, timing) {
    const motion = animate.call(this, keyframes, timing);
    if (keyframes.zIndex) queueMicrotask(() => (window.raisedTo = getComputedStyle(this).zIndex));
    else motions.push([this.textContent.trim(), this.matches(".t-ghost"), keyframes]);
    return motion;
  };
}"""


def motions(seat, version):
    return seat.settle(version).page.evaluate("motions.splice(0)")


def choose(seat, preference, value):
    seat.page.get_by_role("button", name="Preferences").click()
    with seat.page.expect_response("**/preferences"):
        seat.page.get_by_label(preference).select_option(label=value)
    seat.page.keyboard.press("Escape")


def test_panels_show_score_turn_clock_and_presence(ann, look, table):
    bob = ann.page.locator(".t-panel[data-seat='2']")
    expect(bob).to_contain_text("Offline")
    look(table, table.players[1])
    expect(bob).to_contain_text("Online")
    ann.settle(act(table, 2, "bid", amount=15))
    expect(bob.locator(".t-score")).to_have_text("15 ¤")
    expect(bob.get_by_role("timer")).to_have_text(re.compile(r"^\d:\d\d$"))
    assert 'img "Cards"' in bob.aria_snapshot()


def test_s28_turn_and_targets_are_told_in_words_and_moves_are_read_out(look, site):
    table = site.table("easel")
    bob = look(table, table.players[1])
    assert "To play: Ann" in bob.page.locator(".t-panels").aria_snapshot()
    assert "To play: Bob" not in bob.page.locator(".t-panels").aria_snapshot()
    act(table, 1, "paint", angle=1)
    bob.settle(act(table, 1, "wait"))
    expect(bob.page.locator("[aria-live] p")).to_have_text(["Ann paints", "You must play"])

    table = site.table("bazaar")
    ann = look(table, table.players[0])
    fig, plot = ann.marked("show", card="fig1"), ann.marked("show", cell=0)
    expect(plot).to_have_accessible_description("")
    fig.click()
    expect(plot).to_have_accessible_description("You can choose this")
    expect(plot).to_have_css("outline-style", "dashed")
    expect(fig).to_have_css("outline-style", "solid")


def test_pieces_slide_enter_leave_and_flip(look, table):
    ann = look(table, table.players[0], reduced_motion="no-preference")
    ann.page.evaluate(RECORD_MOTION)
    centre = "(piece) => piece.getBoundingClientRect().y - broom.getBoundingClientRect().y"
    moved = ann.page.locator("[data-key=fig1]")
    before = moved.evaluate(centre)
    slides = {
        text: frames for text, _, frames in motions(ann, act(table, 1, "show", card="fig1", cell=0))
    }
    assert ann.page.evaluate("raisedTo") == "900"
    expect(moved).not_to_have_css("z-index", "900")
    started_below = float(slides["fig1"][0]["translate"].split()[1].removesuffix("px"))
    assert started_below == pytest.approx(before - moved.evaluate(centre), abs=1)

    entered = {text: frames for text, _, frames in motions(ann, act(table, 1, "draw"))}
    assert " -" in entered["nut"][0]["translate"]  # from the pile above
    left = [
        text for text, is_ghost, _ in motions(ann, act(table, 1, "eat", card="nut")) if is_ghost
    ]
    assert left == ["nut"]

    flips = [(text, is_ghost) for text, is_ghost, _ in motions(ann, act(table, 1, "toss"))]
    assert flips == [("?", True), ("heads", False), ("heads", True), ("?", False)]
    expect(ann.page.locator(".t-ghost")).to_have_count(0)


def test_with_reduced_motion_nothing_moves_but_pauses_still_show(ann, table):
    ann.page.evaluate(RECORD_MOTION)
    ann.page.evaluate("""() => {
      window.faces = [];
      new MutationObserver(() => faces.push(coin.textContent))
        .observe(coin, {subtree: true, characterData: true});
    }""")
    act(table, 2, "toss")
    assert motions(ann, act(table, 2, "show", card="fig2", cell=1)) == []
    assert ann.page.evaluate("faces") == ["heads", "?"]
    assert ann.log == ["Bob tosses", "Bob catches", "Bob shows fig2 at 1"]


def test_tooltip_dialog_and_rules(ann):
    ann.page.locator("#coin").hover()
    expect(ann.page.locator(".t-tooltip")).to_have_text("A <lucky> coin")
    ann.page.get_by_role("button", name="See prices").click()
    prices = ann.page.get_by_role("dialog", name="Prices")
    expect(prices).to_contain_text("7 items")
    expect(prices).to_have_css("z-index", "950")
    ann.page.keyboard.press("Escape")
    expect(prices).to_be_hidden()
    ann.page.get_by_role("link", name="Rules").click()
    expect(ann.page.locator("#rules .table-rules")).not_to_be_empty()


def test_preferences_apply_at_once_and_are_kept(ann):
    root = ann.page.locator("html")
    expect(root).to_have_class("plain")
    choose(ann, "Awning", "Striped")
    expect(root).to_have_class("striped")

    choose(ann, "Ask before resting", "Yes")
    ann.page.locator("[data-ask-before]").wait_for(state="attached")
    ann.settle().page.get_by_role("button", name="Rest").click()
    ann.page.get_by_role("dialog", name="Really rest?").get_by_role("button", name="No").click()
    assert ann.settle().version == 1
    ann.play({"action": "rest", "args": {}})

    with ann.page.expect_navigation():
        ann.page.get_by_role("button", name="Preferences").click()
        ann.page.get_by_label("Layout").select_option(label="Wide")
    ann.settle()
    expect(root).to_have_class("striped")
    assert ann.page.locator(".bazaar").get_attribute("style") == "width: 1500px"
    frame = ann.page.locator(".t-frame").bounding_box()
    assert ann.page.locator(".bazaar").bounding_box()["width"] == pytest.approx(
        frame["width"], abs=3
    )
    ann.play({"action": "show", "args": {"card": "fig1", "cell": 2}})


def test_safari_gets_its_class(look, table):
    page = look(table, table.players[0], user_agent=SAFARI).page
    expect(page.locator("html")).to_have_class("dj_safari plain")


def test_game_js_hooks_templates_and_own_elements(look, site):
    name = "<i>Eve & co"
    eve = site.guest(name)
    table = site.table("easel", start=False, players=2, bots=0)
    table.players[1].ok(f"{table.api}/leave")
    eve.ok(f"{table.api}/join")
    table.players[0].ok(f"{table.api}/start")
    table.players[1] = eve
    act(table, 1, "paint", angle=0)
    act(table, 1, "wait")

    seat = look(table, eve)
    page = seat.page
    assert seat.buttons == ["Sign", "Turn & tilt", "Paint"]
    page.get_by_role("button", name="Turn & tilt").click()
    page.get_by_role("button", name="Paint").click()
    assert seat.settle(4).buttons == ["Wait"]
    assert page.evaluate("calls") == [
        f"setup {name} false",
        "enter Paint",
        "painted 1 after 1",
        "leave Paint",
        "enter Dry",
    ]
    expect(page.locator("#palette p")).to_have_text(["1 at first", f"{name} at 0!"])
    expect(page.locator(".brush > *")).to_have_text(["!"])
    expect(page.locator("#strokes")).to_have_class("varnished count-2")
    assert sorted(page.locator("#strokes li").all_text_contents()) == ["", "0", "1"]
    assert seat.log[-1] == f"{name} paints"


def test_the_end_screen_and_a_rematch(ann, look, table):
    act(table, 2, "close")
    result = ann.settle(2).page.locator(".t-result")
    expect(result.get_by_role("heading")).to_have_text("Bob wins")
    expect(result.locator("li")).to_have_text(
        [re.compile(r"1\s+Bob\s+Winner\s+\(3 · 7\)\s+0 ¤"), re.compile(r"2\s+Ann\s+\(0 · 0\)")]
    )
    expect(ann.page.locator(".t-statistics")).to_contain_text("Lively")
    expect(ann.root).not_to_contain_text("Inner workings")
    assert ann.buttons == []
    assert_accessible(ann.page)

    table.players[1].ok(f"{table.api}/rematch")
    expect(ann.page.get_by_text("A rematch is waiting for you")).to_be_visible()
    ann.page.get_by_role("button", name="Rematch").click()
    ann.page.wait_for_url(lambda url: url != table.url)
    assert ann.settle().status == "You must trade"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_the_page_and_its_dialogs_are_accessible(look, table, width, scheme):
    ann = look(table, table.players[0], width=width, color_scheme=scheme)
    ann.marked("show", card="fig1").click()
    ann.marked("show", cell=5).click()
    ann.settle().marked("show", card="fig1").click()
    assert_accessible(ann.page)
    ann.open_tab("menu")
    for name in ("Preferences", "Quit"):
        ann.page.get_by_role("button", name=name).click()
        assert_accessible(ann.page)
        ann.page.keyboard.press("Escape")
