"""Lists of tables, for the lobby and for profiles."""

from collections.abc import Callable, Collection
from typing import Concatenate, ParamSpec

import sqlalchemy as sa

from turnery.storage.blocks import blocked_by
from turnery.storage.database import Database
from turnery.storage.invitations import invited_to
from turnery.storage.table_lists import ended_of, unfinished_of, with_status
from turnery.storage.tables import read_summaries
from turnery.tables.table import Listing

P = ParamSpec("P")


class Lists:
    """Reads whose turn it is from each table's last move, so lists and tables cannot disagree."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def my_tables(self, user: int) -> list[Listing]:
        """The user's unfinished tables: their turns by deadline, then running, then open ones."""
        found = self._read(unfinished_of, user)
        return sorted(
            (table for table in found if table.ended_at is None),
            key=lambda table: (_urgency(table, user), not table.version, -table.created_at),
        )

    def invited_to(self, user: int) -> list[Listing]:
        """The tables that wait for the user's answer, newest first."""
        found = [table for table in self._read(_inviting, user) if table.invitation_of(user)]
        return sorted(found, key=lambda table: -table.created_at)

    def open_tables(
        self,
        game: str | None = None,
        games: Collection[str] | None = None,
        limit: int = 50,
        offset: int = 0,
        everything: bool = False,
        leave_out: Collection[str] = (),
    ) -> list[Listing]:
        """Listed tables that wait for players, newest first, of one `game` or of some `games`."""
        return self._read(
            with_status, "open", _allowed(game, games), everything, limit, offset, leave_out
        )

    def running_tables(
        self,
        game: str | None = None,
        games: Collection[str] | None = None,
        limit: int = 50,
        offset: int = 0,
        everything: bool = False,
        leave_out: Collection[str] = (),
    ) -> list[Listing]:
        """Games that anyone may watch, newest first. `everything` adds the rest, for admins."""
        return self._read(
            with_status, "playing", _allowed(game, games), everything, limit, offset, leave_out
        )

    def finished_tables(
        self,
        user: int,
        game: str | None = None,
        viewer: int | None = None,
        limit: int = 20,
        offset: int = 0,
    ) -> list[Listing]:
        """The user's finished and abandoned games that `viewer` may see, newest first."""
        return self._read(ended_of, user, game, viewer, limit, offset)

    def _read(
        self,
        find: Callable[Concatenate[sa.Connection, P], list[str]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> list[Listing]:
        with self._database.read() as conn:
            summaries = read_summaries(conn, find(conn, *args, **kwargs))
        return [Listing.from_summary(summary) for summary in summaries]


def _inviting(conn: sa.Connection, user: int) -> list[str]:
    waiting = invited_to(conn, user)
    blocked = blocked_by(conn, user) if waiting else set()  # their rematches still keep a seat
    return [table_id for table_id, sender in waiting.items() if sender not in blocked]


def _urgency(table: Listing, user: int) -> tuple[int, float]:
    if not table.is_turn_of(user):
        return 2, 0
    if table.speed.allowance is None:
        return 1, 0
    return 0, table.turn.runs_out(table.seat_of(user) or 0)


def _allowed(game: str | None, games: Collection[str] | None) -> Collection[str] | None:
    if game is None:
        return games
    return [game] if games is None or game in games else []
