"""A tournament's start and end, each inside the caller's transaction, and who is told of them."""

import secrets
import time
from itertools import groupby

import sqlalchemy as sa

from turnery.storage import tournaments as store
from turnery.storage.notices import Kind, add_notice, void_notices
from turnery.storage.ratings import read_standings
from turnery.storage.tournaments import Pairing, Tournament
from turnery.tables.rating import FIRST_RATING
from turnery.tournaments.rounds import planned_rounds
from turnery.tournaments.standings import standings


def start(conn: sa.Connection, tournament: Tournament) -> None:
    """Seed the entrants by their rating at the game, and by lot where that is the same."""
    users = [*tournament.entrants]
    secrets.SystemRandom().shuffle(users)
    rated = read_standings(conn, tournament.game, users)
    ratings = {user: each.rating for user, each in rated.items() if each.rating is not None}
    users.sort(key=lambda user: -ratings.get(user, FIRST_RATING))
    rounds = planned_rounds(tournament, len(users))
    store.revise_unchanged(
        conn, tournament, status="playing", started_at=time.time(), rounds=rounds
    )
    store.keep_seeded(conn, tournament.id, users)


def finish(conn: sa.Connection, tournament: Tournament) -> None:
    ended = {"status": "finished", "ended_at": time.time(), "rounds": tournament.round}
    store.revise_unchanged(conn, tournament, **ended)
    lines = standings(tournament)
    places = {line.entrant.user: line.rank for line in lines}
    store.update_entrants(conn, tournament.id, "place", places)
    void_notices(conn, Kind.ROUND, tournament=tournament.id)
    for rank, tied in groupby(lines, key=lambda line: line.rank):
        users = [line.entrant.user for line in tied if not line.entrant.is_barred]
        details = {"name": tournament.name, "rank": rank}
        add_notice(conn, Kind.TOURNAMENT_ENDED, users, tournament=tournament.id, details=details)


def cancel(conn: sa.Connection, tournament: Tournament, reason: str) -> None:
    """Nobody gets a place. Running tables go on as ordinary games."""
    ended = {"status": "cancelled", "ended_at": time.time(), "end_reason": reason}
    store.revise_unchanged(conn, tournament, **ended)
    void_notices(conn, Kind.ROUND, tournament=tournament.id)
    users = [u for u, each in tournament.entrants.items() if not (each.withdrawn or each.is_barred)]
    details = {"name": tournament.name}
    add_notice(conn, Kind.TOURNAMENT_ENDED, users, tournament=tournament.id, details=details)


def tell_of_round(
    conn: sa.Connection, tournament: Tournament, pairing: Pairing, table_id: str | None = None
) -> None:
    """Tell a pairing's players of their table or, without one, of their bye."""
    ranks = pairing.ranks or [1] * len(pairing.users)
    users = [user for user, rank in zip(pairing.users, ranks, strict=True) if rank]
    details = {"name": tournament.name, "round": pairing.round}
    add_notice(conn, Kind.ROUND, users, table=table_id, tournament=tournament.id, details=details)
