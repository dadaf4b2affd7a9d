"""The studio's seats have the same controls."""

import shutil

from playwright.sync_api import expect

from support import TEST_GAMES
from support.studios import Studio
from support.table_page import TablePage


def test_typing_restarting_and_standing_answers_in_the_studio(tmp_path, new_page):
    with Studio(shutil.copytree(TEST_GAMES / "turns/parley", tmp_path / "parley")) as studio:
        page = new_page()
        page.goto(studio.url)
        first, second = (page.frame_locator(f"#frame-{seat}") for seat in (1, 2))
        frame = page.locator("#frame-1").element_handle().content_frame()
        seat = TablePage(page, frame).settle()
        seat.play({"action": "name", "args": {"colour": "red", "words": "月"}})
        seat.play({"action": "step", "args": {}})
        first.get_by_role("button", name="Restart turn").click()
        assert seat.settle(4).log == ["Player 1 says 月, twice", "Player 1 restarts their turn"]
        first.get_by_role("button", name="Attack").click()
        second.get_by_role("button", name="Always react").click()
        assert seat.settle(6).log[-1] == "Player 2 shows a wall"
        expect(second.get_by_label("Walls")).to_have_value("always")
