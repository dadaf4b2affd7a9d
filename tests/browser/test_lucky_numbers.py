from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.table_page import TablePage
from support.whole_game import click_to_the_end, open_pages


def test_two_players_click_through_a_game_while_a_third_watches(served, new_page):
    table = served.table("lucky_numbers", options={100: 2, 102: 2, 200: 9})
    pages, spectator = open_pages(new_page, served, table)
    assert_accessible(pages[0].page)

    end = click_to_the_end(table, pages, spectator)

    for entry in end["result"]:
        tiles = spectator.root.locator(f".garden.seat-{entry['seat']} .tile")
        expect(tiles).to_have_count(entry["score"])
    expect(spectator.root.locator(".t-statistics")).to_contain_text("How the last round ended")


def test_preferences_hide_hints_and_ask_before_a_discard(served, new_page):
    table = served.table("lucky_numbers")
    page = TablePage.open(new_page(), served, table, table.players[0])
    page.play({"action": "draw", "args": {}})
    hint = page.root.locator(".plot.is-live").first
    expect(hint).to_have_css("outline-style", "dashed")
    page.page.get_by_role("button", name="Preferences").click()
    page.page.get_by_label("Mark the cells where a tile fits").select_option(label="No")
    expect(hint).to_have_css("outline-style", "none")
    page.page.get_by_label("Ask before a discard").select_option(label="Yes")
    page.page.keyboard.press("Escape")
    page.root.locator("[data-ask-before]").wait_for(state="attached")
    page.page.get_by_role("button", name="Discard it").click()
    expect(page.root.locator(".t-question")).to_contain_text("Discard this tile?")
    page.root.locator(".t-question [value=yes]").click()
    expect(page.root.locator(".pool .tile")).to_have_count(1)
