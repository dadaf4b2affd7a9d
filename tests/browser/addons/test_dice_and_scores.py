"""Dice, rising points, the last round and the score sheet, on the page."""

from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.page_site import act

WATCH = """
window.rolled = [];
window.risen = [];
const animate = Element.prototype.animate;
Element.prototype.animate = function (...given) {
  if (this.matches(".t-die")) rolled.push(this.querySelector(".visually-hidden").textContent);
  if (this.matches(".t-rising")) risen.at(-1).moves = true;
  return animate.apply(this, given);
};
const append = Element.prototype.append;
Element.prototype.append = function (...nodes) {
  if (nodes[0]?.matches?.(".t-rising")) risen.push({ node: nodes[0], moves: false });
  append.apply(this, nodes);
};
"""
RISEN = """risen.splice(0).map(({ node, moves }) =>
  [node.textContent, node.firstChild.className, moves, parseFloat(node.style.left)])"""
MOVING = {"reduced_motion": "no-preference"}


def said(seat):
    return seat.page.locator(".t-announcer p").all_text_contents()


def centre(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2


def test_picked_dice_roll_onto_the_same_face_but_not_on_a_load_or_when_turned(look, table):
    ann = look(table, script=WATCH, **MOVING)
    for _ in range(2):
        ann.play({"action": "reroll", "args": {"which": [1, 4]}})
        assert ann.page.evaluate("rolled.splice(0)") == ["Die 2:", "Die 5:"]
    assert said(ann).count("Rolled: 2, 5") == 2
    assert ann.page.locator(".t-flash, .is-rolling").count() == 0
    ann.settle(act(table, 1, "play", card="lamp"))
    expect(ann.marked("reroll", which=0)).to_have_accessible_name("Die 1: 6")
    assert ann.page.evaluate("rolled") == []
    ann.page.reload()
    assert ann.settle().page.evaluate("rolled") == []


def test_dice_are_picked_by_key_or_touch_and_keep_still_if_asked(look, table):
    ann = look(table, script=WATCH, has_touch=True, width=360)
    ann.play({"action": "reroll", "args": {"which": [0, 2]}}, keyboard=True)
    assert "Rolled: 1, 3" in said(ann)
    ann.marked("reroll", which=5).tap()
    assert_accessible(ann.page)
    ann.page.get_by_role("button", name="Roll these again").tap()
    expect(ann.marked("reroll", which=5)).to_contain_class("is-rolled")
    assert ann.page.evaluate("rolled") == []


def test_points_rise_in_each_pause_and_once_for_a_key(look, table):
    bob = look(table, 2, WATCH, **MOVING)
    bob.settle(act(table, 1, "score"))
    risen = bob.page.evaluate(RISEN)
    assert [each[:3] for each in risen] == [["−1", "seat-2", True], *[["+3", "seat-1", True]] * 2]
    assert abs(risen[0][3] - centre(bob.page.locator(".t-panel.seat-2"))) < 2
    assert abs(risen[1][3] - centre(bob.page.locator(".t-cell[data-cell='1']"))) < 2
    assert [said(bob).count(each) for each in ("Ann +3", "Last round", "Rolled: Sun")] == [2, 1, 1]
    bob.settle(act(table, 1, "play", card="lamp"))
    assert bob.page.evaluate(RISEN) == []
    bob.page.reload()
    assert bob.settle().page.evaluate(RISEN) == []
    expect(bob.page.locator(".t-last-round")).to_be_visible()


def test_the_end_screen_has_the_sheet_and_no_banner(look, rollers):
    table = rollers.table("rollers", players=4)
    ann = look(table, script=WATCH, width=360)
    ann.settle(act(table, 1, "score"))
    assert [each[2] for each in ann.page.evaluate(RISEN)] == [False] * 3
    ann.settle(act(table, 1, "end"))
    rows = ann.page.get_by_role("table", name="Score sheet").locator("tbody tr, tfoot tr")
    assert [" ".join(row.split()) for row in rows.all_inner_texts()] == [
        "Even dice 3 0 0 0",
        "Odd dice 3 0 0 0",
        "Other 0 0 2 0",
        "Total 6 0 2 0",
        "Team 6 2",
    ]
    expect(ann.page.locator(".t-last-round")).to_be_hidden()
    assert ann.page.evaluate("document.documentElement.scrollWidth") == 360
    assert_accessible(ann.page)
