"""Python and Jinja names for what BGA's files name freely."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from itertools import count


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.findall(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+", plain)


def snake_case(name: str) -> str:
    return "_".join(_words(name)).lower()


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in _words(name))


class Names:
    """Hands out names that are valid and differ from each other."""

    def __init__(self, prefix: str, taken: Iterable[str] = ()) -> None:
        """`prefix` goes before a name that is empty or starts with a digit."""
        self._prefix, self._taken = prefix, {*taken, *keyword.kwlist}

    def new(self, wanted: str) -> str:
        joint = "_" if self._prefix.islower() else ""
        if not wanted[:1].isalpha():
            wanted = joint.join(filter(None, (self._prefix, wanted)))
        numbered = (f"{wanted}{joint}{number}" for number in count(2))
        name = wanted
        if name in self._taken:
            name = f"{wanted}_" if keyword.iskeyword(name) else name
        while name in self._taken:
            name = next(numbered)
        self._taken.add(name)
        return name


def quoted(text: str) -> str:
    """A string literal that both Python and Jinja read back as `text`."""
    special = {'"': '\\"', "\\": "\\\\"}
    escaped = (
        special.get(each, each) if each.isprintable() else each.encode("unicode_escape").decode()
        for each in text
    )
    return f'"{"".join(escaped)}"'
