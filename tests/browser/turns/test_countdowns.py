"""The countdowns before a turn ends and before a pass. The tests move the page's clock."""

import json

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.clients import wait_until
from support.page_site import Link, act
from support.parley import DAILY, NOBODY, SPEED, WALL, stop_time

NOTE_COMMANDS = """
  window.commands = [];
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (text) {
    if (/"(act|standing)"/.test(text)) commands.push(text.slice(text.indexOf("[")));
    send.call(this, text);
  };
"""


@pytest.fixture
def still(look, new_page):
    """Opens a seat's page, on which time stands still."""

    def open_page(table, seat):
        page = new_page()
        page.clock.install()
        page.add_init_script(NOTE_COMMANDS)
        seen = look(table, seat, page)
        stop_time(page)
        return page, seen

    return open_page


def button(page, name):
    return page.locator(".t-status").get_by_role("button", name=name, exact=True)


def sent_within(page, milliseconds):
    page.clock.run_for(milliseconds)
    commands = map(json.loads, page.evaluate("commands.splice(0)"))
    return [body.get("action") or body["answer"] for _name, body in commands]


def active(table):
    return table.players[0].picture(table.id)["active"]


def test_a_turn_ends_after_a_countdown_that_can_be_cancelled_or_cut_short(parley, still):
    table = parley.table("parley", options={SPEED: DAILY})
    page, _ann = still(table, 1)
    for cancel in (button(page, "Cancel").click, lambda: page.keyboard.press("Escape")):
        button(page, "End turn").click()
        expect(page.locator(".t-timer:visible")).to_have_text("Your turn ends in 5 s")
        cancel()
        expect(button(page, "End turn")).to_be_focused()
        assert sent_within(page, 5500) == []
    button(page, "End turn").click()
    assert [sent_within(page, 4999), sent_within(page, 1)] == [[], ["end_turn"]]

    page.clock.resume()
    wait_until(lambda: active(table) == [2])
    act(table, 2, "end_turn")
    button(page, "End turn").click()
    page.keyboard.press("Enter")
    assert sent_within(page, 0) == ["end_turn"]


def test_the_countdown_is_switched_off_for_all_tables(parley, look):
    first = parley.table("parley", options={SPEED: DAILY})
    page = look(first, 1).page
    button(page, "End turn").click()
    with page.expect_response("**/confirm-turn"):
        button(page, "Don’t ask again").click()
    wait_until(lambda: active(first) == [2])

    second = parley.seat(first.players, "parley", 2, {SPEED: DAILY})
    ann = look(second, 1)
    button(ann.page, "End turn").click()
    assert ann.root.get_attribute("data-phase") != "confirming"
    ann.settle(2).page.get_by_role("button", name="Preferences").click()
    with ann.page.expect_response("**/confirm-turn"):
        ann.page.get_by_label("Count down before").click()
    page.reload()
    expect(page.locator("#confirm-turn")).to_be_checked()


def test_leaving_during_the_countdown_sends_the_move(parley, still):
    table = parley.table("parley", options={SPEED: DAILY})
    page, _ann = still(table, 1)
    button(page, "End turn").click()
    page.goto(parley.url + "/healthz")
    wait_until(lambda: active(table) == [2])


def test_a_move_that_was_lost_on_leaving_is_sent_on_the_next_visit(parley, look, new_page):
    table, page = parley.table("parley", options={SPEED: DAILY}), new_page()
    link = Link(page)
    look(table, 1, page)
    link.outgoing = lambda message: '"act"' not in message and message
    page.evaluate("window.fetch = () => new Promise(() => {}); null")
    button(page, "End turn").click()
    page.goto(parley.url + "/healthz")
    assert active(table) == [1]
    link.outgoing = lambda message: message
    look(table, 1, page).settle(2)
    assert active(table) == [2]


@pytest.mark.parametrize(
    ("wall", "press", "answer"),
    [
        (2, None, "pass"),
        (NOBODY, None, "pass"),
        (NOBODY, "Pass", "pass"),
        (2, "Never react", "never"),
    ],
)
def test_an_asked_page_answers_at_the_same_moment(parley, still, wall, press, answer):
    table = parley.table("parley", options={WALL: wall})
    page, _bob = still(table, 2)
    act(table, 1, "attack")
    expect(page.locator(".t-timer:visible")).to_have_text("Passing in 2 s")
    assert sent_within(page, 500) == []
    if press:
        button(page, press).click()
    assert [sent_within(page, 1499), sent_within(page, 1)] == [[], [answer]]
    wait_until(lambda: active(table) == [1])


def test_a_player_stops_the_countdown_to_think(parley, still):
    table = parley.table("parley")
    page, bob = still(table, 2)
    act(table, 1, "attack")
    button(page, "Let me think").click()
    assert sent_within(page, 5000) == []
    page.clock.resume()
    assert_accessible(page)
    button(page, "Show a wall").click()
    assert bob.settle(3).log == ["Bob shows a wall"]


def test_a_turn_based_table_waits_for_the_answer(parley, still):
    table = parley.table("parley", options={SPEED: DAILY})
    act(table, 1, "attack")
    page, _bob = still(table, 2)
    assert sent_within(page, 5000) == []
    button(page, "Always react").click()
    assert sent_within(page, 0) == ["always"]
    expect(page.get_by_label("Walls")).to_have_value("always")


def test_standing_answers_leave_a_half_made_move_alone(parley, look):
    table = parley.table("parley")
    ann = look(table, 1)
    ann.marked("name", colour="red").click()
    field = ann.page.get_by_role("textbox", name="Name")
    field.fill("half")
    ann.page.get_by_label("Walls").select_option("never")
    ann.settle(2)
    table.players[1].ok(f"{table.api}/standing", {"state": "Defend", "answer": "always"})
    ann.settle(3)
    expect(field).to_have_value("half")
    expect(ann.page.get_by_label("Walls")).to_have_value("never")
    assert table.players[0].picture(table.id)["standing"][0]["answer"] == "never"

    button(ann.page, "Cancel").click()
    button(ann.page, "End turn").click()  # in real time it needs no confirming
    assert ann.root.get_attribute("data-phase") != "confirming"
    ann.settle(4)
