"""An admin's day, in a browser."""

import json

import pytest
from playwright.sync_api import expect

from support.club_pages import (  # noqa: F401
    assert_presentable,
    club,
    create_admin,
    press,
    register,
    sign_in,
)


@pytest.fixture(scope="module")
def admin_name(club):
    create_admin(club, "Ada")
    return "Ada"


@pytest.fixture
def admin(club, admin_name, new_page):
    page = new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    sign_in(page, club, admin_name)
    page.get_by_role("banner").get_by_role("link", name="Admin").click()
    return page


def test_a_game_goes_to_alpha_with_an_invitee_and_comes_back(club, admin, new_page):
    player = new_page()
    register(player, club, "Tess")
    assert_presentable(admin)
    press(admin, "Manage Lanterns", "link")
    admin.get_by_role("radio", name="Alpha").check()
    press(admin, "Save the status")
    expect(admin.get_by_role("status")).to_contain_text("saved")
    player.reload()
    expect(player.locator("#games")).not_to_contain_text("Lanterns")

    admin.get_by_label("A registered user’s name").fill("tess")
    press(admin, "Invite")
    expect(admin.locator("#people li")).to_contain_text("Tess Invitee")
    assert_presentable(admin)
    player.reload()
    expect(player.locator("#games")).to_contain_text("Lanterns Alpha")

    press(admin, "Reload the game")
    expect(admin.get_by_role("status")).to_contain_text("reloaded")
    admin.get_by_role("radio", name="Available").check()
    press(admin, "Save the status")
    expect(admin.get_by_role("status")).to_contain_text("saved")


def test_a_failure_leads_to_its_table_which_is_exported_and_ended(club, admin):
    table = club.table("lanterns")
    body = {"action": "drop", "args": {}, "id": "1", "prompt": table.picture()["prompt"]}
    assert not table.players[0].post(f"{table.api}/actions", body).ok
    press(admin, "Failed actions", "link")
    expect(admin.get_by_label("Traceback")).to_contain_text("the <b>lantern</b> caught fire")
    assert_presentable(admin)
    press(admin, "Find the table", "link")
    assert_presentable(admin)
    with admin.expect_download() as download:
        press(admin, "Export", "link")
    assert json.loads(download.value.path().read_text())["game"] == "lanterns"
    press(admin, "End the table")
    expect(admin.get_by_text("Abandoned")).to_be_visible()
    assert table.picture()["status"] == "abandoned"


def test_a_ban_ends_the_users_sockets(club, admin):
    socket = club.guest("Pest").socket()
    press(admin, "Users", "link")
    admin.get_by_role("searchbox").fill("pest")
    press(admin, "Find")
    press(admin, "Ban Pest")
    expect(admin.get_by_role("button", name="Lift the ban")).to_be_visible()
    assert_presentable(admin)
    assert socket.wait("goodbye")["reason"] == "logged_out"
