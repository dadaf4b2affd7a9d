"""In a real browser: sprites are exact at any zoom, and a game's CSS stays in the game."""

import io
import json
import math

import pytest
from PIL import Image, ImageChops

from turnery.views.assets.files import build_assets

# Every picture has the same ids and class names, and paints far beyond its own edges.
QUARTERS = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
  viewBox="0 0 {w} {h}" style="overflow: visible">
  <style>rect {{ fill: url(#paint) }} #mark.mark {{ fill: rgb{mark} }}</style>
  <defs><linearGradient id="paint"><stop stop-color="rgb{ground}"/></linearGradient>
  <rect id="mark" class="mark" x="50%" y="50%" width="200%" height="200%"/></defs>
  <rect x="-100%" y="-100%" width="150%" height="300%"/>
  <rect x="-100%" y="-100%" width="300%" height="150%"/><use xlink:href="#mark"/></svg>"""


def colours(number):
    """A ground, and a mark for the lower right quarter. Neither has any blue."""
    return (10 * number, 250 - 10 * number, 0), (250 - 5 * number, 5 * number, 0)


def raster(number, size):
    ground, mark = colours(number)
    image = Image.new("RGB", size, ground)
    image.paste(mark, (size[0] // 2, size[1] // 2, *size))
    return image


def svg(number, size):
    ground, mark = colours(number)
    return QUARTERS.format(w=size[0], h=size[1], ground=ground, mark=mark)


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """A game's assets, and by sprite name the number of its colours and its height per width."""
    folder = tmp_path_factory.mktemp("game")
    img = folder / "img"
    img.mkdir()
    expected = {}
    for number, size in enumerate([(10, 10), (63, 88), (300, 150), (7, 11)]):
        (img / f"s{number}.svg").write_text(svg(number, size))
        expected[f"s{number}"] = number, size[1] / size[0]
    raster(4, (600, 400)).save(img / "png.png")
    raster(5, (600, 400)).save(img / "webp.webp", lossless=True)
    raster(6, (640, 480)).save(img / "jpeg.jpg", quality=100, subsampling=0)
    expected |= {"png": (4, 2 / 3), "webp": (5, 2 / 3), "jpeg": (6, 3 / 4)}

    grid = Image.new("RGB", (1200, 800), "blue")
    grid.paste(raster(7, (600, 400)), (600, 0))
    grid.paste(raster(8, (600, 400)), (0, 400))
    grid.save(img / "grid.png")
    sheet = Image.new("RGB", (1210, 810), "blue")  # the cell starts within a block of the JPEG
    sheet.paste(raster(10, (605, 405)), (605, 405))
    sheet.save(img / "grid.jpg", quality=100, subsampling=0)
    ground, mark = colours(9)
    (img / "grid.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="5 5 20 40">'
        '<path d="M5 5h5v40H5zM5 5h20v10H5z" fill="blue"/>'
        f'<path d="M15 25h10v10h-5v10h-5z" fill="rgb{ground}"/>'
        f'<path d="M20 35h5v10h-5z" fill="rgb{mark}"/></svg>'
    )
    grids = {"grid.png": [[None, "a"], ["b", None]], "grid.svg": [[None, None], [None, "c"]]}
    grids["grid.jpg"] = [[None, None], [None, "d"]]
    (img / "sprites.json").write_text(json.dumps(grids))
    expected |= {"a": (7, 2 / 3), "b": (8, 2 / 3), "c": (9, 2), "d": (10, 405 / 605)}
    assets = build_assets("k", folder)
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


def is_all(image, box, colour):
    area = image.crop(box)
    difference = ImageChops.difference(area, Image.new("RGB", area.size, colour))
    return max(high for _, high in difference.getextrema()) <= 4


def only_fades_to_white(image, box, colour):
    """No picture has any blue, so a pixel's blue tells how much of the white page it shows."""
    return all(
        abs(own + (255 - own) * pixel[2] / 255 - seen) <= 8
        for _, pixel in image.crop(box).getcolors(10_000)
        for own, seen in zip(colour, pixel, strict=True)
    )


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
    shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    # The browser snaps both box and sheet to whole pixels, which does not grow with the zoom.
    edge = math.ceil(1.5 * device_scale)
    for (name, (number, shape)), box in zip(expected.items(), boxes, strict=True):
        assert box["height"] == pytest.approx(box["width"] * shape, abs=0.1), name
        left, top, right, bottom = (
            round(box[side] * device_scale) for side in ("left", "top", "right", "bottom")
        )
        x, y = (left + right) // 2, (top + bottom) // 2
        ground, mark = colours(number)
        assert is_all(shot, (left + edge, top + edge, x - edge, bottom - edge), ground), name
        assert is_all(shot, (left + edge, top + edge, right - edge, y - edge), ground), name
        assert is_all(shot, (x + edge, y + edge, right - edge, bottom - edge), mark), name
        for strip, colour in [
            ((left - edge, top - edge, right + edge, top + edge), ground),
            ((left - edge, top - edge, left + edge, bottom + edge), ground),
            ((right - edge, y + edge, right + edge, bottom + edge), mark),
            ((x + edge, bottom - edge, right + edge, bottom + edge), mark),
        ]:
            assert only_fades_to_white(shot, strip, colour), f"something bleeds into {name}"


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
