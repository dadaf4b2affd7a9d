"""Sounds are decoded and played under the site's content policy."""

from playwright.sync_api import expect

from support.page_site import act
from support.table_page import TablePage

# The two files differ in length.
LISTEN = """
window.heard = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  heard.push(this.buffer.duration < 0.15 ? "rolled" : "whispered");
  start.call(this);
};
window.decoded = 0;
const decode = AudioContext.prototype.decodeAudioData;
AudioContext.prototype.decodeAudioData = function (bytes) {
  return decode.call(this, bytes).finally(() => decoded++);
};
"""
BLOCK_SOCKETS = """
window.WebSocket = class {
  constructor() { setTimeout(() => this.onclose?.()); }
  close() {}
};
"""


def wake(seat):
    seat.page.locator(".t-description").click()
    seat.page.wait_for_function("() => decoded === 2")
    return seat


def heard(seat, count):
    seat.page.wait_for_function("(count) => heard.length >= count", arg=count)
    return seat.page.evaluate("heard.splice(0)")


def test_a_viewer_hears_what_they_are_told_unless_muted(look, table):
    act(table, 1, "play", card="lamp")
    ann, bob = wake(look(table, 1, LISTEN)), wake(look(table, 2, LISTEN))
    act(table, 1, "play", card="lamp")
    act(table, 1, "reroll", which=[0, 1, 2])
    assert heard(ann, 2) == ["whispered", "rolled"]
    assert heard(bob, 1) == ["rolled"]

    ann.page.get_by_role("button", name="Preferences").click()
    ann.page.get_by_label("Play the game’s sounds").uncheck()
    ann.settle(act(table, 1, "reroll", which=[0]))
    ann.page.get_by_label("Play the game’s sounds").check()
    act(table, 1, "play", card="lamp")
    assert heard(ann, 1) == ["whispered"]


def test_a_page_that_polls_hears_the_next_move_but_not_the_one_before(look, table):
    act(table, 1, "play", card="lamp")
    bob = wake(look(table, 2, LISTEN + BLOCK_SOCKETS))
    act(table, 1, "reroll", which=[0])
    assert heard(bob, 1) == ["rolled"]


def test_a_replay_plays_each_step_forwards_unless_muted(rollers, new_page, table):
    act(table, 1, "play", card="lamp")
    act(table, 1, "reroll", which=[0])
    last = act(table, 1, "play", card="lamp")
    page = new_page()
    page.add_init_script(LISTEN)
    ann = wake(TablePage.open(page, rollers, table, table.players[0], f"/replay?move={last - 2}"))
    switch = page.get_by_label("Play the game’s sounds")
    switch.uncheck()
    page.locator("[data-go=next]").click()
    ann.settle(last - 1)
    switch.check()
    page.locator("[data-go=next]").click()
    assert heard(ann, 1) == ["whispered"]
    switch.uncheck()
    page.reload()
    ann.settle(last)
    expect(switch).not_to_be_checked()
