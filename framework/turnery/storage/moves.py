"""A table's moves: one row each, never changed once written."""

from typing import Any

import sqlalchemy as sa

from turnery.engine.match import Step
from turnery.storage.errors import Conflict
from turnery.storage.schema.tables import moves

MoveRow = dict[str, Any]

_INSERT = moves.insert()
_OF_TABLE = moves.c.table_id == sa.bindparam("table_id")
_IN_RANGE = moves.c.number.between(sa.bindparam("first"), sa.bindparam("last"))
_MOVES = moves.select().where(_OF_TABLE, _IN_RANGE).order_by(moves.c.number)
_NOTIFICATIONS = _MOVES.with_only_columns(*moves.c["number", "at", "notifications"])
_BY_ACTION_ID = sa.select(moves.c.number).where(
    _OF_TABLE, moves.c.seat == sa.bindparam("seat"), moves.c.action_id == sa.bindparam("action_id")
)


def step_columns(step: Step) -> MoveRow:
    """The columns that hold a step."""
    return {
        "number": step.version,
        "kind": step.kind,
        "seat": step.seat,
        "details": [step.action, step.args, step.frames, step.extra_time],
        "notifications": step.notifications,
        "state": step.state,
    }


def step_of(row: sa.Row[Any]) -> Step:
    """The step that a row holds."""
    action, args, frames, extra_time = row.details
    return Step(
        version=row.number,
        kind=row.kind,
        seat=row.seat,
        action=action,
        args=args,
        notifications=row.notifications,
        frames=frames,
        state=row.state,
        extra_time={int(seat): seconds for seat, seconds in extra_time.items()},
    )


def insert_moves(conn: sa.Connection, rows: list[MoveRow]) -> None:
    """Raises Conflict if a row's number or action id is taken."""
    try:
        conn.execute(_INSERT, rows)
    except sa.exc.IntegrityError:
        raise Conflict from None


def read_moves(conn: sa.Connection, table_id: str, first: int, last: int) -> list[sa.Row[Any]]:
    """Whole rows, from number `first` to `last`."""
    return list(conn.execute(_MOVES, {"table_id": table_id, "first": first, "last": last}))


def read_notifications(
    conn: sa.Connection, table_id: str, first: int, last: int
) -> list[sa.Row[Any]]:
    """Only `number`, `at` and the unfiltered `notifications` of the same rows."""
    return list(conn.execute(_NOTIFICATIONS, {"table_id": table_id, "first": first, "last": last}))


def number_of_action(conn: sa.Connection, table_id: str, seat: int, action_id: str) -> int | None:
    """The move that the seat already made under this id, if any."""
    key = {"table_id": table_id, "seat": seat, "action_id": action_id}
    number: int | None = conn.scalar(_BY_ACTION_ID, key)
    return number
