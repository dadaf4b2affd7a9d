"""Looks text up in the gettext catalogues of a game and of the site."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from gettext import c2py
from pathlib import Path

from babel.core import UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, PoFileParser
from jinja2 import Environment
from markupsafe import Markup, escape

from turnery.engine.text import PLACEHOLDER, Text, format_message, to_message

log = logging.getLogger(__name__)

LANGUAGES = {"en": "English", "fr": "Français"}
SOURCE_LANGUAGE = "en"
SITE_FOLDER = Path(__file__).parents[2]

MARKERS = {"_": (0, 1), "ngettext": (0, 2), "pgettext": (1, 1), "npgettext": (1, 2)}
"""The functions that mark text: how many contexts, and then how many texts, each starts with."""
_CONTEXT_END = "\x04"  # as in gettext's own compiled catalogues

# For a catalogue that states none. Babel would ask for a third French form, for whole millions.
_PLURAL_FORMS = {"fr": "nplurals=2; plural=(n > 1);"}


class TranslationError(Exception):
    """A catalogue, or a file with text to translate, cannot be read."""


def catalogue_path(folder: Path, language: str) -> Path:
    return folder / "locale" / f"{language}.po"


def read_catalogue(path: Path, language: str) -> Catalog:
    """The catalogue at `path`, or an empty one if there is no such file."""
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        catalogue = Catalog(locale=language)
        if language in _PLURAL_FORMS:
            catalogue.mime_headers = [("Plural-Forms", _PLURAL_FORMS[language])]
        # As lines of text, so that a header with a wrong charset cannot garble them.
        PoFileParser(catalogue, abort_invalid=True).parse(text.split("\n"))
        c2py(catalogue.plural_expr)
    except UnicodeDecodeError:
        raise TranslationError(f"{path}: not UTF-8; save the file as UTF-8") from None
    except (OSError, PoFileError, UnknownLocaleError, ValueError, LookupError) as error:
        raise TranslationError(f"{path}: not a valid catalogue: {error}") from None
    return catalogue


def forms(text: str | Sequence[str] | None) -> tuple[str, ...]:
    """A message's id or translation as a tuple: one text, or its singular and plurals."""
    return (text,) if isinstance(text, str) else tuple(text or ("",))


def in_context(context: str | None, text: tuple[str, ...]) -> tuple[str, ...]:
    """What tells a text, or a singular and its plural, from all others."""
    return (f"{context}{_CONTEXT_END}{text[0]}", *text[1:]) if context else text


def split_context(text: tuple[str, ...]) -> tuple[str | None, tuple[str, ...]]:
    context, _, singular = text[0].rpartition(_CONTEXT_END)
    return context or None, (singular, *text[1:])


def text_of(message: Message) -> tuple[str, ...]:
    return in_context(message.context, forms(message.id))


def fault_of(message: Message) -> str | None:
    """Why this entry's translation cannot be shown, if it cannot."""
    if not all(forms(message.string)):
        return "not translated"
    if message.fuzzy:
        return "marked fuzzy"
    english = [_placeholders(text) for text in forms(message.id)]
    needed, allowed = set.intersection(*english), set.union(*english)
    if message.pluralizable:
        allowed.add("{n}")
    for text in forms(message.string):
        found = _placeholders(text)
        if lost := needed - found:
            return f"the translation lacks {', '.join(sorted(lost))}"
        if unknown := found - allowed:
            return f"the translation has an unexpected {', '.join(sorted(unknown))}"
    return None


def _placeholders(text: str) -> set[str]:
    """Each `{name}`, and any brace that is not part of one."""
    return set(re.findall(r"\{\w+\}|[{}]", text))


@dataclass(frozen=True)
class _Entries:
    texts: dict[tuple[str, ...], tuple[str, ...]] = field(default_factory=dict)
    plural_form: Callable[[int], int] = int


class Translator:
    """One reader's language. Text without a sound translation stays English."""

    def __init__(self, language: str, catalogues: Sequence[_Entries]) -> None:
        self.language = language
        self._catalogues = catalogues

    def gettext(self, message: str, /) -> str:
        return self.pgettext("", message)

    def ngettext(self, one: str, many: str, count: int, /) -> str:
        return self.npgettext("", one, many, count)

    def pgettext(self, context: str, message: str, /) -> str:
        for catalogue in self._catalogues:
            if found := catalogue.texts.get(in_context(context, (message,))):
                return found[0]
        return message

    def npgettext(self, context: str, one: str, many: str, count: int, /) -> str:
        for catalogue in self._catalogues:
            if found := catalogue.texts.get(in_context(context, (one, many))):
                return found[min(catalogue.plural_form(abs(int(count))), len(found) - 1)]
        return one if count == 1 else many


def translator(language: str, game_folder: Path | None = None) -> Translator:
    """Reads the game's catalogue first, then the site's. An edited game catalogue is read again."""
    if language not in LANGUAGES or language == SOURCE_LANGUAGE:
        return _ENGLISH
    try:
        edited = catalogue_path(game_folder, language).stat().st_mtime_ns if game_folder else None
    except OSError:
        edited = None
    return _translator(language, game_folder if edited is not None else None, edited)


_ENGLISH = Translator(SOURCE_LANGUAGE, ())


@lru_cache(maxsize=1024)
def _translator(language: str, game_folder: Path | None, edited: int | None) -> Translator:
    if game_folder is None:
        return Translator(language, [_load(SITE_FOLDER, language)])
    return Translator(language, [_load(game_folder, language), *translator(language)._catalogues])


def _load(folder: Path, language: str) -> _Entries:
    try:
        catalogue = read_catalogue(catalogue_path(folder, language), language)
    except TranslationError as error:
        log.warning("%s", error)
        return _Entries()
    sound = [message for message in catalogue if message.id and not fault_of(message)]
    # A text that is used both alone and as a singular has one entry: the one with the plural.
    texts = {text_of(message)[:1]: forms(message.string) for message in sound}
    texts |= {text_of(message): forms(message.string) for message in sound}
    return _Entries(texts, c2py(catalogue.plural_expr))


def install(environment: Environment, get_translator: Callable[[], Translator]) -> None:
    """Give templates the `MARKERS`, and make a lazy `Text` translate itself when shown."""

    def shown(value: object) -> object:
        if isinstance(value, Text):
            return format_message(to_message(value), get_translator())
        return value

    def fill(text: str, arguments: dict[str, object]) -> str:
        if not arguments:
            return str(text)
        # Plain text is left for autoescape, so that it also suits `tojson` and other filters.
        has_markup = any(hasattr(value, "__html__") for value in arguments.values())
        convert: Callable[[object], str] = escape if has_markup else str
        filled = PLACEHOLDER.sub(
            lambda hole: convert(shown(arguments.get(hole[1], hole[0]))), str(convert(text))
        )
        return Markup(filled) if has_markup else filled

    def gettext(message: str, /, **arguments: object) -> str:
        if isinstance(message, Text) and (message.args or not arguments):
            return str(shown(message))
        context = message.context if isinstance(message, Text) else None
        return pgettext(context or "", str(message), **arguments)

    def ngettext(one: str, many: str, count: int, /, **arguments: object) -> str:
        return fill(get_translator().ngettext(one, many, count), {"n": count, **arguments})

    def pgettext(context: str, message: str, /, **arguments: object) -> str:
        return fill(get_translator().pgettext(context, message), arguments)

    def npgettext(context: str, one: str, many: str, count: int, /, **arguments: object) -> str:
        text = get_translator().npgettext(context, one, many, count)
        return fill(text, {"n": count, **arguments})

    environment.globals.update(_=gettext, ngettext=ngettext, pgettext=pgettext, npgettext=npgettext)
    environment.finalize = shown
