"""How soon `turnery dev` shows a saved file, in Chromium."""

import os
import shutil
import time
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.load import Effort
from benchmarks.processes import cpu_seconds
from benchmarks.report import figure, table
from benchmarks.servers import scratch, studio
from turnery.modules import Catalog, game_folder
from turnery.studio.new import create_project

_STARTER = "starter"
_HAS_TEXT = "(word) => document.body.textContent.includes(word)"
_HAS_STYLE = """(word) =>
  getComputedStyle(document.querySelector(".t-board")).getPropertyValue("--saved") === word"""
_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# For each file: what to add to it, and how to tell that the addition is on the page.
_CHANGES = {
    "game.py": (
        "\nfor _state in [*globals().values()]:\n"
        "    if hasattr(_state, 'possible_moves'):\n"
        "        _state.description = _state.description_my_turn = 'WORD'\n",
        _HAS_TEXT,
    ),
    "view.html": ("<p>WORD</p>", _HAS_TEXT),
    "style.css": (":root { --saved: WORD; }", _HAS_STYLE),
}


def _originals(folder: Path, name: str) -> dict[Path, str]:
    """In a game with several modules, each that has states stands for game.py."""
    if name != "game.py":
        return {folder / name: (folder / name).read_text()}
    texts = {file: file.read_text() for file in folder.glob("*.py")}
    return {file: text for file, text in texts.items() if "def possible_moves" in text}


def _row(page: Page, folder: Path, saves: int) -> list[object]:
    page.get_by_label("10 random moves").click()
    page.get_by_text("Step 11 of").wait_for()
    frames = page.main_frame.child_frames
    for frame in frames:
        frame.wait_for_selector('.t-table[data-phase="ready"][data-version="11"]')
    row: list[object] = [folder.name, len(frames)]
    cpu = []
    for name, (addition, is_shown) in _CHANGES.items():
        originals, seconds = _originals(folder, name), []
        for save in range(saves):
            time.sleep(2)  # lets the last change finish its drawing and its trial
            used = cpu_seconds(os.getpid())
            word, start = f"{Path(name).stem}-{save}", time.perf_counter()
            for file, original in originals.items():
                file.write_text(original + addition.replace("WORD", word))
            for frame in frames:
                frame.wait_for_function(is_shown, arg=word, polling=20)
            page.evaluate(_PAINTED)
            seconds.append(time.perf_counter() - start)
            cpu.append(cpu_seconds(os.getpid()) - used)
        row.append(figure(seconds, 2))
    return [*row, figure(cpu, 2)]


def reload(effort: Effort) -> str:
    """Seconds from saving a file until every seat of the studio shows it"""
    rows = []
    with scratch() as parent, chromium() as browser:
        for name in effort.among([_STARTER, *sorted(Catalog().games)]):
            if name == _STARTER:
                folder = create_project(name, parent) / name
            else:
                folder = shutil.copytree(game_folder(name), parent / name)
            with studio(folder) as url, browser.new_page() as page:
                page.goto(url)
                rows.append(_row(page, folder, effort.runs))
    return table(["Game", "Viewers", *(f"`{name}`" for name in _CHANGES), "CPU"], rows)
