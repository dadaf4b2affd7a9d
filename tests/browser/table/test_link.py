"""A page on a bad link: cuts, lost messages, restarts, deploys and blocked WebSockets."""

import itertools
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from support.page_site import GAMES, Link, act
from support.server import Server
from support.table_page import TablePage
from turnery.views.render.patch import make_patch

REST = {"action": "rest", "args": {}}
PATIENCE = 30_000


@pytest.fixture
def link(new_page):
    page = new_page()
    made = Link(page)
    made.page = page
    return made


@pytest.fixture
def ann(link, site, table):
    return TablePage.open(link.page, site, table, table.players[0])


def wait_for_phase(seat, phase):
    expect(seat.root).to_have_attribute("data-phase", phase, timeout=PATIENCE)


def dropping_first(is_it):
    dropped = []

    def passed(message):
        if dropped or not is_it(message):
            return message
        dropped.append(message)
        return None

    return passed


def test_s9_a_cut_page_says_so_and_catches_up(ann, link, table):
    ann.page.evaluate("window.sameLoad = true")
    link.cut()
    ann.page.get_by_text("Out of touch").wait_for()
    version = act(table, 2, "bid", amount=20)
    ann.marked("show", card="fig1").click()
    assert ann.page.locator(".is-selected").count() == 0
    link.restore()
    assert ann.settle(version).log == ["Bob bids 20"]
    assert ann.page.get_by_text("Out of touch").is_hidden()
    ann.play(REST)
    assert ann.page.evaluate("sameLoad")


def test_s9_a_page_outlasts_a_restart_and_s18_reloads_for_new_game_files(tmp_path, new_page):
    games = shutil.copytree(GAMES / "bazaar", tmp_path / "games" / "bazaar")
    with Server(tmp_path, games=[games]) as server:
        table = server.table("bazaar")
        ann = TablePage.open(new_page(), server, table, table.players[0])
        ann.play(REST)
        ann.page.evaluate("window.sameLoad = true")
        server.kill()
        wait_for_phase(ann, "out-of-touch")
        server.start()
        ann.settle(act(table, 2, "rest")).play(REST)
        assert ann.log == ["Ann rests", "Bob rests", "Ann rests"]
        assert ann.page.evaluate("sameLoad")

        (games / "style.css").write_text("#broom { padding: 9px; }")
        with ann.page.expect_navigation(timeout=120_000):
            server.restart()
        expect(ann.settle().page.locator("#broom")).to_have_css("padding", "9px")


def test_s18_a_new_release_reloads_the_page_to_the_same_place(ann, link, table):
    def from_a_new_release(message):
        if '"release"' in message:
            link.incoming = lambda message: message
        return re.sub(r'"release": ?"\w+"', '"release":"newer"', message)

    link.incoming = from_a_new_release
    with ann.page.expect_navigation():
        link.cut()
        link.restore()
    assert ann.page.url == table.url
    ann.play(REST)


def test_a_patch_counts_characters_as_python_does_and_fits_one_text_only(ann):
    old = "🂡 <b>Zoë 🎲</b> holds the ace of spades\n🂢 <i>black</i>\nthe last line of all"
    new = "🂡 <b>Zoë 🎲</b> holds nothing\n🂣 <i>white</i>\n🎲</b> holds the ace of spades, too"
    applied = ann.page.evaluate(
        """async ([texts, patch]) => {
          const { applyPatch } = await import(document.querySelector("[href$='splice.js']").href);
          return texts.map((text) => applyPatch(text, JSON.parse(patch)));
        }""",
        [[old, old + "!"], json.dumps(make_patch(old, new))],
    )
    assert applied == [new, None]


def test_a_lost_update_is_noticed_at_the_next(ann, link, table):
    link.incoming = dropping_first(lambda message: message.startswith('42["update"'))
    act(table, 2, "show", card="fig2", cell=0)
    assert ann.settle(act(table, 2, "rest")).log == ["Bob shows fig2 at 0", "Bob rests"]


def test_a_silent_link_is_given_up(link, site, table):
    def hasty(message):
        return re.sub(r'"ping(Interval|Timeout)": ?\d+', r'"ping\1":750', message)

    link.incoming = hasty
    TablePage.open(link.page, site, table, table.players[0])
    link.incoming = lambda message: message
    for _ in range(300):
        if sum(message.startswith("40") for message in link.sent) > 1:
            return
        link.page.wait_for_timeout(100)
    pytest.fail("the page never connected again")


@pytest.mark.parametrize("lost", ["request", "answer"])
def test_s10_a_lost_move_is_pending_and_then_made_once(ann, link, table, lost):
    link.http = False
    if lost == "request":
        link.outgoing = dropping_first(lambda message: '["act"' in message)
    else:
        link.incoming = dropping_first(lambda message: message.startswith("43"))
    ann.page.get_by_role("button", name="Rest").click()
    wait_for_phase(ann, "pending")
    assert ann.page.get_by_text("Sending…").is_visible()
    assert ann.settle(2).log == ["Ann rests"]
    bodies = [json.loads(sent[sent.index("[") :])[1] for sent in link.sent if '["act"' in sent]
    assert len(bodies) > 1
    assert len({body["id"] for body in bodies}) == 1
    assert (table.picture()["version"], ann.refusal) == (2, "")


def test_s26_a_reason_stays_through_the_resync_and_input_waits(ann, link, table):
    link.incoming = lambda message: None if message.startswith('42["update"') else message
    act(table, 1, "eat", card="fig1")
    ann.marked("show", card="fig1").click()
    ann.marked("show", cell=0).click()
    wait_for_phase(ann, "out-of-touch")
    reason = "The table has changed since you chose that move"
    assert ann.refusal == reason
    ann.marked("show", card="kiwi1").click()
    assert ann.page.locator(".is-selected").count() == 0

    link.incoming = lambda message: message
    link.cut()
    link.restore()
    assert ann.settle(2).marked("show", card="fig1").count() == 0
    assert ann.page.get_by_text(reason).is_visible()


def test_without_websockets_the_page_polls(link, site, table):
    link.sockets = False
    ann = TablePage.open(link.page, site, table, table.players[0])
    ann.play({"action": "show", "args": {"card": "fig1", "cell": 1}})
    assert ann.settle(act(table, 2, "rest")).log == ["Ann shows fig1 at 1", "Bob rests"]
    table.players[1].ok(f"{table.api}/chat", {"text": "hi"})
    expect(ann.page.locator(".table-chat-lines p")).to_have_text(["Bob hi"], timeout=PATIENCE)
    assert link.sent == []


COUNT_ATTEMPTS = """
  window.attempts = { socket: [], fetch: [] };
  window.WebSocket = class {
    constructor() {
      attempts.socket.push(Date.now());
      setTimeout(() => this.onclose?.());
    }
    close() {}
  };
  window.fetch = async () => {
    attempts.fetch.push(Date.now());
    throw new TypeError("refused");
  };
"""


@pytest.mark.parametrize("where", ["table", "lobby"])
def test_a_page_that_finds_no_server_backs_off_with_jitter(new_page, site, table, where):
    page = new_page()
    page.clock.install()
    page.add_init_script(COUNT_ATTEMPTS)
    page.goto(table.url if where == "table" else site.url)
    page.clock.run_for(300_000)
    for times in page.evaluate("attempts").values():
        gaps = [later - earlier for earlier, later in itertools.pairwise(times)]
        assert gaps[0] < 3000 and len(gaps) < 40
        assert all(9000 < gap < 31_000 for gap in gaps[-8:])
        assert max(gaps[-8:]) - min(gaps[-8:]) > 500
