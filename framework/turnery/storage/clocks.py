"""Changes the clocks that a table's last move left, the one part of a row that may change."""

from typing import Any

import sqlalchemy as sa

from turnery.storage.schema.tables import moves, tables
from turnery.storage.tables import IS_LAST_MOVE

_RUNNING = (
    sa.select(tables.c.id, tables.c.game, moves.c.turn)
    .select_from(tables.join(moves, IS_LAST_MOVE))
    .where(tables.c.status == "playing")
    .order_by(moves.c.uptime.desc())
)


def update_clocks(
    conn: sa.Connection, table_id: str, number: int, since: float, turn: dict[str, Any]
) -> None:
    row = moves.update().where(moves.c.table_id == table_id, moves.c.number == number)
    conn.execute(row.values(uptime=since, turn=turn))


def running_clocks(conn: sa.Connection) -> list[tuple[str, str, dict[str, Any]]]:
    """The `id`, `game` and `turn` of each running table, those that moved last first."""
    return [(row.id, row.game, row.turn) for row in conn.execute(_RUNNING)]
