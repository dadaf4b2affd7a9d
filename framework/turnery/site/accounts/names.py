"""What a player may be called."""

import re
import unicodedata

from turnery.engine.errors import Refusal
from turnery.engine.text import _

LONGEST_NAME = 32

# Persian, the Indic scripts and emoji need these between letters.
_JOINERS = "\u200c\u200d"
# Unicode calls these letters or symbols, but they print nothing.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0")
_UNPRINTABLE = frozenset({"Cc", "Cf", "Cs", "Co", "Zl", "Zp"})
_MOST_ACCENTS = 4


def clean_name(name: object, longest: int = LONGEST_NAME) -> str:
    """The name as it will be shown. Refuses one that could hide or reorder the text around it."""
    if not isinstance(name, str):
        raise Refusal("bad_name", _("A name must be text."))
    name = re.sub(r"[^\S\x00-\x1f\x85\u2028\u2029]+", " ", name).strip(" \t\r\n")
    if len(name) <= 4 * longest:
        name = unicodedata.normalize("NFC", name)
    if len(name) > longest:
        raise Refusal("bad_name", _("A name has at most {n} characters.", n=longest))
    if any(map(_is_invisible, name)) or _has_piled_accents(name):
        raise Refusal("bad_name", _("A name cannot contain invisible or control characters."))
    if not any(unicodedata.category(char)[0] in "LNPS" for char in name):
        raise Refusal("bad_name", _("Please type a name."))
    return name


def _is_invisible(char: str) -> bool:
    return char in _BLANKS or (unicodedata.category(char) in _UNPRINTABLE and char not in _JOINERS)


def _has_piled_accents(name: str) -> bool:
    kinds = "".join(unicodedata.category(char)[0] for char in name)
    return "M" * (_MOST_ACCENTS + 1) in kinds
