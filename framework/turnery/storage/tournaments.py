"""Reads and writes one tournament: its row, entrants and pairings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from turnery.storage.errors import Conflict
from turnery.storage.schema.accounts import users
from turnery.storage.schema.tournaments import entrants, pairings, tournaments


@dataclass(frozen=True, slots=True)
class Entrant:
    """`withdrawn` says why they play no more rounds. A deleted account has no name."""

    user: int
    name: str
    is_barred: bool = False
    seed: int = 0
    withdrawn: str | None = None


@dataclass(frozen=True, slots=True)
class Pairing:
    """A table of a round, or a bye. `decided` says how, once it has `ranks`.

    `users`, `ranks` and `teams` are in seat order. A rank of None is a forfeit.
    """

    round: int
    number: int
    users: list[int]
    advancing: int | None = None
    table_id: str | None = None
    decided: str | None = None
    ranks: list[int | None] | None = None
    teams: list[int] | None = None

    @property
    def is_bye(self) -> bool:
        """Everyone in it who has a rank won without playing."""
        return self.decided == "bye"

    @property
    def awaits_table(self) -> bool:
        return not (self.table_id or self.decided)


@dataclass(frozen=True, kw_only=True)
class TournamentRow:
    """`sizes` are the sizes that its tables may have, in rising order."""

    id: str
    name: str
    game: str
    format: str
    sizes: tuple[int, ...]
    rounds: int | None
    options: dict[int, int]
    round_minutes: int
    organiser: int
    created_at: float
    status: str = "open"
    revision: int = 1
    round: int = 0
    round_at: float | None = None
    round_uptime: float | None = None
    end_reason: str | None = None
    starts_at: float | None = None
    started_at: float | None = None
    ended_at: float | None = None

    @property
    def players(self) -> int:
        """At a full table."""
        return self.sizes[-1]


@dataclass(frozen=True, kw_only=True)
class Tournament(TournamentRow):
    """`entrants` are by seed, or in joining order until the start."""

    entrants: dict[int, Entrant]
    pairings: tuple[Pairing, ...]

    def in_round(self, number: int) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.round == number]

    @property
    def rounds_begun(self) -> int:
        """A round has begun once all of its tables are there."""
        return self.round - any(each.awaits_table for each in self.pairings)


_PAIRING = [column for column in pairings.c if column.name != "tournament_id"]


def row_fields(row: sa.RowMapping) -> dict[str, Any]:
    """A `TournamentRow`'s fields from a row that has its columns."""
    fields = {column.name: row[column.name] for column in tournaments.c}
    options = {int(key): value for key, value in row["options"].items()}
    return fields | {"sizes": tuple(row["sizes"]), "options": options}


def read_row(conn: sa.Connection, tournament_id: str) -> TournamentRow | None:
    query = tournaments.select().where(tournaments.c.id == tournament_id)
    row = conn.execute(query).mappings().first()
    return TournamentRow(**row_fields(row)) if row else None


def read_tournament(conn: sa.Connection, tournament_id: str) -> Tournament | None:
    """Outside a transaction, its entrants and results may be newer than its `revision`."""
    if (row := read_row(conn, tournament_id)) is None:
        return None
    people = conn.execute(
        sa.select(entrants, users.c.name, (users.c.banned | users.c.deleted).label("is_barred"))
        .join(users)
        .where(entrants.c.tournament_id == tournament_id)
        .order_by(entrants.c.seed, entrants.c.joined_at, entrants.c.user_id)
    )
    entered = {
        each.user_id: Entrant(each.user_id, each.name, each.is_barred, each.seed, each.withdrawn)
        for each in people
        if not (each.is_barred and each.seed is None)
    }
    paired = conn.execute(
        sa.select(*_PAIRING)
        .where(pairings.c.tournament_id == tournament_id, pairings.c.round <= row.round)
        .order_by(pairings.c.round, pairings.c.number)
    )
    return Tournament(**vars(row), entrants=entered, pairings=tuple(Pairing(*p) for p in paired))


def insert_tournament(conn: sa.Connection, row: TournamentRow) -> None:
    conn.execute(tournaments.insert(), vars(row))


def revise(
    conn: sa.Connection, tournament_id: str, *conditions: sa.ColumnElement[bool], **values: Any
) -> None:
    """Lock the tournament and change its row. Raises Conflict unless the conditions hold."""
    update = tournaments.update().where(tournaments.c.id == tournament_id, *conditions)
    if not conn.execute(update.values(revision=tournaments.c.revision + 1, **values)).rowcount:
        raise Conflict


def revise_unchanged(conn: sa.Connection, seen: TournamentRow, **values: Any) -> None:
    """The same, if nobody has changed the tournament since it was `seen`."""
    revise(conn, seen.id, tournaments.c.revision == seen.revision, **values)


def revise_playing(conn: sa.Connection, tournament_id: str, **values: Any) -> None:
    """The same, if the tournament is still being played."""
    revise(conn, tournament_id, tournaments.c.status == "playing", **values)


def add_entrant(conn: sa.Connection, tournament_id: str, user: int, at: float) -> None:
    remove_entrant(conn, tournament_id, user)
    conn.execute(entrants.insert().values(tournament_id=tournament_id, user_id=user, joined_at=at))


def remove_entrant(conn: sa.Connection, tournament_id: str, user: int) -> None:
    theirs = entrants.c.tournament_id == tournament_id, entrants.c.user_id == user
    conn.execute(entrants.delete().where(*theirs))


def replace_entrant(conn: sa.Connection, tournament: Tournament, old: int, new: int) -> None:
    """Give one user's entry and pairings to another, who has not entered."""
    theirs = entrants.c.tournament_id == tournament.id, entrants.c.user_id == old
    conn.execute(entrants.update().where(*theirs).values(user_id=new))
    for pairing in tournament.pairings:
        if old in pairing.users:
            seated = [new if user == old else user for user in pairing.users]
            update_pairing(conn, tournament.id, pairing, users=seated)


def keep_seeded(conn: sa.Connection, tournament_id: str, seeded: Iterable[int]) -> None:
    """Number these entrants in this order, and drop the others."""
    update_entrants(conn, tournament_id, "seed", {user: n for n, user in enumerate(seeded, 1)})
    unseeded = entrants.c.tournament_id == tournament_id, entrants.c.seed.is_(None)
    conn.execute(entrants.delete().where(*unseeded))


def update_entrants(
    conn: sa.Connection, tournament_id: str, column: str, by_user: dict[int, Any]
) -> None:
    theirs = entrants.c.tournament_id == tournament_id, entrants.c.user_id == sa.bindparam("user")
    if rows := [{"user": user, column: value} for user, value in by_user.items()]:
        conn.execute(entrants.update().where(*theirs), rows)


def insert_pairings(conn: sa.Connection, tournament_id: str, new: Iterable[Pairing]) -> None:
    rows = [{column.name: getattr(each, column.name) for column in _PAIRING} for each in new]
    conn.execute(pairings.insert(), [row | {"tournament_id": tournament_id} for row in rows])


def update_pairing(conn: sa.Connection, tournament_id: str, seen: Pairing, **values: Any) -> None:
    """Raises Conflict if it has been given a table or a result since it was `seen`."""
    update = pairings.update().where(
        pairings.c.tournament_id == tournament_id,
        pairings.c.round == seen.round,
        pairings.c.number == seen.number,
        pairings.c.table_id == seen.table_id,
        pairings.c.decided == seen.decided,
    )
    if not conn.execute(update.values(**values)).rowcount:
        raise Conflict
