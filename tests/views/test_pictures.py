"""Raster pictures reach the browser as the artist made them, and cost little to load."""

import io
import json
import re

import pytest
from PIL import Image, ImageChops, ImageCms, ImageFile, ImageStat, PngImagePlugin

from support.art import painting, saved
from turnery.views.assets.asset import AssetError
from turnery.views.assets.files import build_assets
from turnery.views.assets.sprites import LARGEST_SHEET

NAMES = [["a", "b", "c"], ["d", "e", "f"]]
SHEET = painting(603, 402)
BOXES = [(x, y, x + 201, y + 201) for y in (0, 201) for x in (0, 201, 402)]
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
# Its red and green primaries have changed places, so that losing it cannot go unseen.
SWAPPED = SRGB.replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"?XYZ", b"gXYZ")


@pytest.fixture
def build(tmp_path):
    def build(pictures, css="", grids=None):
        (tmp_path / "img").mkdir(exist_ok=True)
        for name, data in pictures.items():
            (tmp_path / "img" / name).write_bytes(data)
        (tmp_path / "img/sprites.json").write_text(json.dumps(grids or {}))
        (tmp_path / "style.css").write_text(css)
        return build_assets("k", tmp_path)

    return build


@pytest.fixture
def cut(build):
    def cut(data):
        assets = build({"sheet.png": data}, grids={"sheet.png": NAMES})
        assert not assets.problems
        return [picture_of(assets, name).body for row in NAMES for name in row]

    return cut


def picture_of(assets, sprite):
    css = assets.files[assets.stylesheet].body.decode()
    return assets.files[re.search(rf"sprite-{sprite}{{[^}}]*url\((.*?)\)", css)[1]]


def opened(data):
    return Image.open(io.BytesIO(data))


def shown(cell):
    """Without its margin."""
    image = opened(cell)
    return image.crop((image.width - 201, image.height - 201, *image.size))


def difference(one, other):
    return max(ImageStat.Stat(ImageChops.difference(one, other)).mean)


def test_loading_decodes_nothing_and_a_sheet_is_decoded_once(build, monkeypatch):
    kinds = {"a.jpg": "JPEG", "b.png": "PNG", "c.gif": "GIF", "d.webp": "WEBP", "grid.jpg": "JPEG"}
    pictures = {name: saved(SHEET.crop(BOXES[0]), kind) for name, kind in kinds.items()}
    decoded, prepare = [], ImageFile.ImageFile.load_prepare
    monkeypatch.setattr(
        ImageFile.ImageFile, "load_prepare", lambda image: decoded.append(1) or prepare(image)
    )
    css = "".join(f"p {{ background: url(img/{name}) }}" for name in kinds) * 100
    assets = build(pictures, css, {"grid.jpg": [["x", "y"]]})
    assert not assets.problems and not decoded
    assert picture_of(assets, "x").body != picture_of(assets, "y").body
    assert len(decoded) == 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "AVIF"])
def test_a_whole_picture_is_served_byte_for_byte_unless_it_is_cut_short(build, kind):
    data, suffix = saved(SHEET.crop(BOXES[0]), kind), kind.lower()
    assets = build({f"a.{suffix}": data, f"b.{suffix}": data[: len(data) // 2]})
    picture = picture_of(assets, "a")
    assert (picture.body, picture.content_type) == (data, f"image/{suffix}")
    assert [problem.partition(":")[0] for problem in assets.problems] == [f"img/b.{suffix}"]


def test_a_gif_gives_way_to_another_picture_of_its_name(build):
    assets = build({"a.gif": saved(SHEET, "GIF"), "a.jpg": saved(SHEET, "JPEG")})
    assert not assets.problems and picture_of(assets, "a").content_type == "image/jpeg"


def test_the_sheet_has_a_limit_and_the_smallest_pictures(build):
    icons = {f"i{n}.png": saved(painting(30, 30, n), "PNG") for n in range(90)}
    assets = build(icons | {"z.png": saved(Image.new("RGB", (9, 9)), "PNG")})
    [sheet] = [asset.body for name, asset in assets.files.items() if name.startswith("sprites.")]
    assert b"sprite-z{" in sheet and len(sheet) < LARGEST_SHEET / 2
    assert sheet.count(b"url(") + len(assets.files) - 2 == 91 and len(assets.files) > 10


@pytest.mark.parametrize(
    ("kind", "options", "error"),
    [
        ("JPEG", {"quality": 70}, 5),
        ("JPEG", {"quality": 85, "progressive": True}, 5),
        ("JPEG", {"quality": 96, "subsampling": 0}, 1),
        ("WEBP", {"quality": 80}, 8),
    ],
)
def test_the_cells_of_a_lossy_sheet_are_as_fine_and_about_as_large(cut, kind, options, error):
    data = saved(SHEET, kind, **options)
    cells, sheet = cut(data), opened(data)
    assert sum(map(len, cells)) < 1.15 * len(data)
    for cell, box in zip(cells, BOXES, strict=True):
        assert difference(shown(cell), sheet.crop(box)) < error


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("PNG", "RGBA", {}),
        ("PNG", "P", {"transparency": 3}),
        ("GIF", "P", {"transparency": 3}),
        ("WEBP", "RGB", {"lossless": True, "method": 0}),
    ],
)
def test_the_cells_of_a_lossless_sheet_have_its_very_pixels(cut, kind, mode, options):
    data = saved(SHEET.convert(mode), kind, **options)
    cells, sheet = cut(data), opened(data).convert("RGBA")
    assert sum(map(len, cells)) < 1.15 * len(data)
    for cell, box in zip(cells, BOXES, strict=True):
        assert opened(cell).convert("RGBA").tobytes() == sheet.crop(box).tobytes()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_colour_profile_is_kept_or_if_bulky_applied(cut, kind):
    red = Image.new("RGB", (48, 32), "red")
    assert opened(cut(saved(red, kind, icc_profile=SWAPPED))[0]).info["icc_profile"] == SWAPPED
    cell = opened(cut(saved(red, kind, icc_profile=SWAPPED + bytes(9000)))[0])
    assert not cell.info.get("icc_profile")
    assert cell.getpixel((8, 8)) == pytest.approx((0, 255, 0), abs=16)


def test_inks_gamma_and_orientation_are_honoured(cut):
    inks = saved(Image.new("CMYK", (48, 32), (255, 0, 0, 0)), "JPEG")
    assert opened(cut(inks)[0]).getpixel((8, 8)) == pytest.approx((0, 255, 255), abs=4)
    gamma = PngImagePlugin.PngInfo()
    gamma.add(b"gAMA", (100_000).to_bytes(4, "big"))
    assert opened(cut(saved(SHEET, "PNG", pnginfo=gamma))[0]).info["gamma"] == 1
    turned = Image.Exif()
    turned[0x112] = 6
    cell = opened(cut(saved(SHEET.rotate(90, expand=True), "JPEG", exif=turned, quality=95))[0])
    assert not cell.getexif() and difference(cell, SHEET.crop(BOXES[0])) < 12


def test_the_cells_of_an_animated_sheet_move(cut):
    red, blue = (Image.new("RGB", (30, 20), colour) for colour in ("red", "blue"))
    gif = saved(red, "GIF", save_all=True, append_images=[blue], duration=[50, 300], loop=0)
    cell = opened(cut(gif)[0])
    cell.seek(1)
    assert cell.convert("RGB").getpixel((0, 0)) == (0, 0, 255)
    assert (cell.n_frames, cell.info["duration"], cell.info["loop"]) == (2, 300, 0)


def test_damage_that_only_decoding_shows_is_an_error_then(build):
    whole = saved(SHEET, "GIF")
    assets = build({"a.gif": whole[:2000] + b"\0;"}, grids={"a.gif": NAMES})
    with pytest.raises(AssetError, match="cannot be decoded"):
        len(picture_of(assets, "a").body)
