"""Revisions and locks of help pages. Revisions are only ever added."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Literal

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.help import help_editions as editions
from turnery.storage.schema.help import help_locks as locks
from turnery.storage.schema.help import help_revisions as revisions

Kind = Literal["edit", "revert", "module", "merged", "kept"]
"""A module's text came in whole (`module`), around users' edits (`merged`) or in part (`kept`)."""


@dataclass(frozen=True)
class Change:
    """Who changed an edition, when and why. `growth` is in characters."""

    page: str
    language: str
    number: int
    kind: Kind
    user_id: int | None
    summary: str
    restores: int | None
    growth: int
    at: float


@dataclass(frozen=True)
class Revision(Change):
    """A change with the text that it left, and the module's own text if the module made it."""

    body: str
    shipped: str | None


_CHANGE = [revisions.c[field.name] for field in fields(Change)]
_REVISION = [revisions.c[field.name] for field in fields(Revision)]


class HelpStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def newest(self, page: str, language: str) -> Revision | None:
        return self._newest(page, language)

    def revision(self, page: str, language: str, number: int) -> Revision | None:
        return self._newest(page, language, revisions.c.number == number)

    def shipped(self, page: str, language: str, up_to: int) -> str | None:
        """The module's own text as of a revision."""
        found = self._newest(
            page, language, revisions.c.number <= up_to, revisions.c.shipped.is_not(None)
        )
        return found.shipped if found else None

    def _newest(self, page: str, language: str, *where: sa.ColumnElement[bool]) -> Revision | None:
        query = (
            sa.select(*_REVISION)
            .where(revisions.c.page == page, revisions.c.language == language, *where)
            .order_by(revisions.c.number.desc())
            .limit(1)
        )
        with self._database.read() as conn:
            row = conn.execute(query).first()
        return Revision(*row) if row else None

    def history(self, page: str, language: str, up_to: int, limit: int) -> list[Change]:
        """One edition's changes, newest first."""
        query = (
            sa.select(*_CHANGE)
            .where(revisions.c.page == page, revisions.c.language == language)
            .where(revisions.c.number <= up_to)
            .order_by(revisions.c.number.desc())
        )
        with self._database.read() as conn:
            return [Change(*row) for row in conn.execute(query.limit(limit))]

    def recent(self, pages: Collection[str], limit: int) -> list[Change]:
        """The last changes to these pages, newest first."""
        query = (
            sa.select(*_CHANGE).where(revisions.c.page.in_(pages)).order_by(revisions.c.id.desc())
        )
        with self._database.read() as conn:
            return [Change(*row) for row in conn.execute(query.limit(limit))]

    def add(self, revision: Revision, words: str, search_key: str) -> bool:
        """Store the revision. False if somebody else's took its number first."""
        insert = self._database.insert(revisions).values(asdict(revision))
        key = {"page": revision.page, "language": revision.language}
        text = {"words": words, "search_key": search_key}
        edition = self._database.insert(editions).values(key | text)
        with self._database.write() as conn:
            if not conn.execute(insert.on_conflict_do_nothing().returning(revisions.c.id)).first():
                return False
            conn.execute(edition.on_conflict_do_update(index_elements=list(key), set_=text))
        return True

    def written(self, pages: Collection[str]) -> dict[str, list[str]]:
        """The languages in which each of these pages has any text."""
        query = sa.select(editions.c.page, editions.c.language).where(
            editions.c.page.in_(pages), editions.c.words != ""
        )
        languages: dict[str, list[str]] = {page: [] for page in pages}
        with self._database.read() as conn:
            for page, language in conn.execute(query.order_by(editions.c.language)):
                languages[page].append(language)
        return languages

    def languages(self, page: str) -> list[str]:
        """Those in which the page has a history, even if it is empty now."""
        query = sa.select(editions.c.language).where(editions.c.page == page)
        with self._database.read() as conn:
            return sorted(conn.scalars(query))

    def search(
        self, terms: Sequence[str], spellings: Mapping[str, str]
    ) -> dict[str, dict[str, str]]:
        """By page and language, the words of each edition that has any of the folded terms."""
        key: sa.ColumnElement[str] = editions.c.search_key
        for letter, spelling in spellings.items():
            key = sa.func.replace(key, letter, spelling, type_=sa.Text)
        query = sa.select(editions.c.page, editions.c.language, editions.c.words).where(
            sa.or_(sa.false(), *(key.contains(term, autoescape=True) for term in terms))
        )
        found: dict[str, dict[str, str]] = {}
        with self._database.read() as conn:
            for page, language, words in conn.execute(query):
                found.setdefault(page, {})[language] = words
        return found

    def is_locked(self, page: str) -> bool:
        with self._database.read() as conn:
            return conn.execute(locks.select().where(locks.c.page == page)).first() is not None

    def set_locked(self, page: str, locked: bool) -> None:
        lock = self._database.insert(locks).values(page=page).on_conflict_do_nothing()
        with self._database.write() as conn:
            conn.execute(lock if locked else locks.delete().where(locks.c.page == page))
