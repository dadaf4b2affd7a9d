"""Crashes of game code, kept for admins."""

from dataclasses import dataclass
from typing import Any

from turnery.storage.database import Database
from turnery.storage.schema.tables import failures
from turnery.storage.table_lists import page

KEPT = 5000


@dataclass(frozen=True, slots=True)
class Failure:
    """What was tried at which version of a table, and the traceback."""

    id: int
    table: str
    game: str
    version: int
    seat: int | None
    action: str
    args: Any
    traceback: str
    at: float


def add_failure(database: Database, **columns: Any) -> None:
    """Store a failure and drop those that are no longer among the newest."""
    with database.write() as conn:
        new = conn.execute(failures.insert().returning(failures.c.id), columns).scalar_one()
        conn.execute(failures.delete().where(failures.c.id <= new - KEPT))


def read_failures(database: Database, limit: int, offset: int) -> list[Failure]:
    """Newest first."""
    query = page(failures.select().order_by(failures.c.id.desc()), limit, offset)
    with database.read() as conn:
        return [Failure(*row) for row in conn.execute(query)]


def failures_of(database: Database, table_id: str) -> list[Failure]:
    """One table's, oldest first."""
    query = failures.select().where(failures.c.table_id == table_id).order_by(failures.c.id)
    with database.read() as conn:
        return [Failure(*row) for row in conn.execute(query)]
