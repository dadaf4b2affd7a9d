"""Seconds from saving a file until every seat of `turnery dev` shows the change, in Chromium.

python benchmarks/studio_reload.py [GAME]...    With no game, a new one from `turnery new`.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from turnery.modules import game_folder
from turnery.studio.new import create_project

SAVES = 5
HAS_TEXT = "(word) => document.body.textContent.includes(word)"
HAS_STYLE = """(word) =>
  getComputedStyle(document.querySelector(".t-board")).getPropertyValue("--saved") === word"""
# For each file: what to add to it, and how to tell that the addition is on the page.
CHANGES = {
    "game.py": (
        "\nfor _state in [*globals().values()]:\n"
        "    if hasattr(_state, 'possible_moves'):\n"
        "        _state.description = _state.description_my_turn = 'WORD'\n",
        HAS_TEXT,
    ),
    "view.html": ("<p>WORD</p>", HAS_TEXT),
    "style.css": (":root { --saved: WORD; }", HAS_STYLE),
}


def measure(page, folder):
    page.get_by_label("10 random moves").click()
    page.get_by_text("Step 11 of").wait_for()
    frames = [each.content_frame() for each in page.locator("iframe").element_handles()]
    for frame in frames:
        frame.wait_for_selector('.t-table[data-phase="ready"][data-version="11"]')
    for name, (addition, is_shown) in CHANGES.items():
        original, seconds = (folder / name).read_text(), []
        for save in range(SAVES):
            time.sleep(0.5)
            word, start = f"{Path(name).stem}-{save}", time.perf_counter()
            (folder / name).write_text(original + addition.replace("WORD", word))
            for frame in frames:
                frame.wait_for_function(is_shown, arg=word, polling=20)
            seconds.append(time.perf_counter() - start)
        print(
            f"{folder.name:14} {name:10} median {statistics.median(seconds):.2f} s, "
            f"slowest {max(seconds):.2f} s, load {os.getloadavg()[0]:.1f}"
        )


def main(games):
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        copies = [
            shutil.copytree(each, Path(scratch, each.name)) for each in map(game_folder, games)
        ]
        for folder in copies or [create_project("starter", Path(scratch)) / "starter"]:
            command = [sys.executable, "-m", "turnery", "dev", folder, "--port=0"]
            studio = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
            )
            try:
                with browser.new_page() as page:
                    page.goto(re.search(r"http\S+", studio.stdout.readline())[0])
                    measure(page, folder)
            finally:
                studio.terminate()
                studio.wait()


if __name__ == "__main__":
    main(sys.argv[1:])
