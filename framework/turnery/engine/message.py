"""Translatable text as data, and its words in a reader's language."""

import re
from collections.abc import Callable, Mapping
from gettext import NullTranslations
from typing import Any, Protocol

Message = dict[str, Any]
"""A `Text` as JSON: `{"$text", "$context"?, "$plural"?, "$count"?, "args"?}`."""

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Translate(Protocol):
    def gettext(self, message: str, /) -> str: ...
    def ngettext(self, one: str, many: str, count: int, /) -> str: ...
    def pgettext(self, context: str, message: str, /) -> str: ...
    def npgettext(self, context: str, one: str, many: str, count: int, /) -> str: ...


class Text(str):
    """English as a string, and what is needed to say the same in another language."""

    msgid: str
    context: str | None = None
    """Tells this text from one with the same English and another sense."""
    plural: str | None = None
    amount: int = 1
    args: Mapping[str, Any] = {}
    stored: Message | None = None
    """Set once it no longer depends on live objects: in a view, or in a field."""


def text_from(message: Message, english: str) -> Text:
    """The `Text` that `message` stands for."""
    text = Text(english)
    text.msgid, text.args, text.stored = message["$text"], message.get("args", {}), message
    if "$context" in message:
        text.context = message["$context"]
    if "$plural" in message:
        text.plural, text.amount = message["$plural"], message["$count"]
    return text


ENGLISH = NullTranslations()


def translated(message: Message, translate: Translate) -> str:
    """The message's sentence in the reader's language, with its placeholders still open."""
    text, context = message["$text"], message.get("$context")
    if "$plural" in message:
        forms = text, message["$plural"], message["$count"]
        return translate.npgettext(context, *forms) if context else translate.ngettext(*forms)
    return translate.pgettext(context, text) if context else translate.gettext(text)


def format_message(
    message: Message,
    translate: Translate = ENGLISH,
    player: Callable[[int], str] = "Player {}".format,
    args: Mapping[str, Any] | None = None,
) -> str:
    """The message as plain text. `player` names a seat; `args` fills further placeholders."""
    values = {**(args or {}), **message.get("args", {})}
    return PLACEHOLDER.sub(
        lambda hole: _word(values[hole[1]], translate, player) if hole[1] in values else hole[0],
        translated(message, translate),
    )


def _word(value: Any, translate: Translate, player: Callable[[int], str]) -> str:
    if isinstance(value, list):
        return ", ".join(_word(item, translate, player) for item in value)
    if isinstance(value, dict):
        if "$player" in value:
            return translate.gettext("You") if value.get("you") else player(value["$player"])
        if "$text" in value:
            return format_message(value, translate, player)
        if "face" in value:
            return _word(value["face"], translate, player)
        return " ".join(_word(part, translate, player) for part in parts_of(value))
    return "?" if value is None else str(value)


def parts_of(record: Mapping[str, Any]) -> list[Any]:
    """What a message prints for a record that no macro draws: a deck's cards, or its size."""
    if record.keys() == {"count", "cards"}:
        return [record["count"] if record["cards"] is None else record["cards"]]
    return [part for name, part in record.items() if name != "$type"]
