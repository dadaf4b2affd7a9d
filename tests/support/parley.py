"""A site with the game that has typed text, turns to restart and confirm, and a reaction."""

import pytest

from support import TEST_GAMES
from support.server import Server

WALL, SPEED = 100, 200
NOBODY, NO_CLOCK, DAILY = 1, 9, 10


@pytest.fixture(scope="session")
def parley(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("parley"), games=[TEST_GAMES / "turns"]) as server:
        yield server


def stop_time(page):
    """From here on, the page's timers run only by `page.clock.run_for`."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
