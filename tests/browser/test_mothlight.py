"""Mothlight, played through its page."""

import re

from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.recording import record
from support.table_page import TablePage

SHORT = {"100": 1}


def entry(table, seat):
    """What this seat knows of itself."""
    return table.players[seat - 1].picture(table.id)["view"]["players"][seat - 1]


def places_with(view, picture):
    cells = view.root.locator(f".garden .t-cell:has(.lights .sprite-{picture})")
    return cells.evaluate_all("cells => cells.map(cell => Number(cell.dataset.cell))")


def say(view, text):
    view.page.get_by_label("Message").fill(text)
    view.page.keyboard.press("Enter")
    expect(view.page.locator(".table-chat-lines")).to_contain_text(text)


def winning_move(table, seat, view):
    """Each team finds its moon. The Lunas steal the Tigers' too, and the Tigers get burnt."""
    if view["state"] == "WriteClues":
        return {"action": "clue", "args": {"text": f"<i>hint{view['round']}{seat}"}}
    if view["state"] == "Snuff":
        return {"action": "snuff", "args": {"places": entry(table, seat % 2 + 1)["candles"][:3]}}
    guide = entry(table, view["args"]["guide"])
    is_lured = guide["team"] == 1 and seat % 2 == 0
    return {"action": "fly", "args": {"place": guide["candles"][0] if is_lured else guide["moon"]}}


def test_a_night_is_played_to_the_end(served, new_page):
    table = served.table("mothlight", 4, SHORT)
    phone = TablePage.open(new_page(360, 640), served, table, table.players[0])
    partner = TablePage.open(new_page(color_scheme="dark"), served, table, table.players[2])
    pages = {1: phone, 3: partner}
    assert_accessible(phone.page)
    expect(phone.root.locator(".t-text input")).to_be_in_viewport(ratio=1)
    expect(phone.root.locator(".garden")).to_be_in_viewport(ratio=1)

    word = table.picture()["view"]["garden"][0]
    phone.root.locator(".t-text input").fill(f"{word[0].upper()}\u200b{word[1:]}")
    phone.page.keyboard.press("Enter")
    expect(phone.root.locator(".t-refusal p")).to_contain_text(f"“{word}” is in the garden")
    say(partner, "mind the candles")
    expect(phone.page.locator(".table-chat-lines p")).to_have_text(["Team Cleo mind the candles"])

    made = set()
    while (picture := table.picture())["status"] == "playing":
        seat, view = picture["active"][0], picture["view"]
        move = winning_move(table, seat, view)
        # Each kind of move once on each page. Waiting out every flight would take a minute.
        if seat not in pages or (seat, move["action"]) in made:
            table.players[seat - 1].act(table.id, move)
            continue
        made.add((seat, move["action"]))
        if move["action"] != "clue" or view["round"] > 1:
            pages[seat].page.reload()
        pages[seat].settle(picture["version"]).play(move, keyboard=seat == 1)
        if (seat, move["action"]) == (1, "fly"):
            expect(phone.root.locator(".flights .said")).to_have_text(["<i>hint11"])
            assert_accessible(phone.page)

    assert made == {(1, "clue"), (1, "fly"), (1, "snuff"), (3, "clue"), (3, "fly")}
    for view in pages.values():
        view.page.reload()
        expect(view.page.get_by_role("heading", name="Lunas win")).to_be_visible()
        expect(view.root.locator(".side strong")).to_have_text(["27", "11"])
        assert_accessible(view.page)
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360


def test_nobody_receives_the_other_teams_secrets(served, new_page):
    table = served.table("mothlight", 6, SHORT)
    ann, bob, cleo, dev, _edda, finn = table.players
    viewers = []
    for person in (cleo, None):
        received = record(page := new_page())
        viewers.append((TablePage.open(page, served, table, person), received, person))
    tiger = TablePage.open(new_page(), served, table, dev)
    say(tiger, "tigers-only")
    say(viewers[0][0], "lunas-only")
    ann.act(table.id, {"action": "clue", "args": {"text": "round"}})
    bob.act(table.id, {"action": "clue", "args": {"text": "sharp"}})
    dev.act(table.id, {"action": "fly", "args": {"place": 7}})
    version = finn.act(table.id, {"action": "fly", "args": {"place": 9}})
    assert places_with(tiger.settle(version), "candle") == entry(table, 2)["candles"]
    expect(tiger.root.locator(".perch .sprite-tiger")).to_have_count(2)

    for view, received, person in viewers:
        view.settle(version)
        live = received()
        view.page.reload()
        view.settle()
        text = received()
        assert places_with(view, "candle") == (entry(table, 3)["candles"] if person else [])
        assert places_with(view, "moon") == []
        expect(view.root.locator(".perch .sprite")).to_have_count(0)
        assert "tigers-only" not in text
        assert ("lunas-only" in live) == bool(person)
        # No view is sent, so a secret could only travel as one of these drawings.
        assert not re.search(
            r'is-moon|"(candles|moon|perch)\\?"\s*:|label=\\?"(Dev|Finn)\\?"', text
        )
        assert ("Your candle" in text) == ("is-lit" in text) == bool(person)

        players = (person or served.anonymous()).picture(table.id)["view"]["players"]
        for field, seats in {"candles": [1, 3, 5], "perch": [1, 3, 5], "moon": [3]}.items():
            assert [each["seat"] for each in players if field in each] == (seats if person else [])
