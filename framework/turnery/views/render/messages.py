"""Status texts and log lines as HTML."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from markupsafe import escape

from turnery.engine.message import parts_of
from turnery.engine.text import (
    PLACEHOLDER,
    YOU,
    Message,
    Text,
    format_message,
    to_message,
    translated,
)
from turnery.views.i18n.translations import Translator
from turnery.views.render.drawn import joined
from turnery.views.render.regions import call_macro

Drawers = Mapping[str, Any]
"""What a template defined. Its macro `log_NAME` draws the argument NAME."""

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_ISOLATES = re.compile("[\u2066-\u2069]")


def _isolated(html: str) -> str:
    """Keeps a text from reordering the sentence around it. Its own isolates could end ours."""
    if html.isascii() or not _RIGHT_TO_LEFT.search(html):
        return html
    return f"<bdi>{_ISOLATES.sub('', html)}</bdi>"


def name_html(seat: int, name: str) -> str:
    return f"<b class=seat-{seat}>{_isolated(str(escape(name)))}</b>"


def as_text(value: Any, translator: Translator) -> Any:
    """A lazy text in the reader's language; anything else as it is."""
    return format_message(to_message(value), translator) if isinstance(value, Text) else value


@lru_cache(maxsize=4096)
def _pieces(sentence: str) -> list[str]:
    """Escaped text and placeholder names, by turns."""
    return PLACEHOLDER.split(sentence.replace("&", "&amp;").replace("<", "&lt;"))


def _is_worded(value: Any) -> bool:
    """Texts and players are never drawn as pieces: "a card" may stand in for a hidden one."""
    return isinstance(value, dict) and ("$text" in value or "$player" in value)


def _own(value: Any) -> Any:
    """Viewers share a message, and a macro may change what it is given."""
    if type(value) is list:
        return [*map(_own, value)]
    return {key: _own(item) for key, item in value.items()} if type(value) is dict else value


class MessageWriter:
    """Words messages for one reader at one table."""

    def __init__(self, translator: Translator, names: Mapping[int, str]) -> None:
        self._translator = translator
        self._names = {seat: name_html(seat, name) for seat, name in names.items()}
        self._you = {seat: name_html(seat, translator.gettext(YOU.msgid)) for seat in names}

    def html(
        self, message: Message, drawers: Drawers, args: Mapping[str, Any] | None = None
    ) -> str:
        values = {**(args or {}), **message.get("args", {})}
        pieces = _pieces(translated(message, self._translator)).copy()
        for index in range(1, len(pieces), 2):
            name = pieces[index]
            if name not in values:
                pieces[index] = f"{{{name}}}"
            elif (macro := f"log_{name}") in drawers and not _is_worded(values[name]):
                pieces[index] = str.strip(call_macro(drawers[macro], _own(values[name])))
            else:
                pieces[index] = self._word(values[name], drawers)
        return joined(pieces)

    def _word(self, value: Any, drawers: Drawers) -> str:
        if type(value) is int:
            return str(value)
        if isinstance(value, list):
            return ", ".join(self._word(item, drawers) for item in value)
        if isinstance(value, dict):
            if "$player" in value:
                return (self._you if value.get("you") else self._names)[value["$player"]]
            if "$text" in value:
                return self.html(value, drawers)
            if "face" in value:
                return self._word(value["face"], drawers)
            return " ".join(self._word(part, drawers) for part in parts_of(value))
        return "?" if value is None else _isolated(str(escape(value)))
