"""Reading and writing the help, in a browser."""

import pytest
from playwright.sync_api import expect

from support.club_pages import (
    assert_presentable,
    choose_in_menu,
    create_admin,
    press,
    register,
    sign_in,
)
from support.records import copy_game
from support.server import Server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("help")
    for name in ("auction", "bazaar", "caravan"):
        copy_game(folder / "games", name, name.title(), with_help=name != "bazaar")
    forum = ["--forum-url", "https://forum.example.org/"]
    with Server(folder, games=[folder / "games"], flags=forum) as running:
        yield running


def change(page, old, new):
    text = page.get_by_role("textbox", name="Text English")
    text.fill(text.input_value().replace(old, new))


def test_a_visitor_searches_and_reads(server, new_page):
    page = new_page()
    page.goto(server.url)
    page.get_by_role("banner").get_by_role("link", name="Help").click()
    forum = page.get_by_role("link", name="Forum")
    expect(forum).to_have_attribute("href", "https://forum.example.org/")
    assert_presentable(page)
    page.get_by_role("searchbox").fill("auction EVERYBODY")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("Everybody")
    assert_presentable(page)
    press(page, "Frequently asked questions", "link")
    expect(page.get_by_role("heading", name="Do I need an account?")).to_be_visible()
    assert_presentable(page)
    page.goto(f"{server.url}/help/auction")
    choose_in_menu(page, "Français")
    expect(page.get_by_role("article")).to_contain_text("marteau")


def test_a_member_writes_a_missing_page_and_restores_it(server, new_page):
    page = new_page()
    register(page, server, "Wanda")
    page.goto(f"{server.url}/help")
    missing = page.get_by_role("link", name="Bazaar No help yet")
    expect(missing).to_have_css("color", "rgb(162, 44, 32)")
    missing.click()
    assert_presentable(page)
    wide_table = "|" + " Quantity |" * 9 + "\n|" + "---|" * 9
    source = f"Buy **low**.\n\n<img src=x onerror=alert(1)>\n\n{wide_table}\n\n    {'wide ' * 40}"
    page.get_by_role("textbox", name="Text English").fill(source)
    page.get_by_label("Summary").fill("A first draft")
    press(page, "Preview")
    expect(page.locator("#preview strong")).to_have_text("low")
    assert_presentable(page)
    press(page, "Save")
    expect(page.get_by_role("article")).to_contain_text("<img src=x onerror=alert(1)>")

    press(page, "Edit", "link")
    change(page, "low", "high")
    press(page, "Save")
    expect(page.get_by_role("article")).to_contain_text("Buy high.")
    press(page, "History", "link")
    expect(page.get_by_role("main").get_by_role("listitem").last).to_contain_text("A first draft")
    assert_presentable(page)
    press(page, "Compare with current", "link")
    expect(page.locator("del")).to_have_text("low")
    assert_presentable(page)
    press(page, "Restore revision 1")
    expect(page.get_by_role("article")).to_contain_text("Buy low.")
    press(page, "All help", "link")
    press(page, "Recent changes", "link")
    expect(page.get_by_role("main")).to_contain_text("Restored revision 1")
    assert_presentable(page)


def test_two_edit_at_once_and_an_admin_locks_the_page(server, new_page):
    admin, member = new_page(), new_page()
    create_admin(server, "Ada")
    sign_in(admin, server, "Ada")
    register(member, server, "Milo")
    for page, old, new in ((admin, "once", "twice"), (member, "gavel", "camel")):
        page.goto(f"{server.url}/help/caravan/edit")
        change(page, old, new)
    press(admin, "Save")
    expect(admin.get_by_role("status")).to_contain_text("saved")
    press(member, "Save")
    expect(member.get_by_role("alert")).to_contain_text("while you were editing")
    assert_presentable(member)
    with member.expect_event("dialog") as leaving:
        member.once("dialog", lambda dialog: dialog.dismiss())
        member.get_by_role("link", name="History").click(no_wait_after=True)
    assert leaving.value.type == "beforeunload"
    press(member, "Save")
    merged = "bids twice. Winning The highest bid takes the camel"
    expect(member.get_by_role("article")).to_contain_text(merged)

    press(admin, "Lock this page")
    expect(admin.get_by_role("button", name="Unlock this page")).to_be_visible()
    member.reload()
    expect(member.get_by_role("heading", level=1)).to_contain_text("Locked")
    expect(member.get_by_role("link", name="Edit", exact=True)).to_have_count(0)
    assert_presentable(member)
