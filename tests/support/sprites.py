"""Pictures of every kind whose look is known, and the proof that a page shows them exactly."""

import io
import json
import math

import pytest
from PIL import Image, ImageChops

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


def draw_pictures(folder):
    """Fills img/. Gives, by sprite name, the number of its colours and its height per width."""
    img = folder / "img"
    img.mkdir()
    expected = {}
    for number, size in enumerate([(10, 10), (63, 88), (300, 150), (7, 11)]):
        (img / f"s{number}.svg").write_text(svg(number, size))
        expected[f"s{number}"] = number, size[1] / size[0]
    (img / "large.svg").write_text(svg(11, (30, 20)).replace("<defs>", "<defs>" + "<g/>" * 9000))
    raster(12, (600, 400)).save(img / "gif.gif")
    expected |= {"large": (11, 2 / 3), "gif": (12, 2 / 3)}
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
    return expected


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


def assert_exact(screenshot, boxes, expected, device_scale=1, blur=1.5):
    """`boxes` are those of the sprites, in the order of `expected`, on a white page.

    `blur` is how far from an edge, in CSS pixels, the colours may be mixed.
    """
    shot = Image.open(io.BytesIO(screenshot)).convert("RGB")
    # The browser snaps both box and sheet to whole pixels, which does not grow with the zoom.
    edge = math.ceil(blur * device_scale)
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
