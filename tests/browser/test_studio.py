"""An author's sitting in `turnery dev`."""

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.studios import Studio, edit
from turnery.studio.new import create_project


@pytest.fixture
def game(tmp_path):
    return create_project("kites", tmp_path) / "kites"


@pytest.fixture
def page(game, new_page):
    with Studio(game.parent) as studio:
        page = new_page()
        page.goto(studio.url)
        expect_step(page, 1)
        yield page


def seat(page, number):
    return page.frame_locator(f"#frame-{number}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_step(page, version, viewers=(1, 2, 0)):
    for number in viewers:
        shown = f'.t-table[data-phase="ready"][data-version="{version}"]'
        expect(seat(page, number).locator(shown)).to_be_attached()


def test_playing_stepping_and_keeping_positions(page, game, tmp_path):
    seat(page, 1).locator(".is-live").first.click()
    expect_step(page, 2)
    expect(seat(page, 0).locator(".t-log li")).to_contain_text("Player 1 takes")
    expect(page.locator(".s-state.is-current")).to_contain_text("waiting for Player 2")
    press(page, "Random move")
    expect_step(page, 3)
    page.keyboard.press("ArrowLeft")
    expect_step(page, 2)
    assert_accessible(page)

    page.get_by_label("keep").fill("2")
    press(page, "Shorten the pile")
    expect(seat(page, 2).locator(".t-pile .t-count")).to_have_text("2")
    press(page, "To the end")
    expect(seat(page, 1).locator(".t-result")).to_be_visible()
    expect(page.locator(".s-state.is-current")).to_contain_text("GameEnd")
    edit(game / "stats.json", "Best gem taken", "Finest stone")
    expect(seat(page, 1).locator(".t-statistics")).to_contain_text("Finest stone")
    page.get_by_role("slider").fill("4")
    expect_step(page, 4)
    expect(seat(page, 1).locator(".t-result")).to_have_count(0)

    press(page, "Positions")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    download.value.save_as(tmp_path / "kept.json")
    page.get_by_label("Name in").fill("kept")
    press(page, "Save")
    expect(page.locator("#toast")).to_contain_text("tests/records/kept.json")

    press(page, "New game")
    page.get_by_role("combobox", name="Players").select_option("3")
    press(page, "Start")
    expect_step(page, 1, viewers=(1, 2, 3, 0))
    press(page, "Positions")
    page.get_by_label("exported table").set_input_files(tmp_path / "kept.json")
    expect(page.locator("iframe")).to_have_count(3)
    expect_step(page, 4)

    press(page, "Display")
    page.get_by_label("Theme").select_option("dark")
    expect(seat(page, 1).locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_label("Language of the seats").select_option("fr")
    expect(seat(page, 1).locator("html")).to_have_attribute("lang", "fr")
    expect_step(page, 4)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_saved_files_show_in_the_same_position(page, game):
    press(page, "10 random moves")
    expect_step(page, 11)
    edit(game / "game.py", "{you} must choose a gem", "{you} may pick")
    expect(seat(page, 1).locator(".t-description")).to_have_text("You may pick")
    edit(game / "style.css", "color: #f8ecd6", "color: #fff")
    expect(seat(page, 2).locator(".cloth")).to_have_css("color", "rgb(255, 255, 255)")

    line = edit(game / "view.html", "in view.row", "in view.rwo")
    expect(page.locator(".s-place")).to_have_text(f"view.html:{line}")
    expect(page.locator(".is-at-fault")).to_contain_text("view.rwo")
    expect(page.locator("iframe[inert]")).to_have_count(3)
    edit(game / "view.html", "in view.rwo", "in view.row[:2]")
    expect(seat(page, 0).locator(".gem-row .gem")).to_have_count(2)
    expect(page.locator("#problems")).to_be_hidden()

    for word in ("first", "second"):
        (game / "game.js").write_text(
            f'export const setup = (game) => (game.board.title = "{word}");'
        )
        expect(seat(page, 1).locator(".t-board")).to_have_attribute("title", word)
    expect_step(page, 11)

    # The script runs on through a save, unless what it was given is no longer true.
    board = seat(page, 1).locator(".t-board")
    board.evaluate("(board) => (board.title = 'used')")
    edit(game / "style.css", "color: #fff", "color: #eee")
    expect(seat(page, 1).locator(".cloth")).to_have_css("color", "rgb(238, 238, 238)")
    expect(board).to_have_attribute("title", "used")
    edit(game / "game.py", "    row: Public", "    luck: Public[int] = 3\n    row: Public")
    expect(board).to_have_attribute("title", "second")
    expect_step(page, 11)

    line = edit(game / "game.py", "self.pile.shuffle", "self.pile.shake")  # only the trial meets it
    expect(page.locator(".s-place")).to_have_text(f"game.py:{line}")
    edit(game / "game.py", "self.pile.shake", "self.pile.shuffle")
    expect(page.locator("#problems")).to_be_hidden()
    page.get_by_label("Enlarge Player 1").check()
    seat(page, 1).locator(".is-live").click()
    expect_step(page, 12)
    page.get_by_label("Data of Player 2").check()
    expect(page.get_by_label("What Player 2 gets").get_by_text('"index": 0')).to_be_visible()


def test_a_faulty_script_shows_its_line(game, browser):
    (game / "game.js").write_text("export function setup(game) {\n  game.missing();\n}\n")
    with Studio(game.parent) as studio, browser.new_context() as context:
        page = context.new_page()
        page.goto(studio.url)
        expect(page.locator("#toast")).to_contain_text("game.js:2: Uncaught TypeError")
        (game / "game.js").write_text("\n\nexport function () {}\n")
        expect(page.locator("#toast")).to_contain_text("game.js:3: Uncaught SyntaxError")
        (game / "game.js").write_text("")
        expect(page.locator("#toast")).to_be_hidden()
