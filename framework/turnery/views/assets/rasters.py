"""Tells a raster picture's kind and size, and whether it is whole, without decoding it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from PIL import ExifTags, Image, UnidentifiedImageError

from turnery.views.assets.asset import AssetError

RASTER_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif")

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
_SIDEWAYS = (5, 6, 7, 8)  # of EXIF's orientations
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, Image.DecompressionBombError)


@dataclass(frozen=True)
class Raster:
    """`kind` is one of Pillow's formats, whatever the file's name says. The size is as shown."""

    data: bytes
    kind: str
    width: int
    height: int
    is_animated: bool

    @property
    def content_type(self) -> str:
        return f"image/{self.kind.lower()}"


def read_raster(data: bytes) -> Raster:
    with opened(data) as image:
        kind = image.format if image.format in _FORMATS else "JPEG"  # a camera's MPO is one
        width, height = image.size[:: -1 if _orientation(image) in _SIDEWAYS else 1]
        is_animated = kind != "JPEG" and getattr(image, "is_animated", False)
        if kind == "PNG":
            image.verify()
        elif not _has_its_end(kind, data):
            image.load()
    return Raster(data, kind, width, height, is_animated)


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    """Whatever Pillow raises within the block becomes an AssetError."""
    try:
        yield Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        raise AssetError("not a PNG, JPEG, WebP, GIF or AVIF picture") from None
    except _DAMAGE as error:
        raise AssetError(f"cannot be decoded: {error}") from None


def _orientation(image: Image.Image) -> int:
    """`image.getexif()` would decode a PNG."""
    exif = Image.Exif()
    with suppress(Exception):  # browsers pass over damaged notes
        exif.load(image.info.get("exif", b""))
        return int(exif.get(ExifTags.Base.Orientation, 1))
    return 1


def _has_its_end(kind: str, data: bytes) -> bool:
    """WebP and AVIF state their length, so a file that is cut short does not open."""
    if kind == "JPEG":
        return data.rfind(b"\xff\xd9") > data.rfind(b"\xff\xda")  # the end follows the last scan
    return kind != "GIF" or data.endswith(b"\0;")
