"""Writes the classes that show sprites, and packs the small pictures into one sheet.

The sheet is a stylesheet that holds each picture as an image of its own. In one large SVG, a
browser would lay out and paint all the pictures for every sprite that it shows.
"""

import base64
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from urllib.parse import quote

from tinycss2.serializer import serialize_identifier

from turnery.views.assets.asset import Asset
from turnery.views.assets.folder import Folder
from turnery.views.assets.svg import SVG_TYPE, number

CSS_TYPE = "text/css; charset=utf-8"

# In bytes. Every page fetches the sheet, and SVG travels at about a quarter of its size.
LARGEST_PACKED_SVG = 32_000
LARGEST_PACKED_RASTER = 4_000
LARGEST_SHEET = 400_000
_RASTER_WEIGHT = 4
_PLAIN_IN_A_STRING = " !$&'()*+,/:;<=>?@[]^`{|}"


@dataclass(frozen=True)
class Sprite:
    """`picture` is an address once it is published. `file` is where it comes from."""

    width: float
    height: float
    picture: Asset | str
    file: str
    margin: tuple[int, int] = (0, 0)
    """What the picture has to the left of the sprite and above it, which is not shown."""


def name_fault(name: str, taken: Collection[str]) -> str | None:
    if name.split() != [name] or not name.isprintable():
        return f"{name!r} cannot be part of a class name; use no spaces"
    return f'there is already a sprite named "{name}"' if name in taken else None


def sprite_rules(sprites: Mapping[str, Sprite], scope: str, folder: Folder) -> list[str]:
    """For the top of the stylesheet. They weigh one class, so that the game's rules win."""
    if not sprites:
        return []
    rules = [
        f":where({scope}) .sprite{{display:inline-block;background-repeat:no-repeat;"
        "background-origin:border-box;print-color-adjust:exact}"
    ]
    packed = _smallest(sprites)
    sheet: list[str] = []
    for name, sprite in sprites.items():
        picture = sprite.picture
        if isinstance(picture, str):
            url = picture
        elif name in packed:
            url = f'"{_data_url(picture)}"'
        else:
            url = folder.publish(sprite.file, picture.body, picture.content_type)
        (sheet if name in packed else rules).append(
            f":where({scope}) .{serialize_identifier(f'sprite-{name}')}{{"
            f"aspect-ratio:{number(sprite.width)}/{number(sprite.height)};"
            f"{_placing(sprite)};background-image:url({url})}}"
        )
    if sheet:
        address = folder.publish("sprites.css", "".join(sheet).encode(), CSS_TYPE)
        rules.insert(0, f"@import url({address});")
    return rules


def _placing(sprite: Sprite) -> str:
    """In percentages alone, so that it holds at any size and zoom."""
    left, top = sprite.margin
    across, down = 100 + 100 * left / sprite.width, 100 + 100 * top / sprite.height
    return f"background-size:{number(across)}% {number(down)}%;background-position:100% 100%"


def _smallest(sprites: Mapping[str, Sprite]) -> set[str]:
    weights = []
    for name, sprite in sprites.items():
        if isinstance(sprite.picture, Asset):
            size, is_svg = len(sprite.picture.body), sprite.picture.content_type == SVG_TYPE
            if size <= (LARGEST_PACKED_SVG if is_svg else LARGEST_PACKED_RASTER):
                weights.append((size if is_svg else size * _RASTER_WEIGHT, name))
    chosen, room = set(), LARGEST_SHEET
    for weight, name in sorted(weights):
        if (room := room - weight) >= 0:
            chosen.add(name)
    return chosen


def _data_url(picture: Asset) -> str:
    if picture.content_type == SVG_TYPE:  # as text it compresses far better than as base64
        return f"data:{SVG_TYPE},{quote(picture.body, safe=_PLAIN_IN_A_STRING)}"
    return f"data:{picture.content_type};base64,{base64.b64encode(picture.body).decode()}"
