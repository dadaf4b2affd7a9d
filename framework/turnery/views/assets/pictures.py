"""Reads SVG, PNG, JPEG and WebP files as drawings that can share one SVG document."""

import base64
import io
import math
import re
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PIL import Image, ImageOps, UnidentifiedImageError

from turnery.views.assets.css import Rewriter, Token, walk
from turnery.views.assets.selectors import Compound, join, parse_selector

SVG_NAMESPACE = "http://www.w3.org/2000/svg"
PICTURE_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
}

_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_NOT_DRAWN = {"title", "desc", "metadata", "script"}
_HOLD_TEXT = {"text", "tspan", "textPath", "a"}
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_LENGTH = re.compile(r"\s*(\d+\.?\d*|\.\d+)([a-z]*)\s*")
_REFERENCE = re.compile(r"""(url\(\s*["']?#)""")
_TIMING_REFERENCE = re.compile(r"(?<![\w.-])(?=[A-Za-z_][\w-]*\.(?:begin|end|repeat))")


class PictureError(Exception):
    """A picture cannot be used; the message says why."""


@dataclass(frozen=True)
class Drawing:
    """An element that fills whatever <svg> it is put in, and its natural size."""

    element: Element
    width: float
    height: float


def parse_svg(data: bytes) -> Element:
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise PictureError(f"not valid SVG: {error}") from None
    if root.tag != f"{{{SVG_NAMESPACE}}}svg":
        raise PictureError(f'not an SVG picture: it must start with <svg xmlns="{SVG_NAMESPACE}">')
    return root


def read_svg(data: bytes, prefix: str) -> Drawing:
    """The picture, with its ids and styles made its own by `prefix`."""
    root = parse_svg(data)
    _keep_what_is_drawn(root)
    _isolate(root, prefix)
    width, height = _svg_size(root)
    root.attrib.setdefault("viewBox", f"0 0 {width:g} {height:g}")
    root.attrib.update(width="100%", height="100%")
    for name in ("x", "y", "version"):
        root.attrib.pop(name, None)
    return Drawing(root, width, height)


def read_raster(data: bytes) -> Drawing:
    image, kind = _open_raster(data)
    return _embed(data, kind, image.size)


def cut_raster(data: bytes, columns: int, rows: int) -> list[Drawing]:
    """The cells of a grid, row by row. Once apart, they cannot bleed into one another."""
    image, kind = _open_raster(data)
    if image.width < columns or image.height < rows:
        raise PictureError(f"too small for {columns} columns and {rows} rows")
    image = image.convert("RGB" if kind == "JPEG" else "RGBA")
    xs = [round(image.width * column / columns) for column in range(columns + 1)]
    ys = [round(image.height * row / rows) for row in range(rows + 1)]
    cells = []
    for row in range(rows):
        for column in range(columns):
            cell = image.crop((xs[column], ys[row], xs[column + 1], ys[row + 1]))
            encoded = io.BytesIO()
            cell.save(encoded, kind, quality=95, subsampling=0)
            cells.append(_embed(encoded.getvalue(), kind, cell.size))
    return cells


def _open_raster(data: bytes) -> tuple[Image.Image, str]:
    try:
        image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
        image.load()
        kind = image.format if image.format in ("PNG", "WEBP") else "JPEG"
        return ImageOps.exif_transpose(image) or image, kind
    except UnidentifiedImageError:
        raise PictureError("not a PNG, JPEG or WebP picture") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise PictureError(f"cannot be decoded: {error}") from None


def _embed(data: bytes, kind: str, size: tuple[int, int]) -> Drawing:
    href = f"data:image/{kind.lower()};base64,{base64.b64encode(data).decode()}"
    image = Element("image", href=href, width="100%", height="100%", preserveAspectRatio="none")
    return Drawing(image, *size)


def _svg_size(root: Element) -> tuple[float, float]:
    size = [_pixels(root.get("width", "")), _pixels(root.get("height", ""))]
    if not all(size):
        try:
            size = [float(n) for n in root.get("viewBox", "").replace(",", " ").split()][2:]
        except ValueError:
            size = []
    if len(size) != 2 or not all(0 < side < math.inf for side in size):
        raise PictureError('it has no size: give <svg> a viewBox, such as viewBox="0 0 100 100"')
    return size[0], size[1]


def _pixels(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _PIXELS.get(match[2], 0) if match else 0


def _keep_what_is_drawn(element: Element) -> None:
    """Drop namespaces, and with them whatever a drawing program left for its own use."""
    element.tag = element.tag.removeprefix(f"{{{SVG_NAMESPACE}}}")
    if _XLINK_HREF in element.attrib:
        element.attrib.setdefault("href", element.attrib[_XLINK_HREF])
    element.attrib = {
        name: value
        for name, value in element.attrib.items()
        if not name.startswith("{") or name.startswith(_XML)
    }
    for child in list(element):
        _keep_what_is_drawn(child)
        if child.tag.startswith("{") or child.tag in _NOT_DRAWN:
            element.remove(child)
        elif element.tag not in _HOLD_TEXT:
            child.tail = None
    if len(element) and element.tag not in _HOLD_TEXT:
        element.text = None


def _isolate(root: Element, prefix: str) -> None:
    styles = _PictureStyles(prefix)
    sheets = list(root.iter("style"))
    for sheet in sheets:
        sheet.text = styles.stylesheet(sheet.text or "")
    for element in root.iter():
        for name, value in element.attrib.items():
            if name == "id":
                value = f"{prefix}_{value}"
            elif name == "href" and element.tag != "a":
                value = styles.address(value)
            elif name == "style":
                value = styles.declarations(value)
            elif name in ("begin", "end"):
                value = _TIMING_REFERENCE.sub(f"{prefix}_", value)
            else:
                value = _REFERENCE.sub(rf"\g<1>{prefix}_", value)
            element.set(name, value)
        if sheets:
            element.set(f"data-{prefix}", "root" if element is root else "")


class _PictureStyles(Rewriter):
    """Limits rules to marked elements. An ancestor test would miss the copies made by <use>."""

    def selector(self, tokens: list[Token], *, nested: bool) -> str:
        for token in walk(tokens):
            if token.type == "hash":
                token.value = f"{self.owner}_{token.value}"
        root = f"[data-{self.owner}=root]"
        compounds = [
            Compound(combinator, [root if part == ":root" else part for part in parts])
            for combinator, parts in parse_selector(tokens)
        ]
        return join(compounds, subject_is=f"[data-{self.owner}]")

    def address(self, url: str) -> str:
        if url.startswith("#"):
            return f"#{self.owner}_{url[1:]}"
        if not url.startswith("data:"):
            raise PictureError(f'it refers to "{url[:80]}", which a picture cannot load; embed it')
        return url

    def may_define(self, name: str) -> bool:
        return True  # an embedded font reaches no further than the sheet
