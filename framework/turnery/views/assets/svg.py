"""Reads an SVG file, and makes a sprite's picture of it."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from turnery.views.assets.asset import AssetError

SVG_TYPE = "image/svg+xml"

_NAMESPACE = "http://www.w3.org/2000/svg"
_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_NOT_DRAWN = {"title", "desc", "metadata", "script"}
_HOLD_TEXT = {"text", "tspan", "textPath", "a"}
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_LENGTH = re.compile(r"\s*(\d+\.?\d*|\.\d+)([a-z]*)\s*")
_IMPORT_OR_COMMENT = re.compile(r"@(?:import|namespace)[^;]*|/\*.*?\*/", re.DOTALL)
_URL = re.compile(r"""url\(\s*["']?([^"')]*)""")


@dataclass(frozen=True)
class Drawing:
    """An SVG document that fills any box exactly, and its natural size."""

    document: bytes
    width: float
    height: float


def parse_svg(data: bytes) -> Element:
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise AssetError(f"not valid SVG: {error}") from None
    if root.tag != f"{{{_NAMESPACE}}}svg":
        raise AssetError(f'not an SVG picture: it must start with <svg xmlns="{_NAMESPACE}">')
    return root


@lru_cache(maxsize=128)  # the studio loads a game again at each save
def read_drawing(data: bytes, columns: int = 0, rows: int = 0) -> Drawing:
    """With `columns` and `rows`, `#cell-N` after the document's address shows one cell of it."""
    root = parse_svg(data)
    _keep_what_is_drawn(root)
    _refuse_other_files(root)
    width, height = _size(root)
    root.attrib.setdefault("viewBox", _box(0, 0, width, height))
    root.attrib.update(width=number(width), height=number(height))
    for name in ("x", "y", "version"):
        root.attrib.pop(name, None)
    frame = Element(
        "svg", xmlns=_NAMESPACE, viewBox=_box(0, 0, width, height), preserveAspectRatio="none"
    )
    for cell in range(columns * rows):
        row, column = divmod(cell, columns)
        box = _box(width * column / columns, height * row / rows, width / columns, height / rows)
        SubElement(frame, "view", id=f"cell-{cell}", viewBox=box, preserveAspectRatio="none")
    frame.append(root)
    return Drawing(ElementTree.tostring(frame, encoding="unicode").encode(), width, height)


def is_font(data: bytes) -> bool:
    """Font kits include an SVG file that has glyphs, and no size to draw at."""
    if b"<glyph" not in data:
        return False
    return not {"viewBox", "width"} & parse_svg(data).attrib.keys()


def number(value: float) -> str:
    return f"{value:.8g}"


def _box(*sides: float) -> str:
    return " ".join(map(number, sides))


def _size(root: Element) -> tuple[float, float]:
    size = [_pixels(root.get("width", "")), _pixels(root.get("height", ""))]
    if not all(size):
        try:
            size = [float(n) for n in root.get("viewBox", "").replace(",", " ").split()][2:]
        except ValueError:
            size = []
    if len(size) != 2 or not all(0 < side < math.inf for side in size):
        raise AssetError('it has no size: give <svg> a viewBox, such as viewBox="0 0 100 100"')
    return size[0], size[1]


def _pixels(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _PIXELS.get(match[2], 0) if match else 0


def _keep_what_is_drawn(element: Element) -> None:
    """Drop namespaces, and with them whatever a drawing program left for its own use."""
    element.tag = element.tag.removeprefix(f"{{{_NAMESPACE}}}")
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


def _refuse_other_files(root: Element) -> None:
    """A browser would leave those parts out without a word."""
    for element in root.iter():
        styles = (element.text or "") if element.tag == "style" else element.get("style", "")
        addresses = _URL.findall(_IMPORT_OR_COMMENT.sub("", styles)) if styles else []
        if "href" in element.attrib and element.tag != "a":
            addresses.append(element.attrib["href"])
        for url in addresses:
            if not url.startswith(("#", "data:")):
                raise AssetError(
                    f'it refers to "{url[:80]}", which a picture cannot load; embed it'
                )
