"""What is served from a game's folder, and what is not."""

import gc
import re
import weakref

import pytest

from support.art import block_font
from turnery.config import Preference, PreferenceValue
from turnery.views.assets.files import build_assets, game_assets

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 30">%s</svg>'
PICTURE = SVG % '<rect width="9" height="9"/>'


@pytest.fixture
def build(tmp_path):
    def build(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return build_assets("kites", tmp_path)

    return build


def unmarked(assets):
    return sorted(re.sub(r"\.[0-9a-f]{12}", "", name) for name in assets.files)


def text_of(assets, name):
    return assets.files[name].body.decode()


def test_a_game_may_have_no_assets(build):
    assets = build({})
    assert (assets.files, assets.stylesheet, assets.script, assets.box) == ({}, None, None, None)


def test_only_what_the_page_needs_is_served(build):
    assets = build(
        {
            "game.py": "SECRET",
            "unused.js": "SECRET",
            "img/notes.txt": "SECRET",
            "img/drafts/old.svg": PICTURE,
            "img/big/felt.svg": PICTURE,
            "img/box.svg": PICTURE,
            "img/kite.svg": PICTURE,
            "style.css": "a { background: url('./img/big/felt.svg') }",
            "game.js": 'import { a } from "./wind.js";',
            "wind.js": "import './game.js'; export const a = 1;",
        }
    )
    assert unmarked(assets) == [
        "box.svg",
        "felt.svg",
        "game.js",
        "sprites.css",
        "style.css",
        "wind.js",
    ]
    assert (assets.sprites, assets.problems) == (("kite",), ())
    css = text_of(assets, assets.stylesheet)
    sheet, felt = re.findall(r"url\((.*?)\)", css)
    assert "aspect-ratio:20/30" in text_of(assets, sheet) and felt in assets.files
    [wind] = re.findall(r'"\./(.*)"', text_of(assets, assets.script))
    assert f"'./{assets.script}'" in text_of(assets, wind)


def test_names_follow_content(build):
    first = build({"img/a.svg": PICTURE, "game.js": 'import "./b.js"', "b.js": "1"})
    assert set(build({}).files) == set(first.files)
    changed = build({"img/a.svg": SVG % "", "b.js": "2"})
    assert not set(first.files) & set(changed.files)


@pytest.mark.parametrize("url", ["game.py", "img/../secret.svg", "/secret.svg", "img/none.png"])
def test_an_address_outside_the_pictures_is_reported(build, url):
    assets = build({"game.py": "", "secret.svg": PICTURE, "style.css": f"a {{\nb: url({url}) }}"})
    assert unmarked(assets) == ["style.css"]
    assert assets.problems[0].startswith(f"style.css:2: url({url})")


def test_symbolic_links_are_not_followed(build, tmp_path):
    build({"private/secret.svg": PICTURE, "style.css": "a { b: url(img/in/secret.svg) }"})
    (tmp_path / "img").mkdir()
    (tmp_path / "img/in").symlink_to(tmp_path / "private")
    for link in ("game.js", "img/box.svg", "img/a.svg"):
        (tmp_path / link).symlink_to(tmp_path / "private/secret.svg")
    assets = build({})
    assert unmarked(assets) == ["style.css"]
    assert ["symbolic link" in problem for problem in assets.problems] == [True] * 4


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("img/b.svg", "<svg", "not valid SVG"),
        ("img/b.svg", "<html/>", "not an SVG picture"),
        ("img/b.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>', "viewBox"),
        ("img/b.svg", SVG % '<image href="photo.png"/>', 'refers to "photo.png"'),
        pytest.param("img/b.svg", SVG % ("<g>" * 5000 + "</g>" * 5000), "too deeply", id="deep"),
        ("img/b.svg", SVG % "<style>a { fill: url(x.svg#a) }</style>", 'refers to "x.svg#a"'),
        ("img/b.png", "text", "not a PNG"),
        ("img/b.gif", "text", "not a PNG"),
        ("img/b.tiff", "", "save it as PNG or JPEG"),
        ("img/b c.svg", PICTURE, "no spaces"),
        ("img/sprites.json", "{", "invalid JSON"),
        ("img/sprites.json", '{"a.svg": [["x"], ["y", "z"]]}', "rows differ"),
        ("img/sprites.json", '{"b.png": [["x"]]}', "no picture img/b.png"),
    ],
)
def test_a_bad_picture_is_named_and_the_others_work(build, file, content, cause):
    assets = build({"img/a.svg": PICTURE, file: content})
    [problem] = assets.problems
    assert problem.startswith(f"{file}: ")
    assert cause in problem
    assert assets.sprites == ("a",)


def test_two_sprites_cannot_share_a_name(build):
    files = {"img/a.svg": PICTURE, "img/b.svg": PICTURE, "img/sprites.json": '{"b.svg": [["a"]]}'}
    assert build(files).problems == ('img/b.svg: there is already a sprite named "a"',)


def test_assets_know_the_preferences_and_live_as_long_as_their_module(tmp_path):
    class Module:
        name, folder = "kites", tmp_path
        preferences = (Preference(1, "Sky", 0, (PreferenceValue(0, "Dusk", css_pref="dusk"),)),)

    (tmp_path / "style.css").write_text(".dusk a { top: 0 }")
    module = Module()
    assets = weakref.ref(game_assets(module))
    assert game_assets(module) is assets()
    assert text_of(assets(), assets().stylesheet) == "html.dusk .game-kites a{top:0}"
    del module
    gc.collect()
    assert assets() is None


def test_only_a_lost_picture_is_a_loss(build):
    files = {"img/a.svg": "<svg", "img/b c.svg": PICTURE, "img/c.bmp": "", "img/d.gif": ""}
    assets = build(files | {"style.css": "a { b: url(img/none.png) }"})
    assert len(assets.problems) == 5
    assert [loss.partition(":")[0] for loss in assets.losses] == ["img/a.svg"]


def test_a_picture_that_the_stylesheet_names_needs_no_class(build):
    assets = build({"img/b c.svg": PICTURE, "style.css": "a { b: url(img/b%20c.svg) }"})
    assert (assets.problems, unmarked(assets)) == ((), ["b_c.svg", "style.css"])


def test_a_font_kit_is_served_without_its_obsolete_formats(build):
    css = """@font-face { font-family: "Old Hand"; src: url(img/hand.eot);
      src: url("img/hand.eot?#iefix") format("embedded-opentype"), local(Hand),
        url(fonts/gone.woff2), url(fonts/hand.woff?v=2) format("woff"), url(img/hand.ttf),
        url(img/hand.svg#hand) format("svg") }"""
    glyphs = '<svg xmlns="http://www.w3.org/2000/svg"><font><glyph/></font></svg>'
    fonts = {"fonts/hand.woff": block_font("woff"), "img/hand.ttf": block_font()}
    assets = build({"style.css": css, "img/hand.svg": glyphs, "fonts/spare.ttf": ""} | fonts)
    assert re.sub(r"\.[0-9a-f]{12}", "", text_of(assets, assets.stylesheet)) == (
        '@font-face{font-family:"Old Hand";'
        'src:local(Hand),url(hand.woff) format("woff"),url(hand.ttf)}'
    )
    types = {asset.content_type for asset in assets.files.values()}
    assert types == {"font/woff", "font/ttf", "text/css; charset=utf-8"}
    [problem] = assets.problems
    assert problem.startswith("style.css:3: url(fonts/gone.woff2): cannot be read")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("fonts/rules.ttf", "not a WOFF2"),
        ("fonts/half.woff", "cut short"),
        ("fonts/old.eot", "needs a src"),
        ("../a.ttf", "in the game's folder"),
        ("/a.ttf", "in the game's folder"),
        ("https://fonts.example/a.woff2", "other sites"),
    ],
)
def test_a_font_that_cannot_be_used_is_reported(build, url, cause):
    files = {"fonts/rules.ttf": "SECRET", "fonts/half.woff": block_font("woff")[:99]}
    assets = build(files | {"style.css": f"@font-face {{ font-family: A; src: url({url}) }}"})
    [problem] = assets.problems
    assert problem.startswith("style.css:1: ") and cause in problem
    assert unmarked(assets) == ["style.css"] and not text_of(assets, assets.stylesheet)


def test_a_name_from_bgas_page_is_the_games_own_if_its_template_has_it(build):
    files = {"view.html": '<p id="game_play_area" class="player-board">'}
    assets = build(files | {"style.css": "#game_play_area .player-board { top: 0 }"})
    assert text_of(assets, assets.stylesheet) == ".game-kites #game_play_area .player-board{top:0}"
    assert not assets.problems
