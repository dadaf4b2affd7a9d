"""Copies a whole site from SQLite into PostgreSQL."""

import sqlalchemy as sa

from turnery.storage.database import Database, DatabaseError
from turnery.storage.deadlines import BULK
from turnery.storage.schema import full_metadata
from turnery.storage.schema.accounts import users

_ROWS_AT_A_TIME = 1000


def transfer(source: Database, target: Database) -> dict[str, int]:
    """Copy every row in one transaction, and count them by table. The source keeps its data."""
    if target.is_sqlite:
        raise DatabaseError("the target must be a PostgreSQL database")
    target.upgrade()
    in_order = full_metadata().sorted_tables
    try:
        # Holding the source's write lock makes the copy one moment of it.
        with source.write() as old, target.write(BULK) as new:
            if new.scalar(sa.select(sa.func.count()).select_from(users)):
                raise DatabaseError("the target already holds a site: use an empty database")
            for table in reversed(in_order):
                new.execute(table.delete())  # what setting it up put there
            return {table.name: _copy(table, old, new) for table in in_order}
    except (sa.exc.DataError, sa.exc.IntegrityError) as error:
        raise DatabaseError(
            f"PostgreSQL refused a row, so nothing was moved: {error.orig}"
        ) from error


def _copy(table: sa.Table, old: sa.Connection, new: sa.Connection) -> int:
    count = 0
    rows = old.execute(table.select().order_by(*table.primary_key)).mappings()
    for batch in rows.partitions(_ROWS_AT_A_TIME):
        new.execute(table.insert(), [dict(row) for row in batch])
        count += len(batch)
    if count and (serial := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        new.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return count
