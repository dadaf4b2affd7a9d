"""Where drawings wait to be used again. A key holds all that went into its drawing."""

Drawings = dict[bytes, str]

GENERATION_BYTES = 12_000_000
_BYTES_OF_AN_ENTRY = 400


class Memory:
    """The process's recent drawings, in two generations, and those of the page being drawn.

    When the young generation is full the old one is dropped. A viewer also holds on to what
    their last page used, which they need for the next patch anyway, so a busy worker that
    forgets quickly still redraws only around what changed.
    """

    def __init__(self) -> None:
        self.young: Drawings = {}
        """For a quick first look. `find` may know what it lacks."""
        self._old: Drawings = {}
        self._bytes = 0
        self._page: Drawings = {}
        self._last_page: Drawings = {}

    def start_page(self, last_page: Drawings) -> Drawings:
        """Gives what the new page will have used, to be passed in for the one after."""
        self._last_page, self._page = last_page, {}
        return self._page

    def find(self, key: bytes) -> str | None:
        html = self._last_page.get(key)
        if html is None and (html := self.young.get(key)) is None:
            if (html := self._old.get(key)) is not None:
                self.keep(key, html)
            return html
        self._page[key] = html
        return html

    def keep(self, key: bytes, html: str) -> None:
        # Twice, for the text and for its parts.
        self._bytes += 2 * html.__sizeof__() + len(key) + _BYTES_OF_AN_ENTRY
        if self._bytes > GENERATION_BYTES:
            self._old, self.young, self._bytes = self.young, {}, 0
        self.young[key] = self._page[key] = html


memory = Memory()
