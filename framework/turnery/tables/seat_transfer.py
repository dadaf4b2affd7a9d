"""When a guest signs in to an account, their seats, invitations and blocks come along."""

from dataclasses import replace

from turnery.storage.accounts import User
from turnery.storage.blocks import add_block, blocked_by
from turnery.storage.database import Database
from turnery.storage.invitations import invited_to
from turnery.storage.table_lists import unfinished_of
from turnery.tables.background import attempt
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.departures import Departures
from turnery.tables.retry import with_locked_table
from turnery.tables.seating import uninvited
from turnery.tables.table import Table
from turnery.tables.writer import TableWriter


class SeatTransfer:
    """The guest cannot come back, so they leave wherever the member cannot take their place."""

    def __init__(
        self, database: Database, cache: TableCache, writer: TableWriter, departures: Departures
    ) -> None:
        self._database = database
        self._cache = cache
        self._writer = writer
        self._departures = departures

    def move(self, guest: int, member: User) -> None:
        with self._database.read() as conn:
            table_ids = [*unfinished_of(conn, guest), *invited_to(conn, guest)]
            blocked = blocked_by(conn, guest) - {member.id}
        for other in blocked:
            add_block(self._database, member.id, other)
        for table_id in table_ids:
            attempt(self._move_at, table_id, guest, member)

    def _move_at(self, table_id: str, guest: int, member: User) -> None:
        if not self._take_over(table_id, guest, member):
            self._departures.leave(table_id, guest)

    @with_locked_table
    def _take_over(self, cached: CachedTable, guest: int, member: User) -> bool:
        table = cached.table
        if table.ended_at is not None or guest not in table.named_users:
            return True
        if table.seat_of(member.id) or (
            table.invitation_of(guest) and table.invitation_of(member.id)
        ):
            return False
        table = _as_member(table.but(invitations=uninvited(table, member.id)), guest, member)
        self._writer.amend(
            cached, seats=table.seats, invitations=table.invitations, host=table.host
        )
        return True


def _as_member(table: Table, guest: int, member: User) -> Table:
    user, name = member.id, member.name
    return table.but(
        host=user if table.host == guest else table.host,
        seats=tuple(
            replace(seat, user=user, name=name, is_guest=False) if seat.user == guest else seat
            for seat in table.seats
        ),
        invitations=tuple(
            replace(each, user=user, name=name, is_guest=False)
            if each.user == guest
            else replace(each, sender=user if each.sender == guest else each.sender)
            for each in table.invitations
        ),
    )
