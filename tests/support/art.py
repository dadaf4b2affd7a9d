"""Pictures and fonts, made on the spot."""

import io
import random

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def painting(width, height, seed=0):
    """Blotches of colour, which compress about as well as a painted card."""
    size = width // 6, height // 6
    noise = Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1]))
    return noise.resize((width, height), Image.Resampling.BICUBIC)


def block_font(flavor=None):
    """A TrueType font whose only letter, X, is a block three ems wide."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in (0, 700), (3000, 700), (3000, 0):
        pen.lineTo(corner)
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "X"], pen.glyph())
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord("X"): "X"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (3000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Block", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.font.flavor = flavor
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
