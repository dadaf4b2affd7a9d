"""Inviting people to an open table, declining, and blocking."""

from collections.abc import Callable, Sequence

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.storage import blocks
from turnery.storage.accounts import AccountStore, User
from turnery.storage.database import Database
from turnery.storage.invitations import Invitation, invited_to
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.refusals import check_host, check_open
from turnery.tables.retry import with_locked_table
from turnery.tables.seating import declined, free_seats, uninvited
from turnery.tables.table import Table
from turnery.tables.writer import TableWriter

# Unanswered invitations that one user can have.
MOST_FROM_ONE_SENDER = 5
MOST_WAITING = 50
MOST_BLOCKS = 500


class Invitations:
    """An invitation keeps a seat. It is accepted by joining the table."""

    def __init__(
        self,
        database: Database,
        cache: TableCache,
        writer: TableWriter,
        require_playable: Callable[[str, int], object],
        limits: bool,
    ) -> None:
        self._database = database
        self._accounts = AccountStore(database)
        self._cache = cache
        self._writer = writer
        self._require_playable = require_playable
        self._limits = limits

    @with_locked_table
    def invite(
        self, cached: CachedTable, host: int, users: Sequence[int], team: int | None = None
    ) -> Table:
        """The host invites all of these, or on a refusal none. Inviting again changes nothing."""
        check_host(cached.table, host)
        self._require_playable(cached.table.game, host)
        invitations = self.extended(cached.table, users, team).invitations
        if invitations == cached.table.invitations:
            return cached.table
        return self._writer.amend(cached, invitations=invitations)

    def extended(self, table: Table, users: Sequence[int], team: int | None = None) -> Table:
        """The table with its host's invitations to these users. Nothing is stored."""
        for user in map(self._find, users):
            if table.invitation_of(user.id):
                continue
            self._check_invitee(table, user)
            if not table.free:
                raise Refusal("full", _("No seat is left for {name}.", name=user.name))
            seat = free_seats(table, team)[0]
            new = Invitation(user.id, table.host, seat, user.name, user.is_guest)
            table = table.but(invitations=(*table.invitations, new))
        return table

    @with_locked_table
    def decline(self, cached: CachedTable, user: int) -> Table:
        """Give up the seat that is kept for the user. Declining again changes nothing."""
        table = cached.table
        check_open(table)
        if table.invitation_of(user):
            return self._writer.amend(cached, invitations=declined(table, user))
        if user not in (each.user for each in table.invitations):
            raise Refusal("not_invited", _("You have no invitation to this table."))
        return table

    def block(self, user: int, other: int) -> None:
        """Shut out the other's invitations, those that wait too, and their chat."""
        if self._find(other).id == user:
            raise Refusal("malformed", _("You cannot block yourself."))
        if len(self.blocked_by(user) - {other}) >= MOST_BLOCKS:
            message = _("You have blocked {n} people. Unblock someone first.", n=MOST_BLOCKS)
            raise Refusal("too_many_blocks", message)
        blocks.add_block(self._database, user, other)
        with self._database.read() as conn:
            waiting = invited_to(conn, user)
        for table_id, sender in waiting.items():
            if sender == other:
                self._drop(table_id, user)

    def unblock(self, user: int, other: int) -> None:
        if other in self.blocked_by(user):
            blocks.remove_block(self._database, user, other)

    def blocked_by(self, user: int) -> set[int]:
        with self._database.read() as conn:
            return blocks.blocked_by(conn, user)

    @with_locked_table
    def _drop(self, cached: CachedTable, user: int) -> None:
        if cached.table.invitation_of(user):
            self._writer.amend(cached, invitations=uninvited(cached.table, user))

    def _find(self, user_id: int) -> User:
        user = self._accounts.users([user_id]).get(user_id)
        if user is None or user.deleted or user.banned:
            raise Refusal("unknown_user", _("There is no player with the id {id}.", id=user_id))
        return user

    def _check_invitee(self, table: Table, user: User) -> None:
        name = user.name
        if user.id == table.host:
            raise Refusal("malformed", _("You cannot invite yourself."))
        if table.seat_of(user.id):
            raise Refusal("seated", _("{name} already sits at this table.", name=name))
        if user.id in table.named_users:
            raise Refusal("declined", _("{name} has declined this table.", name=name))
        with self._database.read() as conn:
            blocked, blockers = blocks.blocked_by(conn, user.id), blocks.blockers_of(conn, user.id)
            senders = list(invited_to(conn, user.id).values())
        if table.host in blocked:
            raise Refusal("blocked", _("{name} does not take your invitations.", name=name))
        if table.host in blockers:
            raise Refusal("blocked", _("You have blocked {name}. Unblock them first.", name=name))
        try:
            self._require_playable(table.game, user.id)
        except Refusal:
            message = _("This game is open only to its testers, and {name} is not one.", name=name)
            raise Refusal("not_a_tester", message) from None
        if self._limits:
            _check_waiting(name, senders, table.host)


def _check_waiting(name: str, senders: list[int], sender: int) -> None:
    if senders.count(sender) >= MOST_FROM_ONE_SENDER:
        message = _(
            "{name} has yet to answer {n} of your invitations. Wait, or withdraw one.",
            name=name,
            n=MOST_FROM_ONE_SENDER,
        )
    elif len(senders) >= MOST_WAITING:
        message = _(
            "{name} has {n} unanswered invitations, and can get no more.", name=name, n=MOST_WAITING
        )
    else:
        return
    raise Refusal("too_many_invitations", message)
