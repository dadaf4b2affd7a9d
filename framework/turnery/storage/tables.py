"""Reads and writes a table's row and its seats."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from turnery.engine.teams import Teams
from turnery.storage.errors import Conflict
from turnery.storage.invitations import Invitation, read_invitations, store_invitations
from turnery.storage.schema.accounts import users
from turnery.storage.schema.invitations import invitations
from turnery.storage.schema.tables import moves, seats, statistics, tables

Result = list[dict[str, Any]]
Statistics = dict[int, dict[int, Any]]  # by seat (0 is the table), then by statistic's id


@dataclass(frozen=True, slots=True)
class Seat:
    """A taken seat. A bot has no user, and neither it nor a deleted account has a name."""

    number: int
    user: int | None
    name: str = ""
    is_guest: bool = False
    left: bool = False
    wants_abandon: bool = False
    level: str | None = None
    departure: str | None = None
    """Why it was left, if that is known: a key of `DEPARTURES`, or "out" once eliminated."""

    @property
    def is_bot(self) -> bool:
        return self.user is None

    @property
    def forfeited(self) -> bool:
        """Whether its player left while still in the game."""
        return self.left and self.departure != "out"


@dataclass(frozen=True, kw_only=True)
class TableRow:
    """What is stored about a table, apart from its moves."""

    id: str
    game: str
    players: int
    options: dict[int, int]
    host: int
    seats: tuple[Seat, ...]
    created_at: float
    status: str = "open"
    revision: int = 1
    private: bool = False
    spectators: bool = True
    result: Result | None = None
    end_reason: str | None = None
    rematch: str | None = None
    rematch_of: str | None = None
    started_at: float | None = None
    ended_at: float | None = None
    replay_removed: bool = False
    auto_start: bool = False
    random_order: bool = False
    invitations: tuple[Invitation, ...] = ()
    teams: Teams | None = None
    """Copied from the game at its start, so that chat and lists need no working game code."""
    shown_scores: list[list[Any]] | None = None
    """Once finished, the fields of each seat's `ShownScore`."""


_COLUMNS = [column for column in tables.c if column.name != "setup"]
_any_move = moves.alias("any_move")
LAST_NUMBER = (
    sa.select(sa.func.max(_any_move.c.number))
    .where(_any_move.c.table_id == tables.c.id)
    .correlate(tables)
    .scalar_subquery()
)
IS_LAST_MOVE = sa.and_(moves.c.table_id == tables.c.id, moves.c.number == LAST_NUMBER)
_WANTED = tables.c.id.in_(sa.bindparam("ids", expanding=True))
_STAMPS = sa.select(tables.c.id, tables.c.revision, LAST_NUMBER).where(_WANTED)
_STAMP = sa.select(tables.c.revision, LAST_NUMBER).where(tables.c.id == sa.bindparam("table"))
_SUMMARIES = (
    sa.select(
        *_COLUMNS,
        *seats.c["seat", "user_id", "has_left", "wants_abandon", "level", "departure"],
        *users.c["name", "is_guest"],
        *moves.c["number", "uptime", "turn"],
    )
    .select_from(tables.outerjoin(moves, IS_LAST_MOVE).outerjoin(seats))
    .outerjoin(users, users.c.id == seats.c.user_id)
    .where(_WANTED)
    .order_by(tables.c.id, seats.c.seat)
)
_PLAYABLE_USER = sa.select(users.c.name, users.c.is_guest).where(
    users.c.id == sa.bindparam("user"), ~users.c.banned, ~users.c.deleted
)
_UPDATE = tables.update().where(
    tables.c.id == sa.bindparam("table"), tables.c.revision == sa.bindparam("previous")
)
_INSERT, _INSERT_SEATS, _INSERT_STATISTICS = tables.insert(), seats.insert(), statistics.insert()
_DELETE_SEATS = seats.delete().where(seats.c.table_id == sa.bindparam("table"))


@dataclass(frozen=True, slots=True)
class Summary:
    """A table's `TableRow` fields, and where its last move left the turn."""

    fields: dict[str, Any]
    version: int
    uptime: float
    turn: dict[str, Any] | None


def read_summaries(conn: sa.Connection, ids: Sequence[str]) -> list[Summary]:
    """Those of the tables that exist, in the order given. One query, so each is of one moment.

    Only an open table's invitations are read later, and so may be newer than its revision.
    """
    found = {}
    rows = conn.execute(_SUMMARIES, {"ids": list(ids)}).mappings()
    for table_id, group in groupby(rows, key=lambda row: row["id"]):
        joined = list(group)
        first = joined[0]
        fields = {column.name: first[column.name] for column in _COLUMNS}
        fields["options"] = {int(key): value for key, value in first["options"].items()}
        fields["seats"] = tuple(_seat(row) for row in joined if row["seat"])
        found[table_id] = Summary(fields, first["number"] or 0, first["uptime"] or 0, first["turn"])
    still_open = [table_id for table_id, each in found.items() if each.fields["status"] == "open"]
    for table_id, invited in read_invitations(conn, still_open).items():
        found[table_id].fields["invitations"] = tuple(invited)
    return [found[table_id] for table_id in ids if table_id in found]


def _seat(row: sa.RowMapping) -> Seat:
    name, is_guest = row["name"] or "", bool(row["is_guest"])
    flags = row["has_left"], row["wants_abandon"]
    return Seat(row["seat"], row["user_id"], name, is_guest, *flags, row["level"], row["departure"])


def read_stamps(conn: sa.Connection, ids: Collection[str]) -> dict[str, tuple[int, int]]:
    """Each table's revision and version: the cheap way to learn whether it has changed."""
    rows = conn.execute(_STAMPS, {"ids": list(ids)})
    return {table_id: (revision, version or 0) for table_id, revision, version in rows}


def read_stamp(conn: sa.Connection, table_id: str) -> tuple[int, int]:
    """The same for one table, and zeros if there is none."""
    revision, version = conn.execute(_STAMP, {"table": table_id}).first() or (0, 0)
    return revision, version or 0


def read_setup(conn: sa.Connection, table_id: str) -> Any:
    """The secret setup of a started table."""
    return conn.scalar(sa.select(tables.c.setup).where(tables.c.id == table_id))


def seat_for(conn: sa.Connection, number: int, user: int) -> Seat | None:
    """A new seat for the user, unless their account is gone or banned."""
    row = conn.execute(_PLAYABLE_USER, {"user": user}).first()
    return Seat(number, user, row.name, row.is_guest) if row else None


def insert_table(conn: sa.Connection, table: TableRow) -> None:
    conn.execute(_INSERT, _values(table))
    store_invitations(conn, table.id, (), table.invitations, table.rematch_of is not None)
    _insert_seats(conn, table, table.seats)


def update_table(conn: sa.Connection, before: TableRow, table: TableRow, setup: Any = None) -> None:
    """Store the table over the revision `before`. Raises Conflict if that one is gone."""
    values = _values(table) | ({"setup": setup} if setup else {})
    which = {"table": values.pop("id"), "previous": before.revision}
    if not conn.execute(_UPDATE, values | which).rowcount:
        raise Conflict
    is_rematch = table.rematch_of is not None
    store_invitations(conn, table.id, before.invitations, table.invitations, is_rematch)
    if table.ended_at is None and set(before.seats) <= set(table.seats):
        _insert_seats(conn, table, [seat for seat in table.seats if seat not in before.seats])
    else:
        conn.execute(_DELETE_SEATS, {"table": table.id})
        _insert_seats(conn, table, table.seats)


def add_shown_scores(conn: sa.Connection, table_id: str, scores: list[list[Any]]) -> bool:
    """False if the table has them already. A new revision keeps stale copies from erasing them."""
    update = tables.update().where(tables.c.id == table_id, tables.c.shown_scores.is_(None))
    update = update.values(shown_scores=scores, revision=tables.c.revision + 1)
    return bool(conn.execute(update).rowcount)


def touch_tables_of(conn: sa.Connection, user: int) -> list[str]:
    """Raise the revision of the user's unfinished tables, and name them."""
    theirs = sa.select(seats.c.table_id).where(seats.c.user_id == user, seats.c.ended_at.is_(None))
    invited = sa.select(invitations.c.table_id).where(invitations.c.user_id == user)
    update = tables.update().where(tables.c.id.in_(theirs.union(invited)))
    update = update.values(revision=tables.c.revision + 1)
    return list(conn.scalars(update.returning(tables.c.id)))


def _values(table: TableRow) -> dict[str, Any]:
    return {column.name: getattr(table, column.name) for column in _COLUMNS}


def _insert_seats(conn: sa.Connection, table: TableRow, new: Sequence[Seat]) -> None:
    results = {line["seat"]: line for line in table.result or ()}
    rows = [
        {
            "table_id": table.id,
            "seat": seat.number,
            "user_id": seat.user,
            "has_left": seat.left,
            "wants_abandon": seat.wants_abandon,
            "level": seat.level,
            "departure": seat.departure,
            "ended_at": table.ended_at,
            **{key: results.get(seat.number, {}).get(key) for key in ("score", "rank", "won")},
        }
        for seat in new
    ]
    if rows:
        conn.execute(_INSERT_SEATS, rows)


def insert_statistics(
    conn: sa.Connection, table_id: str, own: Statistics, common: Statistics
) -> None:
    """Store the game's own statistics and the site's common ones, by id."""
    rows = [
        {"table_id": table_id, "seat": seat, "common": flag, "stat_id": id_, "value": float(value)}
        for flag, by_seat in ((False, own), (True, common))
        for seat, values in by_seat.items()
        for id_, value in values.items()
        if value is not None and math.isfinite(value)
    ]
    conn.execute(_INSERT_STATISTICS, rows)


def read_statistics(conn: sa.Connection, table_id: str) -> tuple[Statistics, Statistics]:
    """The game's own statistics and the site's common ones."""
    own: Statistics = {}
    common: Statistics = {}
    for row in conn.execute(statistics.select().where(statistics.c.table_id == table_id)):
        (common if row.common else own).setdefault(row.seat, {})[row.stat_id] = row.value
    return own, common
