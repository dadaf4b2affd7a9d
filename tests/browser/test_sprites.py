"""In a real browser: sprites are exact at any zoom, and a game's CSS stays in the game."""

import pytest

from support.sprites import assert_exact, draw_pictures
from turnery.views.assets.files import build_assets


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    expected, assets = draw_pictures(folder), build_assets("k", folder)
    assert assets.problems == ()
    return assets, expected


def show(page, assets, body, html_class=""):
    def answer(route):
        if asset := assets.files.get(route.request.url.rpartition("/")[2]):
            route.fulfill(body=asset.body, content_type=asset.content_type)
        else:
            link = f'<link rel="stylesheet" href="assets/{assets.stylesheet}">'
            html = f'<!doctype html><html class="{html_class}">{link}{body}'
            route.fulfill(body=html, content_type="text/html")

    page.route("**/*", answer)
    page.goto("http://127.0.0.1/")  # answered above, without a socket


@pytest.mark.parametrize(
    ("device_scale", "zoom"),
    [(1, 1), (1, 0.33), (1, 0.67), (1.1, 1), (1.25, 1.1), (3, 0.9), (1, 5)],
)
def test_sprites_are_exact_at_any_zoom(new_page, pictures, device_scale, zoom):
    assets, expected = pictures
    page = new_page(int(520 * zoom), int(520 * zoom), device_scale_factor=device_scale)
    sprites = "".join(f'<i class="sprite sprite-{name}"></i>' for name in expected)
    style = f"body{{margin:0;zoom:{zoom}}} i{{width:77.3px;margin:10.4px;vertical-align:top}}"
    show(page, assets, f'<style>{style}</style><div class="game-k">{sprites}</div>')
    boxes = page.locator("i").evaluate_all(
        "all => all.map(i => i.getBoundingClientRect().toJSON())"
    )
    assert_exact(page.screenshot(), boxes, expected, device_scale)


def test_a_stylesheet_cannot_restyle_the_site(new_page, tmp_path):
    (tmp_path / "style.css").write_text(
        """
        *, html, body, :root + *, body ~ p { color: red }
        :root { & + p, :has(&), :not(&) { color: red } }
        @media screen { @layer site { p { color: red !important } } }
        @scope (html) { color: red; p { color: red } }
        @keyframes pulse { from, to { color: red } }
        b { animation: pulse 99s; .night & { top: 1px } }
        .night b { left: 2px }
        .dj_safari b { left: 3px }
        """
    )
    page = new_page()
    site = "<style>#site { animation: pulse 99s }</style>"
    body = f'{site}<main><div class="game-k"><b>game</b></div><p id="site">site</p></main>'
    show(page, build_assets("k", tmp_path, ["night"]), body, html_class="night")
    red = (
        "all => all.filter(e => getComputedStyle(e).color == 'rgb(255, 0, 0)').map(e => e.tagName)"
    )
    assert page.locator("*").evaluate_all(red) == ["DIV", "B"]
    facts = "b => [getComputedStyle(b).top, getComputedStyle(b).left, b.getAnimations().length]"
    assert page.locator("b").evaluate(facts) == ["1px", "2px", 1]
