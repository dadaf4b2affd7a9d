"""Making moves from marks and buttons, by mouse, touch, keyboard and dragging."""

import re

import pytest
from playwright.sync_api import expect

from support.page_site import act

SELECTED = re.compile("is-selected")
EVERY_SHAPE = [
    ({"action": "rest", "args": {}}, "Ann rests"),
    ({"action": "draw", "args": {}}, "You draw nut"),
    ({"action": "show", "args": {"card": "kiwi1", "cell": 4}}, "Ann shows kiwi1 at 4"),
    ({"action": "eat", "args": {"card": "nut"}}, "Ann eats nut"),
    ({"action": "give", "args": {"cards": ["plum1", "fig1"]}}, "Ann gives plum1 then fig1"),
    ({"action": "sweep", "args": {"cell": 4}}, "Ann sweeps 4"),
    ({"action": "bid", "args": {"amount": 255}}, "Ann bids 255"),
    ({"action": "call", "args": {"side": "tails"}}, "Ann calls tails"),
    ({"action": "greet", "args": {"other": 2}}, "Ann greets seat 2"),
]


def card(seat, name):
    return seat.marked("show", card=name)


def cell(seat, number):
    return seat.marked("show", cell=number)


def button(seat, name):
    return seat.page.locator(".t-status").get_by_role("button", name=name)


def live(seat):
    return seat.page.locator(".is-live").evaluate_all(
        "(all) => all.map((each) => each.ariaLabel ?? each.textContent.trim())"
    )


@pytest.mark.parametrize("keyboard", [False, True])
def test_every_shape_of_action_can_be_played(ann, keyboard):
    for move, line in EVERY_SHAPE:
        ann.play(move, keyboard=keyboard)
        assert ann.log[-1] == line


def test_a_click_keeps_every_action_that_fits(ann):
    assert ann.buttons == [
        "Give0/2",
        "Bid",
        "Call heads",
        "Call tails",
        "Greet Bob",
        "Rest",
        "Draw",
        "Toss",
        "Close",
    ]
    card(ann, "fig1").click()
    assert ann.buttons[:2] == ["Eat fig1", "Give1/2"]
    assert live(ann) == [*(f"{n} empty" for n in range(5)), "kiwi1", "lime1", "plum1"]
    expect(cell(ann, 5)).to_have_class(re.compile("is-not-allowed"))
    expect(button(ann, "Give")).to_be_disabled()
    assert ann.version == 1


def test_a_selection_is_taken_back_by_escape_cancel_or_a_second_click(ann):
    fig = card(ann, "fig1")
    for take_back in (
        lambda: ann.page.keyboard.press("Escape"),
        button(ann, "Cancel").click,
        fig.click,
    ):
        fig.click()
        expect(fig).to_have_attribute("aria-pressed", "true")
        take_back()
        expect(ann.page.locator(".is-selected")).to_have_count(0)


def test_a_pick_toggles_counts_and_stops_when_full(ann):
    for name in ("lime1", "fig1", "plum1"):
        card(ann, name).click()
    expect(card(ann, "plum1")).not_to_have_class(SELECTED)
    expect(card(ann, "fig1")).to_have_attribute("data-order", "2")
    card(ann, "lime1").click()
    card(ann, "plum1").click()
    button(ann, "Give").click()
    assert ann.settle(2).log == ["Ann gives fig1 then plum1"]


def test_an_action_with_a_mark_of_its_own_is_armed_first_and_confirm_waits(ann):
    cell(ann, 2).click()
    expect(ann.page.locator(".is-selected")).to_have_count(0)
    ann.page.locator("#broom").click()
    cell(ann, 2).click()
    assert ann.settle().version == 1
    button(ann, "Sweep").click()
    assert ann.settle(2).log == ["Ann sweeps 2"]


def test_an_illegal_move_is_sent_for_its_reason(ann):
    card(ann, "fig1").click()
    cell(ann, 5).click()
    expect(ann.page.get_by_role("alert").first).to_have_text("That corner is in the shade")
    assert ann.settle().version == 1
    ann.page.get_by_role("button", name="Dismiss").click()
    assert ann.refusal == ""


def test_a_piece_is_dragged_onto_its_target(ann):
    card(ann, "lime1").drag_to(cell(ann, 3))
    assert ann.settle(2).log == ["Ann shows lime1 at 3"]
    expect(ann.page.locator(".is-dragged, .is-selected")).to_have_count(0)


def test_touch_on_a_narrow_screen(look, table):
    phone = look(table, table.players[0], width=360, height=720, has_touch=True)
    card(phone, "plum1").tap()
    cell(phone, 0).tap()
    assert phone.settle(2).log == ["Ann shows plum1 at 0"]
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_grid_is_one_tab_stop_with_arrow_keys(ann):
    card(ann, "fig1").click()
    expect(ann.page.locator(".t-grid [tabindex='0']")).to_have_count(1)
    cell(ann, 0).focus()
    for key, number in [
        ("ArrowRight", 1),
        ("ArrowDown", 4),
        ("ArrowDown", 4),
        ("End", 5),
        ("ArrowUp", 2),
    ]:
        ann.page.keyboard.press(key)
        expect(cell(ann, number)).to_be_focused()


def test_focus_passes_to_a_neighbour_when_its_card_is_gone(ann, table):
    card(ann, "kiwi1").focus()
    ann.settle(act(table, 1, "eat", card="kiwi1"))
    expect(card(ann, "lime1")).to_be_focused()


def test_a_half_made_move_and_the_focus_outlast_what_others_do(ann, table):
    card(ann, "kiwi1").click()
    ann.page.locator(".t-buttons").get_by_role("button", name="Eat").focus()
    act(table, 2, "toss")
    ann.settle(act(table, 2, "show", card="fig2", cell=0))
    expect(card(ann, "kiwi1")).to_have_class(SELECTED)
    expect(button(ann, "Eat kiwi1")).to_be_focused()


def test_undo_is_offered_only_where_it_is_allowed(ann):
    expect(button(ann, "Undo")).to_be_hidden()
    version = ann.play({"action": "bid", "args": {"amount": 10}})
    button(ann, "Undo").click()
    expect(ann.settle(version + 1).page.locator(".t-score").first).to_have_text("0 ¤")
    expect(button(ann, "Undo")).to_be_hidden()


def test_a_spectator_has_nothing_to_press_and_sees_no_hand(look, table):
    act(table, 1, "draw")
    watcher = look(table)
    expect(watcher.page.locator("html")).to_have_class(re.compile("spectatorMode"))
    assert (watcher.buttons, live(watcher), watcher.status) == ([], [], "Others must trade")
    assert not re.search(r"fig1|fig2|>nut<", watcher.page.content())
