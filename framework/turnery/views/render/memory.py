"""Where drawings wait to be used again. A key holds all that went into its drawing."""

from typing import Any

Key = bytes | tuple[bytes, tuple[Any, ...]]
Drawings = dict[Key, str]

GENERATION_BYTES = 12_000_000
_BYTES_OF_AN_ENTRY = 400
_LARGE_BYTES = 3000


class _Generations:
    """When the young generation is full the old one is dropped."""

    __slots__ = ("_bytes", "old", "young")

    def __init__(self) -> None:
        self.young: Drawings = {}
        self.old: Drawings = {}
        self._bytes = 0

    def add(self, key: Key, html: str, size: int) -> None:
        # Twice, for the text and for its parts.
        self._bytes += 2 * size + len(key) + _BYTES_OF_AN_ENTRY
        if self._bytes > GENERATION_BYTES:
            self.old, self.young, self._bytes = self.young, {}, 0
        self.young[key] = html


class Memory:
    """The process's recent drawings, and those of the page being drawn.

    Large drawings are soon out of date, so they are kept apart, where they cannot push out the
    small ones that they are made from. A viewer also holds on to what their last page used, which
    they need for the next patch anyway, so a busy worker still redraws only around what changed.
    """

    def __init__(self) -> None:
        self.small = _Generations()
        """For a quick first look. `find` may know what it lacks."""
        self._large = _Generations()
        self._page: Drawings = {}
        self._last_page: Drawings = {}

    def start_page(self, last_page: Drawings) -> Drawings:
        """Gives what the new page will have used, to be passed in for the one after."""
        self._last_page, self._page = last_page, {}
        return self._page

    def find(self, key: Key) -> str | None:
        if (
            (html := self._last_page.get(key)) is not None
            or (html := self.small.young.get(key)) is not None
            or (html := self._large.young.get(key)) is not None
        ):
            self._page[key] = html
        elif (html := self.small.old.get(key)) is not None or (html := self._large.old.get(key)):
            self.keep(key, html)
        return html

    def keep(self, key: Key, html: str) -> None:
        size = html.__sizeof__()
        (self.small if size < _LARGE_BYTES else self._large).add(key, html, size)
        self._page[key] = html


memory = Memory()
