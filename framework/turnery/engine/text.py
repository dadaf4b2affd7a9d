"""Text that is written once and translated for each reader."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from turnery.engine.message import (
    ENGLISH,
    PLACEHOLDER,
    Message,
    Text,
    Translate,
    format_message,
    translated,
)
from turnery.engine.rules_error import RulesError
from turnery.engine.visibility import export_message, resolve

__all__ = [
    "ENGLISH",
    "PLACEHOLDER",
    "YOU",
    "Message",
    "Text",
    "Translate",
    "_",
    "format_message",
    "ngettext",
    "npgettext",
    "pgettext",
    "to_message",
    "translated",
    "without_arguments",
]


_is_unread = ContextVar("is_unread", default=False)


@contextmanager
def without_arguments() -> Iterator[None]:
    """For a bot's search, whose texts nobody reads: their arguments are not filled in."""
    token = _is_unread.set(True)
    try:
        yield
    finally:
        _is_unread.reset(token)


def _public_word(value: Any) -> str:
    """An argument as a spectator reads it, since the English may be joined to any other string."""
    if type(value) in (int, str):
        return str(value)
    word = Text()
    word.msgid, word.args = "{word}", {"word": value}
    with suppress(RulesError):  # raised again, with its cause, if the text is ever sent
        return format_message(to_message(word))
    return "?"


def _text(english: str, msgid: str, args: Mapping[str, Any]) -> Text:
    text = Text(
        PLACEHOLDER.sub(
            lambda hole: _public_word(args[hole[1]]) if hole[1] in args else hole[0], english
        )
    )
    text.msgid = msgid
    text.args = args
    return text


@lru_cache(maxsize=4096)
def _constant_text(message: str) -> Text:
    return _text(message, message, {})


def _(message: str, /, **args: Any) -> Text:
    """Mark text for translation. `{name}` stands for an argument."""
    if not args or _is_unread.get():
        return _constant_text(message)
    return _text(message, message, args)


def ngettext(one: str, many: str, count: int, /, **args: Any) -> Text:
    """Mark text whose form depends on a number, which it can show as `{n}`."""
    if _is_unread.get():
        return _constant_text(one)
    text = _text(one if count == 1 else many, one, {"n": count, **args})
    text.plural = many
    text.amount = count
    return text


def pgettext(context: str, message: str, /, **args: Any) -> Text:
    """As `_`, for English that has several senses. Only translators see `context`."""
    if _is_unread.get():
        return _constant_text(message)
    return _in_context(_text(message, message, args), context)


def npgettext(context: str, one: str, many: str, count: int, /, **args: Any) -> Text:
    """As `ngettext`, with a context."""
    text = ngettext(one, many, count, **args)
    return text if _is_unread.get() else _in_context(text, context)


def _in_context(text: Text, context: str) -> Text:
    if type(context) is not str:
        raise RulesError(f"a text's context must be a plain string, not {type(context).__name__}")
    text.context = context or None
    return text


def to_message(text: str) -> Message:
    """The JSON form of `text`, with what anyone may see of its arguments."""
    message = export_message(text, worded=True)
    return resolve(message, None) if "args" in message else message


YOU = _("You")
