"""An account's life, in a browser."""

import re

from playwright.sync_api import expect

from support.club_pages import (  # noqa: F401
    assert_presentable,
    choose_in_menu,
    club,
    press,
    register,
    sign_in,
)
from support.visitors import PASSWORD


def test_from_guest_to_member_to_gone(club, new_page):
    page = new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(club.url)
    assert_presentable(page)
    page.get_by_label("Your name").fill("Ann")
    press(page, "Play as a guest")
    press(page, re.compile("New table.*Lanterns"), "link")
    press(page, "Create the table")
    choose_in_menu(page, "Account settings", "link")
    assert_presentable(page)

    press(page, "Create an account", "link")
    expect(page.get_by_label("Name")).to_have_value("Ann")
    assert_presentable(page)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create my account")
    expect(page.locator("#my-tables")).to_contain_text("Lanterns")

    choose_in_menu(page, "Account settings", "link")
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("a new password")
    press(page, "Change password")
    expect(page.get_by_role("status")).to_contain_text("Your password is changed")
    choose_in_menu(page, "Sign out")
    expect(page.get_by_role("status")).to_contain_text("signed out")

    sign_in(page, club, "Ann")
    expect(page.get_by_role("alert")).to_contain_text("don't match")
    assert_presentable(page)
    sign_in(page, club, "ann", "a new password")
    choose_in_menu(page, "Account settings", "link")
    page.get_by_label("Your password").fill("a new password")
    press(page, "Delete my account")
    expect(page.get_by_role("status")).to_contain_text("Your account is deleted")
    expect(page.locator("#open-tables")).not_to_contain_text("Ann")


def test_a_token_is_copied_and_its_socket_ends_when_it_is_revoked(club, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    register(page, club, "Bob")
    choose_in_menu(page, "Account settings", "link")
    page.get_by_label("Name of the program").fill("My bot")
    press(page, "Create a token")
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert_presentable(page)
    socket = club.client(page.evaluate("navigator.clipboard.readText()")).socket()
    press(page, "Revoke My bot")
    assert socket.wait("goodbye")["reason"] == "logged_out"


def test_signing_out_ends_the_browsers_sockets(club, new_page):
    page = new_page()
    register(page, club, "Cleo")
    [cookie] = [c["value"] for c in page.context.cookies() if c["name"] == "turnery_login"]
    socket = club.anonymous().socket(cookie=f"turnery_login={cookie}", origin=club.url)
    choose_in_menu(page, "Sign out")
    assert socket.wait("goodbye")["reason"] == "logged_out"
    socket.wait_closed()


def test_theme_and_language_are_switched_and_remembered(club, new_page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page = new_page(color_scheme="light")
    page.goto(f"{club.url}/nowhere")
    light = background()
    page.locator(".site-menu > summary").click()
    assert_presentable(page)
    with page.expect_request_finished(lambda request: request.url.endswith("/theme")):
        choose_in_menu(page, "Dark")
    dark = background()
    assert dark != light
    choose_in_menu(page, "Français")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    page.wait_for_load_state()
    assert (page.url, background()) == (f"{club.url}/nowhere", dark)
