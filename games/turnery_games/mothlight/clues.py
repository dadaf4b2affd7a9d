"""Which clues are allowed."""

import re
import unicodedata
from collections.abc import Iterable

from turnery import _

LONGEST_CLUE = 24

# Unicode does not take these apart. The last four count as letters, but show nothing.
_PLAIN = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i"}
    | dict.fromkeys("\u115f\u1160\u3164\uffa0", "")
)
_PLURAL_ENDINGS = ("s", "es", "x")


def plain(text: str) -> str:
    """The text without case, accents, ligatures, special widths or invisible characters."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    kept = (sign for sign in folded if unicodedata.category(sign) not in ("Mn", "Me", "Cf"))
    return "".join(kept).translate(_PLAIN)


def objection(clue: str, garden: Iterable[str]) -> str | None:
    """Why this clue may not be given while these words are in play."""
    parts = re.findall(r"[^\W_]+", plain(clue))
    if not parts:
        return _("A clue needs letters or digits")
    said = {*parts, "".join(parts)}
    for word in garden:
        if any(plain(word) + ending in said for ending in ("", *_PLURAL_ENDINGS)):
            return _("“{word}” is in the garden, so it cannot be your clue", word=word)
    if len(clue.split()) > 1:
        return _("A clue is a single word")
    return None
