"""Sprites of every kind, and a game's font, come out right in Chromium, Firefox and WebKit."""

import shutil

import pytest

from support.art import block_font
from support.clients import wait_until
from support.page_site import GAMES
from support.server import Server
from support.sprites import assert_exact, draw_pictures

STYLE = """
@font-face { font-family: Block; src: url(fonts/block.woff) }
.sheet { position: fixed; inset: 0; z-index: 2000; background: #fff }
.sheet .sprite { width: var(--width); margin: 10.4px; vertical-align: top }
.letter { font: 10px Block; color: #fff }
.mobile_version .letter { font-size: 20px }
.desktop_version .letter { font-size: 30px }
"""
# Out of the table's frame, which may clip or scale a board.
LAY_OUT = """(width) => {
  const sheet = document.querySelector(".sheet");
  document.body.classList.add("game-gallery");
  document.body.append(sheet);
  sheet.style.setProperty("--width", `${width}px`);
  return [...sheet.querySelectorAll(".sprite")].map((each) => each.getBoundingClientRect());
}"""


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    game = shutil.copytree(GAMES / "bazaar", folder / "gallery", ignore=lambda *_: ["img"])
    expected = draw_pictures(game)
    (game / "fonts").mkdir()
    (game / "fonts/block.woff").write_bytes(block_font("woff"))
    (game / "style.css").write_text(STYLE)
    sprites = "".join(f'{{{{ sprite("{name}") }}}}' for name in expected)
    (game / "view.html").write_text(f'<p class="sheet">{sprites}<span class="letter">X</span></p>')
    with Server(folder, games=[game]) as server:
        yield server.table("gallery", 2).url, expected


def test_sprites_are_exact_and_a_font_loads(engine, gallery):
    url, expected = gallery
    engine.resize(800, 600)
    engine.goto(url)
    engine.wait_for("() => document.querySelector('.t-table').dataset.phase === 'ready'")
    for width in 77.3, 41, 110:
        boxes, faults = engine.evaluate(LAY_OUT, width), []

        def is_exact(boxes=boxes, faults=faults):
            try:
                assert_exact(engine.screenshot(), boxes, expected, blur=3)
            except AssertionError as fault:  # nothing tells when a background has been painted
                faults.append(fault)
                return len(faults) > 4
            faults.clear()
            return True

        wait_until(is_exact, seconds=300)
        if faults:
            raise faults[-1]
    engine.wait_for("() => Math.abs(document.querySelector('.letter').offsetWidth - 60) <= 1")
