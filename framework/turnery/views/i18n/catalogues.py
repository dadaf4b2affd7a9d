"""Keeps a `.po` catalogue in step with the text that is in use."""

import io
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.pofile import write_po

from turnery.views.i18n.extraction import Texts
from turnery.views.i18n.translations import (
    TranslationError,
    catalogue_path,
    fault_of,
    forms,
    read_catalogue,
)

# Written here because Babel's header has dates, which would change the file at every run.
_HEADER = r"""msgid ""
msgstr ""
"Language: {language}\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=utf-8\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: {plural_forms}\n"

"""


def catalogue_faults(texts: Texts, folder: Path, language: str) -> list[str]:
    """One line for each text that a reader of `language` would get in English."""
    catalogue = read_catalogue(catalogue_path(folder, language), language)
    faults = []
    for text in texts:
        message = catalogue.get(text[0])
        listed = message is not None and forms(message.id)[: len(text)] == text
        fault = fault_of(message) if message and listed else "not in the catalogue"
        if fault:
            faults.append(f"locale/{language}.po: {text[0]!r}: {fault}")
    return faults


def update_catalogue(texts: Texts, folder: Path, language: str) -> Path:
    """Write the catalogue. A translation no longer in use stays as a comment, and can return."""
    path = catalogue_path(folder, language)
    old = read_catalogue(path, language)
    known = {forms(m.id)[0]: m for m in [*old.obsolete.values(), *old] if m.id}
    new = Catalog(locale=language)
    new.mime_headers = [("Plural-Forms", old.plural_forms)]
    for text, files in texts.items():
        entry = _entry(text, known.pop(text[0], None), old.num_plurals)
        entry.locations = [(file, 0) for file in files]
        new[entry.id] = entry
    for singular, unused in sorted(known.items()):
        if any(forms(unused.string)):
            new.obsolete[singular] = _entry(forms(unused.id), unused, old.num_plurals)
    body = io.BytesIO()
    write_po(body, new, width=0, omit_header=True, include_lineno=False)
    header = _HEADER.format(language=language, plural_forms=old.plural_forms)
    try:
        content = _opening_comment(path) + header + body.getvalue().decode()
        path.parent.mkdir(exist_ok=True)
        path.write_text(content.rstrip() + "\n", encoding="utf-8", newline="\n")
    except OSError as error:
        raise TranslationError(f"{path}: cannot be written: {error.strerror}") from None
    return path


def _entry(text: tuple[str, ...], old: Message | None, plural_count: int) -> Message:
    strings = (*forms(old.string if old else ""), *[""] * plural_count)
    entry = (
        Message(text[0], strings[0]) if len(text) == 1 else Message(text, strings[:plural_count])
    )
    entry.flags = set()  # Babel takes a "%" for a placeholder
    if old:
        entry.user_comments = old.user_comments
        plural_changed = len(text) == 2 and forms(old.id) != text
        if old.fuzzy or (plural_changed and any(strings)):
            entry.flags.add("fuzzy")
    return entry


def _opening_comment(path: Path) -> str:
    """The translator's own lines above the header, such as a credit."""
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    above, header, _ = text.partition('msgid ""\nmsgstr ""\n')
    lines = above.splitlines(keepends=True) if header else []
    return "".join(line for line in lines if line.startswith(("# ", "#\n")))
