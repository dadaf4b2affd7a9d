"""Reads HTML: its words, marks, classes and pictures."""

import json
from html.parser import HTMLParser
from typing import Any

_READ_ALOUD = ("aria-label", "title", "alt", "placeholder", "data-tooltip")


class Markup(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.words: list[tuple[int, str]] = []
        """Each run of text that people read, with the line on which it starts."""
        self.marks: list[tuple[str, dict[str, Any]]] = []
        self.classes: set[str] = set()
        self.pictures: list[str] = []
        self.open_divs = 0
        """Below 0 if there are too many end tags."""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open_divs += tag == "div"
        is_hidden = any(name == "hidden" for name, _ in attrs)
        for name, value in attrs:
            if not value:
                continue
            if name.startswith("data-mark-") and value.startswith("[") and not is_hidden:
                action, args = json.loads(value)
                self.marks.append((action, args))
            elif name == "class":
                self.classes.update(value.split())
            elif name in _READ_ALOUD:
                self.words.append((self.getpos()[0], value))
            elif tag == "img" and name == "src":
                self.pictures.append(value)

    def handle_endtag(self, tag: str) -> None:
        self.open_divs -= tag == "div"

    def handle_data(self, data: str) -> None:
        if data.strip() and self.cdata_elem is None:
            self.words.append((self.getpos()[0], data))
