"""HTML that remembers the parts that it was joined from, so that a patch can skip equal ones."""

from collections.abc import Sequence

from markupsafe import Markup


class Drawn(Markup):
    """Markup's methods make instances too. Those have no parts."""

    __slots__ = ("bare", "parts")
    parts: tuple[str, ...]
    bare: str
    """What `stripped` made of it, once asked."""

    def __repr__(self) -> str:
        return repr(Markup(self))


def joined(parts: Sequence[str]) -> Drawn:
    drawn = str.__new__(Drawn, "".join(parts))
    drawn.parts = tuple(parts)
    return drawn


def parts_of(html: str) -> tuple[str, ...]:
    return getattr(html, "parts", ())


def stripped(html: str) -> str:
    """Without white space at its ends, but still with its parts."""
    if type(html) is not Drawn:
        return str.strip(html)
    bare: str = getattr(html, "bare", "") or _stripped(html, start=True, end=True)
    if bare is not html:
        html.bare = bare
    return bare


def _stripped(html: str, start: bool, end: bool) -> str:
    text = str.lstrip(html) if start else html
    text = str.rstrip(text) if end else text
    if len(text) == len(html):
        return html
    parts = list(parts_of(html))
    if not (text and parts):
        return text
    if start:
        while not str.strip(parts[0]):
            del parts[0]
        parts[0] = _stripped(parts[0], start=True, end=False)
    if end:
        while not str.strip(parts[-1]):
            del parts[-1]
        parts[-1] = _stripped(parts[-1], start=False, end=True)
    return joined(parts)
