"""Which names a reader would take for the same, from Unicode's list of confusable characters."""

import re
import unicodedata
from functools import cache, lru_cache

# Joiners, variation selectors and other marks that print nothing of their own.
_UNSEEN = re.compile(
    "[\u00ad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e0fff]"
)
_PLAIN_TWINS = str.maketrans("I1|0", "lllO")
_DOTTED_TWICE = re.compile("(?<=[ijl])\u0307")


@lru_cache(maxsize=4096)
def looks_of(name: str) -> frozenset[str]:
    """Two names look the same if they share one of these.

    The first ignores case and script. The second also joins I, l and 1, and O and 0, so it keeps
    case: or Ian would be Lan, and Ali would be All.
    """
    if not name.isascii():
        name = "".join(map(_prototype, unicodedata.normalize("NFD", _UNSEEN.sub("", name))))
        name = _DOTTED_TWICE.sub("", unicodedata.normalize("NFD", name))
    name = "".join(filter(str.isprintable, " ".join(name.split())))
    return frozenset({f"folded {name.casefold()}", f"cased {name.translate(_PLAIN_TWINS)}"})


def _prototype(char: str) -> str:
    prototypes, plain = _prototypes(), unicodedata.normalize("NFKD", char)
    if plain.isascii() and plain.isalnum():  # such as wide or bold letters
        return plain
    return prototypes.get(char) or "".join(prototypes.get(each, each) for each in plain)


@cache
def _prototypes() -> dict[str, str]:
    """The character that stands for each group of look-alikes."""
    from confusable_homoglyphs.confusables import confusables_data  # slow, and seldom needed

    # It lists a group under its prototype, and the prototype under each of the others.
    groups = {
        _UNSEEN.sub("", char): [_UNSEEN.sub("", each["c"]) for each in alike]
        for char, alike in confusables_data.items()
    }
    prototypes = {}
    for char, alike in groups.items():
        if len(char) == len(alike) == 1 and not char.isascii():
            [other] = alike
            if len(other) > 1 or len(groups.get(other, ())) > 1 or other < char:
                prototypes[char] = "I" if other == "l" and char.isupper() else other
    return prototypes
