from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.table_page import TablePage
from support.whole_game import click_to_the_end, open_pages


def test_two_players_click_through_a_game_while_a_third_watches(served, new_page):
    table = served.table("reversi", options={200: 9})
    pages, spectator = open_pages(new_page, served, table)
    assert_accessible(pages[0].page)
    expect(pages[0].root.locator(".is-live")).to_have_count(4)
    expect(spectator.root.locator(".is-live")).to_have_count(0)
    assert "spectatorMode" in spectator.page.locator("html").get_attribute("class")

    end = click_to_the_end(table, pages, spectator)

    for entry, colour in zip(end["result"], ("black", "white"), strict=True):
        expect(spectator.root.locator(f".frame .sprite-{colour}")).to_have_count(entry["score"])
        expect(spectator.root.locator(".t-result")).to_contain_text(str(entry["score"]))
    expect(spectator.root.locator(".t-statistics")).to_contain_text("Discs turned per move")


def test_an_illegal_square_gives_its_reason(served, new_page):
    table = served.table("reversi")
    page = TablePage.open(new_page(), served, table, table.players[0])
    page.marked("play", square="d4").click(force=True)
    expect(page.root.locator(".t-refusal")).to_contain_text("That square is taken")


def test_preferences_hide_hints_and_coordinates(served, new_page):
    table = served.table("reversi")
    page = TablePage.open(new_page(), served, table, table.players[0])
    hint = "(square) => getComputedStyle(square, '::after').content"
    assert page.marked("play", square="d3").evaluate(hint) != "none"
    page.page.get_by_role("button", name="Preferences").click()
    page.page.get_by_label("Mark my legal squares").select_option(label="No")
    page.page.get_by_label("Show coordinates").select_option(label="No")
    expect(page.root.locator(".t-coordinates")).to_have_count(0)
    assert page.marked("play", square="d3").evaluate(hint) == "none"
