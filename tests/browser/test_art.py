"""A game with a publisher's art and a stylesheet from BGA, on a real site."""

import base64
import json

import pytest

from support.art import block_font, painting, saved
from support.server import Server
from turnery.views.assets.sprites import LARGEST_PACKED_RASTER

RULES = """
import os
import threading

from PIL import ImageFile
from turnery import ActivePlayerState, Game, Player, move

_prepare = ImageFile.ImageFile.load_prepare


def _telling(image):
    is_loop = threading.get_native_id() == os.getpid()
    print("decoded", "on" if is_loop else "off", "the event loop", flush=True)
    _prepare(image)


ImageFile.ImageFile.load_prepare = _telling


class Gallery(Game[Player]):
    def setup_new_game(self):
        return Look


class Look(ActivePlayerState[Gallery]):
    def possible_moves(self, player):
        return [move(self.act_look)]

    def act_look(self, player):
        return Look
"""
VIEW = """
{{ sprite("token") }}{{ sprite("ace") }}{{ sprite("two") }}<p class="board">.</p>
<span class="file">X</span> <span class="inline">X</span> <span class="taken">X</span>
"""
STYLE = """
@font-face { font-family: "Old Hand"; src: url(img/old.eot), url(fonts/hand.woff) format("woff") }
@font-face { font-family: gallery-inline; src: url(data:font/ttf;base64,INLINE) }
@font-face { font-family: Roboto; src: url("img/block.ttf") }
@font-face { font-family: Spare; src: url(fonts/spare.ttf) }
.sprite { width: 40px }
.file { font: 10px "Old Hand" }
.inline { font: 10px gallery-inline }
.taken { font: 10px Roboto }
.board { background: url(img/board.jpg) }
.expansion { background: url(img/expansion.jpg) }
#ebd-body .board { top: 1px }
.mobile_version .board { left: 2px }
body.desktop_version .board { left: 3px }
.touch-device #game_play_area .board { right: 4px }
.board { top: 9px; left: 9px; right: 9px }
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, font = tmp_path_factory.mktemp("art"), block_font()
    files = {
        "game.py": RULES,
        "view.html": VIEW,
        "style.css": STYLE.replace("INLINE", base64.b64encode(font).decode()),
        "gameinfos.json": json.dumps({"game_name": "Gallery", "players": [2]}),
        "img/sprites.json": json.dumps({"cards.jpg": [["ace", "two", *"abcdef"], [*"ghijklmn"]]}),
        "img/token.png": saved(painting(24, 24), "PNG"),
        "img/block.ttf": font,
        "fonts/hand.woff": block_font("woff"),
        "fonts/spare.ttf": font,
    }
    for seed, name in enumerate(["board", "cards", "expansion", "unused"]):
        files[f"img/{name}.jpg"] = saved(painting(1200, 600, seed), "JPEG")
    for name, content in files.items():
        path = folder / "games/gallery" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with Server(folder, games=[folder / "games"]) as server:
        yield server, server.table("gallery", 2)


def test_a_page_fetches_only_what_it_shows_and_has_its_fonts(site, new_page):
    server, table = site
    page, responses = new_page(), []
    page.on("response", lambda each: "/assets/" in each.url and responses.append(each))
    page.goto(table.url)
    page.wait_for_function(
        """() => ["file", "inline", "taken"].every(
          (name) => document.querySelector(`.${name}`).offsetWidth === 30)"""
    )
    page.wait_for_load_state("networkidle")
    sizes = {each.url.rpartition("/")[2].partition(".")[0]: len(each.body()) for each in responses}
    assert sorted(sizes) == ["block", "board", "cards-0", "cards-1", "hand", "sprites", "style"]
    assert sizes["cards-0"] < sizes["board"] / 12 and sizes["sprites"] < LARGEST_PACKED_RASTER
    assert all(each.ok for each in responses)
    assert "Roboto" not in page.evaluate("[...document.fonts].map((font) => font.family)")
    decodings = [line for line in server.log().splitlines() if line.startswith("decoded")]
    assert decodings == ["decoded off the event loop"]


@pytest.mark.parametrize(
    ("width", "is_phone", "sides"),
    [(1280, False, ["1px", "3px", "9px"]), (360, True, ["1px", "2px", "4px"])],
)
def test_rules_that_test_bgas_page_match(site, new_page, width, is_phone, sides):
    _, table = site
    page = new_page(width, 640, has_touch=is_phone, is_mobile=is_phone)
    page.goto(table.url)
    read = "(p) => ['top', 'left', 'right'].map((side) => getComputedStyle(p)[side])"
    assert page.locator(".board").evaluate(read) == sides
