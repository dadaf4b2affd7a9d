"""HTML that remembers the parts that it was joined from, so that a patch can skip equal ones."""

from collections.abc import Sequence

from markupsafe import Markup

_FIRST, _LAST = slice(1), slice(-1, None)


class Drawn(Markup):
    """Markup's methods make instances too. Those have no parts."""

    __slots__ = ("bare", "parts")
    parts: tuple[str, ...]
    bare: str
    """What `stripped` made of it, once asked."""

    def __repr__(self) -> str:
        return repr(Markup(self))


def joined(parts: Sequence[str]) -> Drawn:
    if len(parts) == 1 and type(only := parts[0]) is Drawn:
        return only
    drawn = str.__new__(Drawn, "".join(parts))
    drawn.parts = tuple(parts)
    return drawn


def parts_of(html: str) -> tuple[str, ...]:
    return getattr(html, "parts", ())


def stripped(html: str) -> str:
    """Without white space at its ends, but still with its parts."""
    if not getattr(html, "parts", None):
        return str.strip(html)
    bare: str | None = getattr(html, "bare", None)
    if bare is None:
        bare = _stripped(html, start=True, end=True)
        if bare is not html:
            html.bare = bare  # type: ignore[attr-defined]
    return bare


def _stripped(html: str, start: bool, end: bool) -> str:
    start = start and str.__getitem__(html, _FIRST).isspace()
    end = end and str.__getitem__(html, _LAST).isspace()
    if not (start or end):
        return html
    parts = list(getattr(html, "parts", ()))
    if not parts or html.isspace():
        return str.strip(html) if start and end else str.lstrip(html) if start else str.rstrip(html)
    while start and (not parts[0] or parts[0].isspace()):
        del parts[0]
    while end and (not parts[-1] or parts[-1].isspace()):
        del parts[-1]
    if len(parts) == 1:
        return stripped(parts[0]) if start and end else _stripped(parts[0], start, end)
    parts[0] = _stripped(parts[0], start, False)
    parts[-1] = _stripped(parts[-1], False, end)
    return joined(parts)
