"""A table's moves: one row each, with its step packed against the row before."""

import json
import zlib
from typing import Any, NamedTuple

import sqlalchemy as sa

from turnery.engine.step import Step
from turnery.storage import packing
from turnery.storage.errors import Conflict, DatabaseError
from turnery.storage.packing import Tail
from turnery.storage.schema.tables import moves

__all__ = [
    "MoveRow",
    "StoredMove",
    "Tail",
    "insert_moves",
    "keep_only",
    "number_of_action",
    "read_moves",
    "step_columns",
]

MoveRow = dict[str, Any]

_OF_TABLE = moves.c.table_id == sa.bindparam("table_id")
_IN_RANGE = moves.c.number.between(sa.bindparam("first"), sa.bindparam("last"))
_MOVES = (
    sa.select(*moves.c["number", "kind", "seat", "at", "uptime", "details", "notifications"])
    .add_columns(moves.c.state, moves.c.turn)
    .where(_OF_TABLE, _IN_RANGE)
    .order_by(moves.c.number)
)
_BY_ACTION_ID = sa.select(moves.c.number).where(
    _OF_TABLE, moves.c.seat == sa.bindparam("seat"), moves.c.action_id == sa.bindparam("action_id")
)

# A worker's memory can outlive the row that it builds on: a replay is removed, or a standby that
# lacks the row takes over. `kind` then comes out NULL, and the database refuses the new row.
_previous = moves.alias("previous")
_number = sa.bindparam("number", type_=sa.Integer)
_FOLLOWS_A_STORED_ROW = sa.exists().where(
    _previous.c.table_id == sa.bindparam("table_id", type_=moves.c.table_id.type),
    _previous.c.number == _number - 1,
    _previous.c.state
    == sa.func.coalesce(sa.bindparam("chained_to", type_=sa.LargeBinary), _previous.c.state),
)
_INSERT = moves.insert().values(
    table_id=sa.bindparam("table_id", type_=moves.c.table_id.type),
    number=_number,
    kind=sa.case(((_number == 1) | _FOLLOWS_A_STORED_ROW, sa.bindparam("kind", type_=sa.Text))),
    details="",
    notifications="",
)


class StoredMove(NamedTuple):
    """A row. Its step is parsed only when asked for."""

    row: sa.Row[Any]
    tail: Tail

    @property
    def notifications(self) -> list[dict[str, Any]]:
        """Unfiltered."""
        return packing.notifications_in(self.tail.text)

    @property
    def step(self) -> Step:
        return packing.step_in(self.tail.text, self.row.number, self.row.kind, self.row.seat)


def step_columns(step: Step, before: Tail | None) -> tuple[MoveRow, Tail]:
    """The columns that hold a step, and the `before` of the next step once they are stored."""
    if before and not before.packed:
        before = None
    tail = packing.pack(step.version, packing.text_of(step), before)
    return {
        "number": step.version,
        "kind": step.kind,
        "seat": step.seat,
        "state": tail.packed,
        "chained_to": before.packed if before and packing.is_chained(tail.packed) else None,
    }, tail


def insert_moves(conn: sa.Connection, rows: list[MoveRow]) -> None:
    """Raises Conflict if a row's number or action id is taken, or the row before it is gone."""
    try:
        conn.execute(_INSERT, rows)
    except sa.exc.IntegrityError:
        raise Conflict from None


def read_moves(
    conn: sa.Connection, table_id: str, first: int, last: int, known: Tail | None = None
) -> list[StoredMove]:
    """The rows from number `first` to `last`. A `known` row before them saves reading its chain."""
    if known and known.packed and known.number == first - 1:
        try:
            return _unpack(_rows(conn, table_id, first, last), known)
        except zlib.error:
            pass  # the database has another row there: see _FOLLOWS_A_STORED_ROW
    rows = _rows(conn, table_id, packing.chain_start(first), last)
    wanted = next((index for index, row in enumerate(rows) if row.number >= first), len(rows))
    start = wanted
    while 0 < start < len(rows) and packing.is_chained(rows[start].state):
        start -= 1
    try:
        return _unpack(rows[start:], None)[wanted - start :]
    except zlib.error as error:
        raise DatabaseError(f"the moves of table {table_id} are damaged: {error}") from error


def _rows(conn: sa.Connection, table_id: str, first: int, last: int) -> list[sa.Row[Any]]:
    return list(conn.execute(_MOVES, {"table_id": table_id, "first": first, "last": last}))


def _unpack(rows: list[sa.Row[Any]], tail: Tail | None) -> list[StoredMove]:
    found = []
    for row in rows:
        tail = _unchained(row) if row.details else packing.unpack(row.number, row.state, tail)
        found.append(StoredMove(row, tail))
    return found


def _unchained(row: sa.Row[Any]) -> Tail:
    """A row of schema 0005 or before, in today's text. Nothing can be chained to it."""
    action, args, frames, extra_time = json.loads(row.details)
    rest = {"action": action, "args": args, "extra_time": extra_time, "frames": frames}
    head = f'{row.notifications}\n{json.dumps(rest)[:-1]},"state":'
    return Tail(row.number, b"", head.encode() + zlib.decompress(row.state) + b"}")


def keep_only(conn: sa.Connection, table_id: str, number: int) -> None:
    """Make this row stand alone, and delete those before it."""
    [kept] = read_moves(conn, table_id, number, number)
    of_table = moves.c.table_id == table_id
    if packing.is_chained(kept.row.state):
        alone = packing.pack(number, kept.tail.text).packed
        conn.execute(moves.update().where(of_table, moves.c.number == number).values(state=alone))
    conn.execute(moves.delete().where(of_table, moves.c.number < number))


def number_of_action(conn: sa.Connection, table_id: str, seat: int, action_id: str) -> int | None:
    """The move that the seat already made under this id, if any."""
    key = {"table_id": table_id, "seat": seat, "action_id": action_id}
    number: int | None = conn.scalar(_BY_ACTION_ID, key)
    return number
