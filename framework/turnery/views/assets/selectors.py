"""Takes one CSS selector apart, far enough to change where it applies."""

from typing import NamedTuple

import tinycss2

from turnery.views.assets.css import CssError, Token

_OLD_PSEUDO_ELEMENTS = {"before", "after", "first-line", "first-letter"}


class Compound(NamedTuple):
    """`> a.b:hover` is the combinator `>` and the parts `a`, `.b` and `:hover`."""

    combinator: str
    parts: list[str]

    def __str__(self) -> str:
        return self.combinator + "".join(self.parts)

    def split_pseudo_element(self) -> tuple[list[str], list[str]]:
        """The parts that pick an element, and those from `::before` or the like on."""
        for position, part in enumerate(self.parts):
            if part.startswith("::") or (part[0] == ":" and part[1:] in _OLD_PSEUDO_ELEMENTS):
                return self.parts[:position], self.parts[position:]
        return self.parts, []


def parse_selector(tokens: list[Token]) -> list[Compound]:
    compounds: list[Compound] = []
    combinator: str | None = ""
    for token in tokens:
        if token.type == "whitespace":
            combinator = " " if combinator is None else combinator
        elif token in (">", "+", "~"):
            combinator = (combinator or "").strip() + token.value
        else:
            if combinator is not None:
                compounds.append(Compound(combinator, []))
                combinator = None
            parts, text = compounds[-1].parts, tinycss2.serialize([token])
            if parts and parts[-1] in (".", ":", "::"):
                parts[-1] += text
            else:
                parts.append(text)
    if combinator is not None:
        raise CssError("invalid CSS: a selector ends too early")
    return compounds


def join(compounds: list[Compound], *, subject_is: str = "") -> str:
    """The selector's text; `subject_is` is one more test on the element that gets styled."""
    element, pseudo_element = compounds[-1].split_pseudo_element()
    last = Compound(compounds[-1].combinator, [*element, subject_is, *pseudo_element])
    return "".join(map(str, [*compounds[:-1], last]))
