"""Text that is written once and translated for each reader."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from gettext import NullTranslations
from typing import Any, Protocol

from turnery.engine.player import Player

Message = dict[str, Any]
"""A `Text` as JSON: `{"$text", "$plural"?, "$count"?, "args"?}`."""

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Translate(Protocol):
    def gettext(self, message: str, /) -> str: ...
    def ngettext(self, one: str, many: str, count: int, /) -> str: ...


class Text(str):
    """English as a string, and what is needed to say the same in another language."""

    msgid: str
    plural: str | None = None
    amount: int = 1
    args: Mapping[str, Any] = {}


def _text(english: str, msgid: str, args: Mapping[str, Any]) -> Text:
    text = Text(PLACEHOLDER.sub(lambda hole: str(args.get(hole[1], hole[0])), english))
    text.msgid = msgid
    text.args = args
    return text


@lru_cache(maxsize=4096)
def _constant_text(message: str) -> Text:
    return _text(message, message, {})


def _(message: str, /, **args: Any) -> Text:
    """Mark text for translation. `{name}` stands for an argument."""
    return _text(message, message, args) if args else _constant_text(message)


def ngettext(one: str, many: str, count: int, /, **args: Any) -> Text:
    """Mark text whose form depends on a number, which it can show as `{n}`."""
    text = _text(one if count == 1 else many, one, {"n": count, **args})
    text.plural = many
    text.amount = count
    return text


def _simple_argument(value: Any) -> Any:
    if isinstance(value, Text):
        return to_message(value)
    if isinstance(value, Player):
        return {"$player": value.seat}
    if isinstance(value, list | tuple):
        return [_simple_argument(item) for item in value]
    return value if value is None or isinstance(value, int | float) else str(value)


def to_message(text: str, encode: Callable[[Any], Any] = _simple_argument) -> Message:
    """The JSON form of `text`, with `encode` applied to its arguments."""
    if not isinstance(text, Text):
        return {"$text": text}
    message: Message = {"$text": text.msgid}
    if text.plural is not None:
        message["$plural"] = text.plural
        message["$count"] = text.amount
    if text.args:
        message["args"] = {name: encode(value) for name, value in text.args.items()}
    return message


ENGLISH = NullTranslations()
YOU = _("You")


def translated(message: Message, translate: Translate) -> str:
    """The message's sentence in the reader's language, with its placeholders still open."""
    if "$plural" in message:
        return translate.ngettext(message["$text"], message["$plural"], message["$count"])
    return translate.gettext(message["$text"])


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
            return translate.gettext(YOU.msgid) if value.get("you") else player(value["$player"])
        if "$text" in value:
            return format_message(value, translate, player)
        if "face" in value:
            return _word(value["face"], translate, player)
    return "?" if value is None else str(value)
