"""The people at a table: chat, watchers, being told of a turn, leaving, and the replay."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.page_site import GAMES, act
from support.server import Server
from support.table_page import TablePage

NORMAL, NO_CLOCK = 1, 9

LISTEN = """
  window.heard = [];
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (time) { heard.push("note"); start.call(this, time); };
  window.Notification = class {
    static requestPermission = async () => "granted";
    constructor(title) { heard.push(title); }
    close() {}
  };
  document.hasFocus = () => false;
"""


def say(seat, text):
    seat.page.get_by_label("Message").fill(text)
    seat.page.keyboard.press("Enter")


def chat(seat):
    return seat.page.locator(".table-chat-lines p")


def depart(seat, how):
    seat.page.get_by_role("button", name="Quit").click()
    seat.page.get_by_role("dialog").get_by_role("button", name=how).click()


def test_s25_chat_has_a_stated_audience_and_watchers_are_named(ann, look, site, table):
    watcher = look(table, site.guest("Wendy"))
    site.anonymous().socket().watch(table.id)
    expect(ann.page.locator(".table-watchers")).to_have_text("Watching: Wendy, anonymous (1)")
    expect(ann.page.get_by_label("Message")).to_have_accessible_description(
        re.compile("Only the players")
    )
    say(ann, "<b>hello</b>")
    expect(chat(ann)).to_have_text(["Ann <b>hello</b>"])
    say(watcher, "psst")
    expect(chat(watcher)).to_have_text(["Wendy psst"])
    table.players[1].ok(f"{table.api}/chat", {"text": "hi"})
    expect(chat(ann)).to_have_text(["Ann <b>hello</b>", "Bob hi"])


def test_s27_a_draft_survives_panels_moves_and_a_reload(ann, table):
    draft = ann.page.get_by_label("Message")
    draft.fill("half a thou")
    ann.page.locator(".table-chat summary").click()
    table.players[1].ok(f"{table.api}/chat", {"text": "hi"})
    expect(ann.page.locator(".table-chat .badge")).to_have_text("1")
    ann.page.locator(".table-chat summary").click()
    draft.focus()
    ann.settle(act(table, 2, "toss"))
    expect(draft).to_be_focused()
    ann.page.reload()
    expect(draft).to_have_value("half a thou")


def test_a_turn_is_told_by_title_sound_and_notification(site, new_page):
    table, page = site.table("easel"), new_page()
    page.add_init_script(LISTEN)
    bob = TablePage.open(page, site, table, table.players[1])

    def turn_of(seat):
        act(table, seat, "paint", angle=0)
        bob.settle(act(table, seat, "wait"))
        return page.evaluate("heard.splice(0)")

    page.get_by_role("button", name="Preferences").click()
    assert turn_of(1) == ["note", "note"]
    assert page.title().startswith("● Your turn · Easel")
    assert turn_of(2) == []
    assert page.title().startswith("Easel")
    page.get_by_label("Play a sound").uncheck()
    page.get_by_label("Show a notification").check()
    assert turn_of(1) == ["Your turn"]
    page.reload()
    expect(page.get_by_label("Play a sound")).not_to_be_checked()


def test_resigning_ends_a_game_of_two(ann):
    depart(ann, "Resign")
    expect(ann.page.locator(".t-result h2")).to_have_text("Bob wins")
    expect(ann.page.locator(".t-description")).to_be_hidden()
    assert ann.buttons == []


def test_a_leaver_is_shown_as_a_stand_in(look, site):
    table = site.table("easel")
    bob = look(table, table.players[1])
    depart(bob, "Leave")
    expect(
        bob.page.locator(".t-panel[data-seat='2']").get_by_text("Stand-in", exact=True)
    ).to_be_visible()
    expect(bob.page.get_by_role("button", name="Quit")).to_be_hidden()


def test_namesakes_are_told_apart_and_the_ways_out_follow_the_table(look, site):
    table = site.seat([site.guest("Sam"), site.guest("Sam")], "reversi", 2)  # a stand-in waits
    sam = look(table, table.players[0])
    expect(sam.page.locator(".t-panel-name")).to_have_text(["Sam (1)", "Sam (2)"])
    table.players[1].ok(f"{table.api}/chat", {"text": "bye"})
    expect(chat(sam)).to_have_text(["Sam (2) bye"])
    assert (
        chat(sam).locator("b").evaluate("b => getComputedStyle(b, '::after').content") == '"Guest"'
    )
    table.players[1].ok(f"{table.api}/leave")
    depart(sam, "Claim the win")
    expect(sam.page.locator(".t-result h2")).to_have_text("You win")


def test_abandoning_takes_everyone(ann, look, table):
    bob = look(table, table.players[1])
    depart(ann, "Propose to abandon")
    expect(ann.page.get_by_role("button", name="Withdraw")).to_be_visible()
    expect(bob.page.locator(".table-vote p")).to_have_text("In favour of abandoning this game: Ann")
    bob.page.get_by_role("button", name="Agree to abandon").click()
    expect(ann.page.locator(".t-result h2")).to_have_text("This game was abandoned")
    assert ann.buttons == []


@pytest.mark.parametrize(("speed", "seconds"), [(NORMAL, 1000), (NO_CLOCK, 8 * 86_400)])
def test_a_late_player_can_be_replaced(tmp_path, new_page, speed, seconds):
    with Server(tmp_path, games=[GAMES]) as server:
        table = server.table("easel", options={"200": speed})
        server.stop()
        with closing(sqlite3.connect(server.data / "turnery.sqlite3")) as database, database:
            database.execute("UPDATE site SET uptime = uptime + ?", [seconds])
        bob = TablePage.open(new_page(), server.start(), table, table.players[1])
        late = bob.page.locator(".t-panel[data-seat='1']")
        expect(late.get_by_role("timer")).to_contain_text(["−"] if speed == NORMAL else [])
        late.get_by_role("button", name="Replace with a stand-in").click()
        bob.page.get_by_role("button", name="Yes").click()
        expect(late.get_by_text("Stand-in", exact=True)).to_be_visible()


def test_a_finished_game_is_replayed_from_any_seat(look, table):
    act(table, 2, "draw")
    act(table, 1, "toss")
    act(table, 1, "close")
    replay = look(table, path="/replay?seat=2&move=2")
    page = replay.page
    assert replay.log == ["You draw nut"]
    expect(page.locator(".t-hand .t-card")).to_have_count(5)
    assert (replay.buttons, page.locator(".is-live").count()) == ([], 0)
    assert_accessible(page)

    page.get_by_role("button", name="Next move").click()
    assert replay.settle(3).log == ["You draw nut", "Ann tosses", "Ann catches"]
    assert page.url.endswith("seat=2&move=3")
    page.get_by_role("button", name="First move").click()
    expect(page.locator(".t-hand .t-card")).to_have_count(4)
    page.get_by_role("button", name="Play through").click()
    expect(replay.settle(4).page.locator(".t-result h2")).to_have_text("Ann wins")

    page.get_by_label("Seen by").select_option(label="Ann")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".t-hand")).to_contain_text("fig1")
    assert replay.settle(4).log == ["Ann tosses", "Ann catches"]


def test_a_running_game_has_history_only_as_the_viewer_saw_it(look, site, table):
    act(table, 2, "draw")
    ann = table.players[0]
    for path in ("/replay?seat=2", "/replay/2?seat=2", "/replay/2?seat=2&step=1"):
        for visitor in (ann, site.anonymous()):
            assert visitor.get(f"/tables/{table.id}{path}").status_code == 403
    assert ann.get(f"/tables/{table.id}/result").status_code == 404
    for path in ("/replay/0", "/replay/99", "/replay/x", "/replay?seat=9"):
        assert 400 <= ann.get(f"/tables/{table.id}{path}").status_code < 500
    history = look(table, ann, "/replay?move=2")
    expect(history.page.get_by_label("Seen by").locator("option")).to_have_text(
        ["Ann", "A spectator"]
    )
    assert not re.search("fig2|>nut<", history.page.content() + "".join(ann.received))
