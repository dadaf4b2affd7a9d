"""Typing an argument in the status bar."""

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.page_site import act


@pytest.fixture
def table(parley):
    table = parley.table("parley", 3)
    act(table, 1, "confer")
    return table


def test_a_text_and_a_number_are_one_form_that_fits_a_phone(look, table):
    ann = look(table, 1, width=360)
    field = ann.page.get_by_role("textbox", name="Give the clue")
    field.fill("<b>月🌙 ")
    expect(ann.page.locator(".t-left")).to_have_text("7")
    assert ann.page.evaluate("document.documentElement.scrollWidth") == 360
    assert_accessible(ann.page)
    ann.page.locator(".t-buttons select").select_option("3")
    field.press("Enter")
    assert ann.settle(3).log == ["Ann says <b>月🌙, twice"]
    assert table.players[0].picture(table.id)["view"]["players"][0]["score"] == 3

    bob = look(table, 2)
    bob.play({"action": "clue", "args": {"word": "\u2069\u202eירח", "number": 1}}, keyboard=True)
    assert ann.settle(4).root.locator(".t-log bdi").text_content() == "\u202eירח"


def test_the_draft_and_the_focus_outlast_refusals_and_updates(look, table):
    ann = look(table, 1)
    field = ann.page.get_by_role("textbox", name="Give the clue")
    for text, reason in [("🌙" * 13, "13 characters, and the limit is 12"), ("taboo", "is taboo")]:
        field.fill(text)
        field.press("Enter")
        expect(ann.root.locator(".t-refusal")).to_contain_text(reason)
        expect(field).to_have_value(text)
        expect(field).to_be_focused()

    field.fill("")
    ime = ann.page.context.new_cdp_session(ann.page)
    ime.send("Input.imeSetComposition", {"text": "つき", "selectionStart": 2, "selectionEnd": 2})
    act(table, 2, "clue", word="sun", number=1)
    assert ann.settle(3).buttons == ["Give the clue", "Agree"]
    ime.send("Input.insertText", {"text": "月"})
    ann.page.keyboard.press("Enter")
    assert ann.settle(4).log[-1] == "Ann says 月, twice"

    act(table, 3, "agree")
    act(table, 1, "confer")
    ann.settle(6)
    expect(field).to_have_value("")


def test_a_text_follows_a_click_on_the_board_and_may_be_long(look, parley):
    table = parley.table("parley")
    ann = look(table, 1)
    ann.marked("name", colour="red").click()
    field = ann.page.get_by_role("textbox", name="Name")
    field.fill("taboo")
    field.press("Enter")
    expect(ann.root.locator(".t-refusal")).to_contain_text("is taboo")
    expect(field).to_be_focused()
    field.fill("🌙" * 4000)
    field.press("Enter")
    assert ann.settle(2).log == [f"Ann says {'🌙' * 4000}, twice"]
    expect(field).to_have_count(0)
