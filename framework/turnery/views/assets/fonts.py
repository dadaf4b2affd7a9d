"""A game's font files, and the names of its fonts."""

import re
from functools import cache
from itertools import takewhile

from turnery.paths import STATIC
from turnery.views.assets.asset import AssetError
from turnery.views.assets.css import Token

FONT_SUFFIXES = (".woff2", ".woff", ".ttf", ".otf", ".ttc")

_TYPES = {
    b"wOF2": "font/woff2",
    b"wOFF": "font/woff",
    b"OTTO": "font/otf",
    b"\0\1\0\0": "font/ttf",
    b"true": "font/ttf",
    b"ttcf": "font/collection",
}
_OBSOLETE = re.compile(r"\.(?:eot|svgz?)(?:[?#]|$)", re.IGNORECASE)


def font_type(data: bytes) -> str:
    if data[:4] not in _TYPES:
        raise AssetError("not a WOFF2, WOFF, TrueType or OpenType font")
    if data.startswith(b"wOF") and int.from_bytes(data[8:12], "big") > len(data):
        raise AssetError("this font file is cut short")
    return _TYPES[data[:4]]


def is_obsolete(url: str) -> bool:
    """Font kits still list these beside the formats that today's browsers read."""
    return bool(_OBSOLETE.search(url))


def family_at_end(tokens: list[Token]) -> tuple[str, int]:
    """The family name, quoted or not, with which the tokens end, and where it starts."""
    if tokens and tokens[-1].type == "string":
        return tokens[-1].value, len(tokens) - 1
    run = list(takewhile(lambda token: token.type in ("ident", "whitespace"), reversed(tokens)))
    words = [token.value for token in reversed(run) if token.type == "ident"]
    return " ".join(words), len(tokens) - len(run)


@cache
def site_families() -> frozenset[str]:
    """In lower case. A game's font of such a name would change the site's text too."""
    css = (STATIC / "css/site.css").read_text(encoding="utf-8")
    lists = re.findall(r"--font(?:-[a-z]+)?:([^;]*);", css)
    return frozenset(name.strip(' "').lower() for names in lists for name in names.split(","))
