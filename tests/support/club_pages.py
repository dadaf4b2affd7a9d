"""What the browser tests of accounts, lobby and admin share."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.server import Server
from support.visitors import GAMES, PASSWORD

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """A running site with the test game."""
    with Server(tmp_path_factory.mktemp("club"), games=[GAMES]) as server:
        yield server


def create_admin(server, name):
    command = [sys.executable, "-m", "turnery", "create-admin", name, "--data", server.data]
    subprocess.run(command, input=PASSWORD, text=True, check=True, capture_output=True)


def press(page, name, role="button"):
    page.get_by_role("main").get_by_role(role, name=name).first.click()


def choose_in_menu(page, name, role="button"):
    if page.locator(".site-menu[open]").count() == 0:
        page.locator(".site-menu > summary").click()
    page.locator(".site-menu").get_by_role(role, name=name).click()


def sign_in(page, server, name, password=PASSWORD):
    page.goto(f"{server.url}/login")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")
    page.wait_for_load_state()


def register(page, server, name):
    page.goto(f"{server.url}/register")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create my account")
    page.get_by_text("Welcome to the club").wait_for()


def assert_presentable(page):
    """Axe passes in light on a desk and in dark on a phone, where nothing sticks out."""
    page.wait_for_load_state()
    size = page.viewport_size
    assert_accessible(page)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 740})
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(size)
