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
    split_context,
    text_of,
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
        context, (singular, *_) = split_context(text)
        message = catalogue.get(singular, context)
        listed = message is not None and text_of(message)[: len(text)] == text
        fault = fault_of(message) if message and listed else "not in the catalogue"
        if fault:
            sense = f" in the context {context!r}" if context else ""
            faults.append(f"locale/{language}.po: {singular!r}{sense}: {fault}")
    return faults


def update_catalogue(texts: Texts, folder: Path, language: str) -> Path:
    """Write the catalogue. A translation no longer in use stays as a comment, and can return."""
    path = catalogue_path(folder, language)
    old = read_catalogue(path, language)
    known = {text_of(m)[0]: m for m in [*old.obsolete.values(), *old] if m.id}
    new = Catalog(locale=language)
    new.mime_headers = [("Plural-Forms", old.plural_forms)]
    for text, files in texts.items():
        entry = _entry(text, known.pop(text[0], None), old.num_plurals)
        entry.locations = [(file, 0) for file in files]
        new[entry.id] = entry
    for singular, unused in sorted(known.items()):
        if any(forms(unused.string)):
            new.obsolete[singular] = _entry(text_of(unused), unused, old.num_plurals)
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
    context, text = split_context(text)
    entry = (
        Message(text[0], strings[0]) if len(text) == 1 else Message(text, strings[:plural_count])
    )
    entry.context = context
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
