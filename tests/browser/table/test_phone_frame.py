"""What the frame gives a game that has done nothing for phones."""

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible

PHONE = {"width": 360, "height": 640, "has_touch": True}


def show(table, seat, card, cell):
    move = {"action": "show", "args": {"card": card, "cell": cell}}
    table.players[seat - 1].act(table.id, move)


def badge(view, tab):
    return view.root.locator(f"[data-tab={tab}] .t-badge:visible")


@pytest.fixture
def phone(look, table):
    return look(table, table.players[0], **PHONE)


def test_tabs_count_what_is_new_and_open_over_the_board(phone, table):
    bob, page = table.players[1], phone.page
    show(table, 2, "fig2", 0)
    show(table, 2, "kiwi2", 1)
    bob.ok(f"{table.api}/chat", {"text": "hello"})
    bob.ok(f"{table.api}/abandon", {})
    for tab, text in [("log", "2"), ("chat", "1"), ("menu", "!")]:
        expect(badge(phone, tab)).to_have_text(text)

    for tab, part in [
        ("log", ".t-log li"),
        ("chat", ".table-chat-lines p"),
        ("menu", ".table-vote"),
    ]:
        phone.open_tab(tab)
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
        expect(page.locator(".t-description")).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.locator(".t-board")).to_be_visible()
    phone.open_tab("players")
    expect(page.locator(".t-panel-game").last).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Rules").tap()
    expect(page.locator("#rules")).to_be_visible()
    expect(badge(phone, "log")).to_have_count(0)

    page.reload()
    expect(page.locator(".table-chat-lines p")).to_have_count(1)
    expect(badge(phone, "chat")).to_have_count(0)


def test_the_moves_since_ones_own_are_marked_also_after_coming_back(phone, table):
    page = phone.page
    marked = page.locator("[data-last-move]")
    show(table, 2, "lime2", 2)
    show(table, 1, "fig1", 0)
    expect(marked).to_have_text(["fig1"])
    expect(page.locator(".t-latest p > *")).to_have_text(["Bob shows lime2 at 2"])
    show(table, 2, "fig2", 0)
    show(table, 2, "kiwi2", 1)
    for _visit in range(2):
        expect(marked).to_have_text(["fig2", "kiwi2"])
        expect(page.locator(".t-log .is-new")).to_have_text(
            ["Bob shows kiwi2 at 1", "Bob shows fig2 at 0"]
        )
        expect(badge(phone, "log")).to_have_text("2")
        page.reload()
    phone.settle().open_tab("log")
    page.get_by_role("link", name="Watch").tap()
    expect(page.locator(".t-board .plot .t-card")).to_have_text(["fig1", "lime2"])
    page.get_by_role("button", name="Next move").tap()
    expect(marked).to_have_text(["fig2"])

    page.go_back()
    table.players[1].act(table.id, {"action": "rest", "args": {}})
    phone.settle(6).close_tab()
    table.players[1].act(table.id, {"action": "sweep", "args": {"cell": 2}})
    expect(page.locator(".t-cell[data-last-move]")).to_have_attribute("data-cell", "2")


def test_a_refusal_leaves_the_board_clear_and_a_score_leads_to_its_player(phone):
    page = phone.page
    phone.marked("show", card="fig1").tap()
    phone.marked("show", cell=5).tap()
    expect(page.locator(".t-refusal")).to_contain_text("in the shade")
    stage = page.locator(".t-stage").bounding_box()
    assert page.locator(".t-refusal").bounding_box()["y"] >= stage["y"] + stage["height"]

    page.set_viewport_size({"width": 640, "height": 240})
    for seat in (2, 1):
        page.locator(f".t-panel.seat-{seat}").tap()
        expect(page.locator(f".t-player.seat-{seat}")).to_be_in_viewport(ratio=0.99)


def test_a_newcomer_is_introduced_once(site, look):
    table = site.table("reversi", options={100: 2})
    ann, bob = (look(table, person, **PHONE) for person in table.players)
    expect(ann.root.locator(".t-introduction")).to_contain_text("Choose a ringed square")
    ann.play(table.turn()[1]["moves"][0])
    expect(ann.root.locator(".t-introduction")).to_be_hidden()
    bob.page.get_by_role("button", name="Got it").tap()
    bob.page.reload()
    expect(bob.settle().root.locator(".t-introduction")).to_be_hidden()

    table.players[0].ok(f"{table.api}/resign")
    again = site.seat(table.players, "reversi", 2)
    assert look(again, again.players[0]).root.locator(".t-introduction").count() == 0
