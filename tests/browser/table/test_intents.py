"""What a player means counts once, and nothing else does: chat, undo, drafts, looks and replays."""

from playwright.sync_api import expect

from support.page_site import Link, act
from support.table_page import TablePage

# Each time the page shows a version: the board's, the counter's and the address's.
WATCH_POSITIONS = """() => {
  window.positions = [];
  const number = (text) => Number(/\\d+/.exec(text)[0]);
  new MutationObserver(() => positions.push([
    document.querySelector(".t-table").dataset.version,
    document.querySelector(".table-replay output").textContent,
    new URLSearchParams(location.search).get("move"),
  ].map(number))).observe(document.body, { attributes: true, childList: true, subtree: true });
}"""


def linked(site, table, new_page):
    link = Link(page := new_page())
    return TablePage.open(page, site, table, table.players[0]), link


def say(view, text=None):
    if text:
        view.page.get_by_label("Message").fill(text)
    view.page.get_by_label("Message").press("Enter")


def test_a_chat_line_whose_answer_is_lost_is_said_once(site, table, new_page):
    ann, link = linked(site, table, new_page)
    said = lambda: site.sql("SELECT text FROM chat WHERE table_id = :id", id=table.id)  # noqa: E731
    link.incoming = lambda message: None
    say(ann, "hello")
    while not said():
        ann.page.wait_for_timeout(20)
    link.cut()
    expect(ann.page.locator(".table-chat .table-problem")).to_contain_text("could not be sent")
    link.http = True
    say(ann)
    link.incoming = lambda message: message
    link.restore()
    expect(ann.page.locator(".table-chat-lines p")).to_have_text(["Ann hello"])
    expect(ann.page.locator(".table-chat .table-problem")).to_be_empty()
    expect(ann.page.get_by_label("Message")).to_have_value("")
    say(ann, "hello")
    expect(ann.page.locator(".table-chat-lines p")).to_have_text(["Ann hello"] * 2)
    assert len(said()) == 2


def test_undo_counts_while_the_move_is_still_being_shown(look, table):
    ann = look(table, table.players[0], reduced_motion="no-preference")
    ann.settle(act(table, 1, "bid", amount=15))
    ann.root.evaluate("""(root) => {
      root.querySelector("form[data-action=bid] input").value = 20;
      root.querySelector("form[data-action=bid] button").click();
      root.querySelector(".t-undo").click();
    }""")
    ann.settle(4)
    assert table.picture()["view"]["players"][0]["score"] == 15


def test_a_half_made_move_outlasts_a_reload_but_not_its_prompt(ann, table):
    for card in ("lime1", "fig1"):
        ann.marked("give", cards=card).click()
    ann.page.reload()
    expect(ann.settle().root.locator(".is-selected")).to_have_text(["fig1", "lime1"])
    ann.page.get_by_role("button", name="Give").click()
    assert ann.settle(2).log == ["Ann gives lime1 then fig1"]
    ann.page.reload()
    expect(ann.settle().root.locator(".is-selected")).to_have_count(0)


def test_a_line_up_outlasts_a_reload_and_cannot_be_changed_in_a_replay(look, site):
    table = site.table("katulhu")
    view = look(table, table.players[0])
    toys = view.root.locator(".mine .toy")

    def order_after_a_swap():
        for index in (0, 5):
            view.press(toys.nth(index).element_handle())
        return order()

    def order():
        return toys.evaluate_all("toys => toys.map(toy => toy.dataset.toy)")

    dealt, swapped = order(), order_after_a_swap()
    view.page.reload()
    view.settle()
    assert order() == swapped != dealt

    view.page.goto(f"{table.url}/replay")
    assert "You" not in view.settle().status
    assert order_after_a_swap() == dealt
    expect(view.page.get_by_role("banner")).to_contain_text("Replay")
    view.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    view.page.get_by_role("button", name="Copy link").click()
    expect(view.page.get_by_role("button", name="Copied")).to_be_visible()
    copied = view.page.evaluate("navigator.clipboard.readText()")
    assert copied == f"{table.url}/replay?seat=1&move=1"


def test_quick_steps_keep_board_counter_and_address_together(look, table):
    for _ in range(8):
        act(table, 1, "toss")  # each has a pause
    replay = look(table, path="/replay", reduced_motion="no-preference")
    replay.page.evaluate(WATCH_POSITIONS)
    replay.page.get_by_role("button", name="Next move").click(click_count=7, delay=30)
    replay.settle(8)
    positions = replay.page.evaluate("positions")
    assert all(len(set(position)) == 1 for position in positions)
    assert positions[-1] == [8, 8, 8]


def test_looking_at_a_covered_card_or_a_tooltip_is_no_move(look, site):
    table = site.table("nine_up", 2, {"101": 3})
    me, seen = table.turn()
    other = 3 - seen["seat"]
    act(table, seen["seat"], "exchange", cell=1, player=other, their_cell=1)
    act(table, other, "flip", cell=5)
    version = act(table, seen["seat"], "draw")
    view = look(table, me, has_touch=True, is_mobile=True)
    view.prefer(100, 2)
    card, chip = view.marked("place", cell=1), view.root.locator(".peek [class*=sprite-chip]")
    expect(chip).to_be_hidden()
    card.tap()
    expect(chip).to_be_visible()
    assert view.settle().version == version

    card.dispatch_event("pointerover", {"pointerType": "touch"})
    expect(view.root.locator(".t-tooltip")).to_contain_text("You peeked")
    card.dispatch_event("click")
    assert view.settle().version == version

    card.tap()
    view.settle(version + 1)
