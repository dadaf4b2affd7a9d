"""Insert or update, on both databases."""

from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql, sqlite


def upsert(conn: Connection, table: Table, /, **row: Any) -> None:
    """Writes the row, over the one with the same primary key if there is one."""
    keys = [column.name for column in table.primary_key]
    rest = {name: value for name, value in row.items() if name not in keys}
    query = sqlite.insert(table) if conn.dialect.name == "sqlite" else postgresql.insert(table)
    conn.execute(query.values(**row).on_conflict_do_update(index_elements=keys, set_=rest))
