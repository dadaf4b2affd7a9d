"""Which forms have been handled, and where each led."""

import time
from dataclasses import dataclass

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.forms import sent_forms

KEPT_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True, slots=True)
class SentForm:
    location: str | None
    set_cookie: bool


def claim(database: Database, digest: str) -> bool:
    """Whether the caller is the first to handle this form."""
    now = time.time()
    insert = database.insert(sent_forms).values(digest=digest, at=now).on_conflict_do_nothing()
    with database.write() as conn:
        conn.execute(sent_forms.delete().where(sent_forms.c.at < now - KEPT_SECONDS))
        return conn.scalar(insert.returning(sent_forms.c.digest)) is not None


def find(database: Database, digest: str) -> SentForm | None:
    query = sa.select(*sent_forms.c["location", "set_cookie"]).where(sent_forms.c.digest == digest)
    with database.read() as conn:
        row = conn.execute(query).first()
    return SentForm(*row) if row else None


def finish(database: Database, digest: str, location: str, set_cookie: bool) -> None:
    update = sent_forms.update().where(sent_forms.c.digest == digest)
    with database.write() as conn:
        conn.execute(update.values(location=location, set_cookie=set_cookie))


def forget(database: Database, digest: str) -> None:
    with database.write() as conn:
        conn.execute(sent_forms.delete().where(sent_forms.c.digest == digest))
