"""Matching that ignores case and accents, and the excerpt that shows a match."""

import re
import unicodedata
from collections.abc import Sequence

MAX_QUERY = 100
MAX_TERMS = 8
_BEFORE, _LENGTH = 60, 220


def fold(text: str) -> str:
    """Lower case without accents, letter for letter, so positions hold in the original."""
    plain = {ord(c): unicodedata.normalize("NFD", c.lower())[0] for c in set(text)}
    return text.translate(plain | {ord("’"): "'"})


def terms_of(query: str) -> list[str]:
    return list(dict.fromkeys(fold(query).split()))[:MAX_TERMS]


def excerpt(words: str, terms: Sequence[str]) -> list[tuple[str, bool]]:
    """The words around the first match, in pieces: (text, whether it is a match)."""
    pattern = re.compile("|".join(map(re.escape, sorted(terms, key=len, reverse=True))))
    folded = fold(words)
    first = pattern.search(folded)
    at = first.start() if first else 0
    start = words.find(" ", at - _BEFORE, at) + 1 or at if at > _BEFORE else 0
    end = start + _LENGTH
    if end < len(words):
        end = max(words.rfind(" ", start, end), at + MAX_QUERY)
    pieces = [("… " if start else "", False)]
    for match in pattern.finditer(folded, start, end):
        pieces += [(words[start : match.start()], False), (words[slice(*match.span())], True)]
        start = match.end()
    return [*pieces, (words[start:end] + (" …" if end < len(words) else ""), False)]
