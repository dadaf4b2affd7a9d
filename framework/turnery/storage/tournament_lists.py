"""Finds tournaments: for lists, profiles, limits and the rounds' upkeep."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from turnery.storage.schema.accounts import users
from turnery.storage.schema.tables import tables
from turnery.storage.schema.tournaments import entrants, pairings, tournaments
from turnery.storage.tournaments import TournamentRow, row_fields


@dataclass(frozen=True, kw_only=True)
class TournamentListing(TournamentRow):
    """`has_entered` and `place` are those of the user whom the list is for."""

    entered: int
    has_entered: bool
    place: int | None


_UNFINISHED = tournaments.c.status.in_(("open", "playing"))
_counted = entrants.alias("counted")
_ENTERED = (
    sa.select(sa.func.count())
    .select_from(_counted.join(users))
    .where(
        _counted.c.tournament_id == tournaments.c.id,
        _counted.c.seed.is_not(None) | ~(users.c.banned | users.c.deleted),
    )
    .scalar_subquery()
)
_ORDER = {
    "open": (tournaments.c.starts_at.nulls_last(), tournaments.c.created_at.desc()),
    "playing": (tournaments.c.started_at.desc(),),
    "finished": (tournaments.c.ended_at.desc(),),
}
_HAS_NEW_RESULT = sa.exists().where(
    pairings.c.tournament_id == tournaments.c.id,
    pairings.c.decided.is_(None),
    sa.exists().where(tables.c.id == pairings.c.table_id, tables.c.ended_at.is_not(None)),
)
_LIVE = sa.select(tournaments.c.id, tournaments.c.revision, _HAS_NEW_RESULT).where(
    (tournaments.c.status == "playing")
    | (tournaments.c.status == "open")
    & (
        (tournaments.c.starts_at <= sa.bindparam("now"))
        | tournaments.c.starts_at.is_(None) & (tournaments.c.created_at < sa.bindparam("stale"))
    )
)


def live(conn: sa.Connection, now: float, stale: float) -> list[tuple[str, int, bool]]:
    """Those being played, due to start or forgotten: id, revision, and if a table has ended."""
    return [(row[0], row[1], row[2]) for row in conn.execute(_LIVE, {"now": now, "stale": stale})]


def with_status(
    conn: sa.Connection,
    status: str,
    games: Collection[str],
    user: int | None,
    limit: int,
    offset: int = 0,
) -> list[TournamentListing]:
    query = _listings(user).where(tournaments.c.status == status, tournaments.c.game.in_(games))
    return _read(
        conn, query.order_by(*_ORDER[status], tournaments.c.id).limit(limit).offset(offset)
    )


def unfinished_of(conn: sa.Connection, user: int) -> list[TournamentListing]:
    """Those that the user organises or has not withdrawn from."""
    plays = entrants.c.user_id.is_not(None) & entrants.c.withdrawn.is_(None)
    query = _listings(user).where(_UNFINISHED, plays | (tournaments.c.organiser == user))
    return _read(conn, query.order_by(tournaments.c.status.desc(), *_ORDER["open"]))


def naming(conn: sa.Connection, user: int) -> list[str]:
    """The unfinished tournaments that have the user as organiser or entrant."""
    entered = tournaments.c.id.in_(
        sa.select(entrants.c.tournament_id).where(entrants.c.user_id == user)
    )
    theirs = entered | (tournaments.c.organiser == user)
    return list(conn.scalars(sa.select(tournaments.c.id).where(_UNFINISHED, theirs)))


def places_of(
    conn: sa.Connection, user: int, games: Collection[str], limit: int
) -> list[TournamentListing]:
    """The finished tournaments that the user played in, newest first."""
    query = _listings(user).where(entrants.c.place.is_not(None), tournaments.c.game.in_(games))
    return _read(conn, query.order_by(*_ORDER["finished"]).limit(limit))


def of_table(conn: sa.Connection, table_id: str) -> TournamentRow | None:
    query = sa.select(tournaments).join(pairings).where(pairings.c.table_id == table_id)
    row = conn.execute(query).mappings().first()
    return TournamentRow(**row_fields(row)) if row else None


def _listings(user: int | None) -> sa.Select[tuple[object, ...]]:
    own = (entrants.c.tournament_id == tournaments.c.id) & (entrants.c.user_id == user)
    entry = entrants.c.user_id, entrants.c.withdrawn, entrants.c.place
    return sa.select(tournaments, _ENTERED.label("entered"), *entry).outerjoin(entrants, own)


def _read(conn: sa.Connection, query: sa.Select[tuple[object, ...]]) -> list[TournamentListing]:
    return [
        TournamentListing(
            **row_fields(row),
            entered=row["entered"],
            has_entered=row["user_id"] is not None and not row["withdrawn"],
            place=row["place"],
        )
        for row in conn.execute(query).mappings()
    ]
