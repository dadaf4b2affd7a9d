"""The wiki's rules: what may be saved, and how a module's text meets its readers' edits."""

import logging
import re
import time
from pathlib import Path

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.help.compare import merge
from turnery.site.help.markdown import render, tidy
from turnery.site.help.search import fold
from turnery.storage.accounts import User
from turnery.storage.database import Database
from turnery.storage.help import HelpStore, Kind, Revision
from turnery.views.i18n.translations import LANGUAGES

log = logging.getLogger(__name__)

MAX_TEXT = 40_000
MAX_SUMMARY = 200
CLASH_START, CLASH_MIDDLE, CLASH_END = "<<<<<<<", "=======", ">>>>>>>"
_CLASH_MARK = re.compile(f"^({CLASH_START}|{CLASH_END})( |$)", re.MULTILINE)
_MIDDLE_MARK = re.compile(f"^{CLASH_MIDDLE} *$", re.MULTILINE)


class EditConflict(Exception):
    """The page is no longer at the revision that the edit began from."""


class Wiki:
    def __init__(self, database: Database) -> None:
        self.store = HelpStore(database)

    def save(
        self,
        page: str,
        language: str,
        text: str,
        *,
        base: int,
        user: User,
        summary: str = "",
        restores: int | None = None,
    ) -> bool:
        """Make `text` the revision after `base`. False if the page already reads so."""
        self.require_unlocked(page, user)
        text, summary = tidy(text), " ".join(tidy(summary).split())
        newest = self.store.newest(page, language)
        if newest and text == newest.body:
            return False
        if base != (newest.number if newest else 0):
            raise EditConflict
        if restores is None:
            _check_edit(text, summary, newest)
        kind: Kind = "edit" if restores is None else "revert"
        if not self._add(page, language, newest, text, kind, user.id, summary, restores):
            raise EditConflict
        return True

    def require_unlocked(self, page: str, user: User) -> None:
        if not user.is_admin and self.store.is_locked(page):
            raise Refusal("forbidden", _("This page is locked: only an admin can change it."))

    def take_in(self, page: str, folder: Path) -> None:
        """Bring the page up to date with the help files in a module's folder."""
        for language in LANGUAGES:
            file = folder / ("help.md" if language == "en" else f"locale/help.{language}.md")
            if shipped := _read(file):
                while not self._take_in_edition(page, language, shipped):
                    pass  # an editor or another worker got there first: look again

    def _take_in_edition(self, page: str, language: str, shipped: str) -> bool:
        newest = self.store.newest(page, language)
        earlier = self.store.shipped(page, language, newest.number) if newest else None
        if shipped == earlier:
            return True
        text, clashed = merge(
            earlier or "", newest.body if newest else "", shipped, lambda edited, _new: edited
        )
        kind: Kind = "kept" if clashed else "module" if text == shipped else "merged"
        return self._add(page, language, newest, tidy(text), kind, shipped=shipped)

    def _add(
        self,
        page: str,
        language: str,
        after: Revision | None,
        text: str,
        kind: Kind,
        user_id: int | None = None,
        summary: str = "",
        restores: int | None = None,
        shipped: str | None = None,
    ) -> bool:
        revision = Revision(
            page=page,
            language=language,
            number=after.number + 1 if after else 1,
            kind=kind,
            user_id=user_id,
            summary=summary,
            restores=restores,
            growth=len(text) - (len(after.body) if after else 0),
            at=time.time(),
            body=text,
            shipped=shipped,
        )
        words = render(text).words
        return self.store.add(revision, words, fold(words))


def check_size(text: str, newest: Revision | None) -> None:
    """Refuse a text that is too much for one page."""
    # A module may ship more than the limit, and its page must still be open to corrections.
    most = max(MAX_TEXT, len(newest.body) if newest else 0)
    if len(text) > most:
        raise Refusal(
            "malformed",
            _(
                "The text has {count} characters, but the limit is {most}.",
                count=len(text),
                most=most,
            ),
        )
    if render(text).too_intricate:
        raise Refusal("malformed", _("The text has too many links, list items or table cells."))


def _check_edit(text: str, summary: str, newest: Revision | None) -> None:
    check_size(text, newest)
    if not text and not newest:
        raise Refusal("malformed", _("Write something first."))
    if len(summary) > MAX_SUMMARY:
        raise Refusal(
            "malformed", _("A summary can have at most {most} characters.", most=MAX_SUMMARY)
        )
    if _CLASH_MARK.search(text):
        raise Refusal(
            "malformed",
            _("The text still has two versions of a passage. Keep one, and remove the marks."),
        )
    # Markdown would make a heading of the line above. One that the page had already is meant so.
    if len(_MIDDLE_MARK.findall(text)) > len(_MIDDLE_MARK.findall(newest.body if newest else "")):
        raise Refusal(
            "malformed",
            _("The text has a leftover line “=======”. Remove it; for a heading, begin with ##."),
        )


def _read(file: Path) -> str:
    try:
        return tidy(file.read_text(encoding="utf-8", errors="replace"))
    except FileNotFoundError:
        return ""
    except OSError as error:
        log.warning("Cannot read %s: %s", file, error.strerror)
        return ""
