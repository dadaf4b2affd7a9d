"""Matching that ignores case and accents, and the excerpt that shows a match."""

import re
import unicodedata
from collections.abc import Sequence

MAX_QUERY = 100
MAX_TERMS = 8
SPELLINGS = {"œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "ł": "l", "đ": "d"}
_PUNCTUATION = "\"'“”„«»‹›‘?!¿¡.,;:…()[]？！。"
_BEFORE, _LENGTH = 60, 220


def fold(text: str) -> str:
    """Lower case without accents, letter for letter, so positions hold in the original."""
    plain = {ord(c): unicodedata.normalize("NFD", c.lower())[0] for c in set(text)}
    return text.translate(plain | {ord("’"): "'"})


def spell_out(text: str) -> str:
    """`fold`, and with each ligature or stroked letter as people type it."""
    return fold(text).translate(str.maketrans(SPELLINGS))


def terms_of(query: str) -> list[str]:
    """Its words, without the punctuation around them. Punctuation alone is sought as it is."""
    words = spell_out(unicodedata.normalize("NFC", query)).split()
    terms = [term for word in words if (term := word.strip(_PUNCTUATION))] or words
    return list(dict.fromkeys(terms))[:MAX_TERMS]


def _pattern(term: str) -> str:
    """Finds the term in a folded text, however that spells it."""
    letters = {spelling: letter for letter, spelling in SPELLINGS.items()}
    return "".join(
        f"(?:{part}|{letters[part]})" if part in letters else re.escape(part)
        for part in re.findall("|".join([*letters, "."]), term)
    )


def excerpt(words: str, terms: Sequence[str]) -> list[tuple[str, bool]]:
    """The words around the first match, in pieces: (text, whether it is a match)."""
    pattern = re.compile("|".join(map(_pattern, sorted(terms, key=len, reverse=True))))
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
