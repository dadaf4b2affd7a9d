"""The lobby and the waiting room, live, in browsers."""

import re

from playwright.sync_api import expect

from support.club_pages import assert_presentable, club, press  # noqa: F401


def at_the_game(page):
    expect(page.locator(".lit")).to_be_visible()


def test_invite_join_and_start_without_a_reload(club, new_page):
    host, friend, passer_by = new_page(), new_page(width=360), new_page()
    passer_by.goto(club.url)
    host.goto(f"{club.url}/games/lanterns")
    host.get_by_label("Your name").fill("Hilda")
    host.get_by_role("radio", name="3", exact=True).check()
    press(host, "Create the table")
    expect(passer_by.locator("#open-tables")).to_contain_text("Hilda")
    expect(host.get_by_role("button", name="Start the game")).to_be_disabled()

    friend.goto(host.get_by_label("Invitation link").input_value())
    assert_presentable(friend)
    friend.get_by_label("Your name").press_sequentially("Fe")
    press(host, "Seat a bot")
    expect(friend.get_by_text("Waiting for 1 more player")).to_be_visible()
    friend.keyboard.type("lix\n")  # the update kept both the text and the focus
    expect(host.locator(".room-seats")).to_contain_text("Felix")
    assert_presentable(host)

    press(host, "Start the game")
    at_the_game(host)
    at_the_game(friend)
    expect(passer_by.locator("#open-tables")).not_to_contain_text("Hilda")
    passer_by.locator("#running-tables li", has_text="Hilda").click()
    at_the_game(passer_by)


def test_one_click_from_the_front_page_to_a_game_with_bots(club, new_page):
    page = new_page()
    page.goto(club.url)
    press(page, re.compile("Play against bots.*Lanterns"))
    at_the_game(page)


def test_my_turn_comes_to_the_top_by_itself(club, new_page):
    table, page = club.table("lanterns"), new_page()
    me = table.players[1]
    me.ok("/api/tables", {"game": "lanterns", "players": 2})
    club.sign_in(page, me)
    page.goto(club.url)
    lines = page.locator("#my-tables li")
    expect(lines).to_have_count(2)
    expect(page.get_by_text("Your turn")).to_have_count(0)
    table.players[0].act(table.id, {"action": "light", "args": {}})
    expect(lines.first).to_contain_text("Your turn")
    assert_presentable(page)


def test_the_form_follows_the_games_conditions(club, new_page):
    page = new_page()
    club.sign_in(page, club.guest())
    page.goto(f"{club.url}/games/lanterns")
    expect(page.get_by_text("Only the harbour has a tide.")).to_be_visible()
    page.get_by_text("More options").click()
    page.get_by_label("Paper").select_option(label="Gold")
    page.get_by_role("radio", name="Harbour").check()
    page.get_by_label("Tide").select_option(label="High")
    page.get_by_label("Wind").focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("alert")).to_contain_text("A gale needs three players.")
    expect(page.get_by_text("Not for beginners")).to_be_visible()
    expect(page.get_by_label("Wind")).to_be_focused()
    expect(page.get_by_label("Paper")).to_be_visible()
    assert_presentable(page)

    page.get_by_role("radio", name="3", exact=True).check()
    page.get_by_label("Private table").check()
    press(page, "Create the table")
    for chosen in ("Gale", "Harbour", "High", "Gold", "Not admitted"):
        expect(page.locator(".table-rules")).to_contain_text(chosen)
    press(page, "Leave the table")
    expect(page.locator("#my-tables")).to_be_hidden()


def test_the_waiting_room_works_where_websockets_are_blocked(club, new_page):
    table, page = club.table("lanterns", start=False), new_page()
    page.route_web_socket(re.compile("socket.io"), lambda socket: None)
    club.sign_in(page, table.players[1])
    page.goto(table.url)
    table.players[0].ok(f"{table.api}/start")
    at_the_game(page)


def test_a_rematch_waits_for_the_other_player_and_then_begins(club, new_page):
    table, page = club.table("lanterns"), new_page()
    table.players[0].act(table.id, {"action": "finish", "args": {}})
    other = new_page()
    for browser, player in zip((page, other), table.players, strict=True):
        club.sign_in(browser, player)
        browser.goto(table.url)
    press(page, "Rematch")
    expect(page.get_by_text("Waiting for 1 more player")).to_be_visible()
    expect(page.locator(".title-head")).to_contain_text("Rematch")
    press(other, "Rematch")
    at_the_game(page)
    expect(other).to_have_url(page.url)
    assert page.url != table.url


def test_the_longest_name_fits_a_phone(club, new_page):
    guest, page = club.guest("W" * 32), new_page(width=360)
    table = guest.ok("/api/tables", {"game": "lanterns", "players": 4})["table"]
    club.sign_in(page, guest)
    for path in ("/", f"/tables/{table}", "/account"):
        page.goto(club.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
