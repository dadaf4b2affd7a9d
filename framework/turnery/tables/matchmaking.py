"""“Find me a game”: a seat at a fitting open table, or else a new table for others to find."""

import secrets
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from turnery.config import SPEED
from turnery.engine.errors import Refusal
from turnery.storage.blocks import blocked_either_way
from turnery.storage.database import Database
from turnery.storage.errors import Conflict
from turnery.storage.table_lists import lock_matchmaking, with_status
from turnery.storage.tables import read_summaries
from turnery.tables.cache import TableCache
from turnery.tables.lobby import Lobby
from turnery.tables.retry import ATTEMPTS, busy
from turnery.tables.speeds import MINUTE, speed_for
from turnery.tables.table import Listing, Table

FRESH_FOR = 15 * MINUTE  # after this, whoever opened a real-time table has probably walked away
_TABLES_CONSIDERED = 300
_LOST_THE_SEAT = ("full", "started", "finished", "blocked")


@dataclass(frozen=True)
class Wish:
    """`games` maps each game that will do to the number of players for a new table of it."""

    games: Mapping[str, int]
    turn_based: bool | None
    players: int | None
    options: Mapping[int, int]

    def fits(self, table: Listing) -> bool:
        return (
            self.players in (None, table.players)
            and self.turn_based in (None, not table.speed.real_time)
            and self.options.items() <= table.options.items()
            and not (table.speed.real_time and time.time() - table.created_at > FRESH_FOR)
        )


class Matchmaking:
    """People who ask at the same moment meet at one table, on whichever workers they are."""

    def __init__(self, database: Database, cache: TableCache, lobby: Lobby) -> None:
        self._database = database
        self._cache = cache
        self._lobby = lobby

    def find(self, user: int, wish: Wish) -> Table:
        """The table at which the user now sits. One who already waits at a fitting one stays."""
        for _attempt in range(ATTEMPTS):
            with self._database.read() as conn:
                found = _fitting(conn, user, wish)
            for table in found:
                if table.seat_of(user):
                    return self._cache.get(table.id)
                try:
                    return self._lobby.join(table.id, user)
                except Refusal as refusal:
                    if refusal.code not in _LOST_THE_SEAT:
                        raise
            game = secrets.choice(list(wish.games))
            try:
                return self._lobby.create(
                    user,
                    game,
                    wish.players or wish.games[game],
                    {SPEED: speed_for(wish.turn_based), **wish.options},
                    auto_start=True,
                    random_order=True,
                    check=partial(_check_still_none, user, wish, {table.id for table in found}),
                )
            except Conflict:
                continue
        raise busy()


def _fitting(conn: sa.Connection, user: int, wish: Wish) -> list[Listing]:
    """The user's own first, then the nearest to starting, then those that have waited longest."""
    ids = with_status(conn, "open", list(wish.games), False, _TABLES_CONSIDERED, 0)
    blocked = blocked_either_way(conn, user)
    found = [
        table
        for table in map(Listing.from_summary, read_summaries(conn, ids))
        if table.status == "open"
        and (table.free or table.invitation_of(user))
        and wish.fits(table)
        and blocked.isdisjoint(seat.user for seat in table.seats)
    ]
    return sorted(found, key=lambda table: (not table.seat_of(user), table.free, table.created_at))


def _check_still_none(user: int, wish: Wish, tried: Collection[str], conn: sa.Connection) -> None:
    lock_matchmaking(conn)
    if any(table.id not in tried for table in _fitting(conn, user, wish)):
        raise Conflict
