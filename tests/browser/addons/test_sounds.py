"""Sounds are decoded and played under the site's content policy."""

from support.page_site import act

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
