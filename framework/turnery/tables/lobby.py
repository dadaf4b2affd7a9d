"""Tables before their game begins: creating, joining, seating bots, starting and rematches."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Step
from turnery.engine.text import _
from turnery.modules import Catalog, GameModule
from turnery.storage.blocks import blocked_by
from turnery.storage.database import Database
from turnery.storage.invitations import Invitation
from turnery.storage.table_lists import unfinished_of
from turnery.storage.tables import Seat, seat_for
from turnery.tables.bots.levels import check_level
from turnery.tables.cache import CachedTable, TableCache
from turnery.tables.clocks import Clocks
from turnery.tables.failures import Failures
from turnery.tables.invitations import Invitations
from turnery.tables.loader import read_table
from turnery.tables.options import choose_options, options_at_start
from turnery.tables.refusals import check_host, check_open, own_seat
from turnery.tables.retry import with_locked_table
from turnery.tables.seating import (
    free_seats,
    in_drawn_order,
    in_order,
    rematch_seats,
    seated,
    seats_of,
    shuffled,
    swapped,
    uninvited,
)
from turnery.tables.speeds import speed_of
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog
from turnery.tables.writer import TableWriter

MOST_TABLES = 100  # unfinished ones, for each user

# 12 of these make about 60 bits: a private table's link cannot be guessed.
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Lobby:
    """Seats people and bots, and starts their games."""

    def __init__(
        self,
        database: Database,
        catalog: Catalog,
        cache: TableCache,
        writer: TableWriter,
        failures: Failures,
        invitations: Invitations,
        require_playable: Callable[[str, int], object],
        limits: bool,
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._cache = cache
        self._writer = writer
        self._failures = failures
        self._invitations = invitations
        self._require_playable = require_playable
        self._limits = limits

    def create(
        self,
        user: int,
        game: str,
        players: int,
        options: Mapping[Any, Any] | None = None,
        *,
        private: bool = False,
        spectators: bool = True,
        invite: Sequence[int] = (),
        auto_start: bool = False,
        random_order: bool = False,
        check: Callable[[sa.Connection], None] | None = None,
    ) -> Table:
        """A new table, with the user as its host in seat 1. `check` runs in its transaction."""
        module = self._playable(game, user)
        if not (isinstance(private, bool) and isinstance(spectators, bool)):
            raise Refusal("malformed", _("“private” and “spectators” must be true or false."))
        chosen = choose_options(module, players, {} if options is None else options)
        table = _new_table(module, players, chosen, user, (self._new_seat(1, user),))
        table = table.but(private=private, spectators=spectators)
        table = table.but(auto_start=auto_start, random_order=random_order)
        table = self._invitations.extended(table, invite)
        self._writer.add(table, check)
        self._cache.add(table)
        return self.start(table.id, user) if auto_start and table.is_full else table

    @with_locked_table
    def join(self, cached: CachedTable, user: int, team: int | None = None) -> Table:
        """Seat the user, in `team` if given. This is also how an invitation is accepted.

        Someone already seated moves only to change teams.
        """
        table = cached.table
        own = table.seat_of(user)
        if own is None:
            return self._admit(cached, user, team)
        if table.auto_start and table.status == "playing":
            return table  # the same request again, after the first one started the game
        check_open(table)
        if own in seats_of(table, team):
            return table
        return self._store(cached, swapped(table, own, free_seats(table, team)[0]))

    @with_locked_table
    def add_bot(
        self, cached: CachedTable, user: int, team: int | None = None, level: str | None = None
    ) -> Table:
        """The host seats one bot."""
        check_host(cached.table, user)
        if cached.table.module:
            require_bots(cached.table.module)
        check_level(level)
        return self._store(cached, seated(cached.table, Seat(0, None, level=level), team))

    @with_locked_table
    def swap(self, cached: CachedTable, user: int, one: object, other: object) -> Table:
        """The host makes two seats change places, which is how a full table changes sides."""
        check_host(cached.table, user)
        return self._store(cached, swapped(cached.table, one, other))

    @with_locked_table
    def shuffle(self, cached: CachedTable, user: int) -> Table:
        """The host draws the seats, and so the sides, at random."""
        check_host(cached.table, user)
        return self._store(cached, shuffled(cached.table))

    @with_locked_table
    def remove_bot(self, cached: CachedTable, user: int, seat: int) -> Table:
        """The host frees a bot's seat."""
        table = cached.table
        check_host(table, user)
        others = tuple(s for s in table.seats if not (s.is_bot and s.number == seat))
        if others == table.seats:
            raise Refusal("malformed", _("No bot sits in that seat."))
        return self._writer.amend(cached, seats=others)

    @with_locked_table
    def remove(self, cached: CachedTable, host: int, user: int) -> Table:
        """The host frees another person's seat, or withdraws their invitation."""
        table = cached.table
        check_host(table, host)
        if user == host:
            raise Refusal("malformed", _("To give up your own seat, leave the table."))
        if not (table.seat_of(user) or table.invitation_of(user)):
            raise Refusal("not_seated", _("That player has no seat at this table."))
        others = tuple(seat for seat in table.seats if seat.user != user)
        return self._writer.amend(cached, seats=others, invitations=uninvited(table, user))

    @with_locked_table
    def set_auto_start(self, cached: CachedTable, user: int, enabled: bool) -> Table:
        """The host chooses whether the game starts by itself once the table is full."""
        check_host(cached.table, user)
        return self._store(cached, cached.table.but(auto_start=enabled))

    @with_locked_table
    def start(self, cached: CachedTable, user: int) -> Table:
        """The host starts a full table."""
        check_host(cached.table, user)
        if not cached.table.is_full:
            raise Refusal("not_full", _("The game can start once every seat is taken."))
        return self._begin(cached, cached.table)

    def rematch(self, table_id: str, user: int) -> Table:
        """Seat the user at an ended game's rematch, which starts once everyone has asked for it."""
        return self._enter_rematch(self._offer_rematch(table_id, user), user)

    def start_new(
        self,
        game: str,
        users: Sequence[int | None],
        options: Mapping[Any, Any] | None = None,
        *,
        private: bool = False,
        spectators: bool = True,
        along: Callable[[sa.Connection, Table], None] | None = None,
    ) -> Table:
        """A table that nobody hosts: these users in this order, None for a bot, already playing.

        It is stored whole or not at all, together with whatever `along` then writes.
        """
        people = [user for user in users if user is not None]
        if not people or len(set(people)) < len(people):
            raise Refusal("malformed", _("A table needs a person, and each can take one seat."))
        for user in people:
            module = self._playable(game, user)
        seats = tuple(
            Seat(number, None) if user is None else self._new_seat(number, user)
            for number, user in enumerate(users, 1)
        )
        chosen = choose_options(module, len(seats), options or {})
        # The row must name a host, but a host has no say once the game has started.
        table = _new_table(module, len(seats), chosen, people[0], seats)
        table = table.but(private=private, spectators=spectators)
        match, step, changes = self._set_up(table, module)
        table = self._writer.add_started(table, match, step, along, **changes)
        self._cache.add(table)
        return table

    def require_may_sit(self, game: str, user: int) -> None:
        """Refuse a user who could not be given a seat at a new table of the game."""
        self._playable(game, user)
        self._new_seat(1, user)

    @with_locked_table
    def _enter_rematch(self, cached: CachedTable, user: int) -> Table:
        table = cached.table
        if not table.seat_of(user):
            return self._admit(cached, user, None)
        is_ready = table.status == "open" and table.is_full and table.auto_start
        return self._begin(cached, table) if is_ready else table

    @with_locked_table
    def _offer_rematch(self, cached: CachedTable, user: int) -> str:
        old = cached.table
        asker = own_seat(old, user)
        if old.ended_at is None:
            raise Refusal("not_finished", _("A rematch can begin once this game is over."))
        if old.rematch and self._cache.get(old.rematch).ended_at is None:
            return old.rematch
        module = self._playable(old.game, user)
        bots = [seat for seat in old.seats if seat.is_bot and module.info.bots]
        seats = [Seat(rematch_seats(old, bot.number)[0], None, level=bot.level) for bot in bots]
        seats.append(self._new_seat(rematch_seats(old, asker.number)[0], user))
        options = choose_options(module, old.players, old.options)
        new = _new_table(module, old.players, options, user, in_order(seats))
        new = new.but(private=old.private, spectators=old.spectators, rematch_of=old.id)
        new = new.but(auto_start=True, invitations=self._rematch_invitations(old, user))
        self._writer.amend(cached, creating=new, rematch=new.id)
        return new.id

    def _rematch_invitations(self, old: Table, asker: int) -> tuple[Invitation, ...]:
        """A kept seat for each of the other players whose account can still play."""
        with self._database.read() as conn:
            others = [
                seat_for(conn, rematch_seats(old, seat.number)[0], seat.user)
                for seat in old.seats
                if seat.user and seat.user != asker
            ]
        return tuple(
            Invitation(seat.user, asker, seat.number, seat.name, seat.is_guest)
            for seat in others
            if seat and seat.user
        )

    def _admit(self, cached: CachedTable, user: int, team: int | None) -> Table:
        table = cached.table
        check_open(table)
        due = [] if table.invitation_of(user) else self._check_uninvited(table, user)
        self._playable(table.game, user)
        return self._store(cached, seated(table, self._new_seat(0, user), team, due))

    def _check_uninvited(self, table: Table, user: int) -> list[int]:
        """Refuse someone whom the table is not for. Gives their seats in a rematch, best first."""
        free_seats(table)
        with self._database.read() as conn:
            if user in blocked_by(conn, table.host):
                raise Refusal("blocked", _("The host does not admit you to this table."))
        if table.rematch_of is None:
            return []
        # Not through the cache: a rematch's lock must never wait for the old table's.
        old = read_table(self._database, self._catalog.games, table.rematch_of)
        if seat := old.seat_of(user):
            return rematch_seats(old, seat)
        raise Refusal("not_invited", _("A rematch is for the same players, and those they invite."))

    def _store(self, cached: CachedTable, table: Table) -> Table:
        """Commit the new seating. If that starts the game, both are one transaction."""
        if table.auto_start and table.is_full:
            # The seat is taken all the same, and the host's Start then says what is wrong.
            with suppress(Refusal, GameFault):
                return self._begin(cached, table)
        return self._writer.amend(
            cached, seats=table.seats, invitations=table.invitations, auto_start=table.auto_start
        )

    def _begin(self, cached: CachedTable, table: Table) -> Table:
        try:
            module = self._playable(table.game, table.host)
        except Refusal as refusal:
            if refusal.code != "unknown_game" or table.module is None:
                raise
            reason = _("This game is now open only to its testers, so this table cannot start.")
            raise Refusal(refusal.code, reason) from None
        if table.random_order:
            table = in_drawn_order(table)
        match, step, changes = self._set_up(table, module)
        changes |= {"seats": table.seats, "invitations": (), "auto_start": table.auto_start}
        return self._writer.record(cached, match, step, **changes)

    def _set_up(self, table: Table, module: GameModule) -> tuple[Match, Step, dict[str, Any]]:
        """The game's first step, and what it changes about the table."""
        if any(seat.is_bot for seat in table.seats):
            require_bots(module)
        options = options_at_start(module, table.players, table.options)
        setup = module.new_setup(table.players, options)
        try:
            with watchdog((table.game, "start")):
                match, step = Match.start(module.rules, setup)
        except GameFault as fault:
            self._failures.record(table, "start", fault, args=setup.to_json())
            raise
        started = {"status": "playing", "started_at": time.time(), "options": options}
        return match, step, started | {"setup": setup, "teams": match.teams}

    def _playable(self, game: object, user: int) -> GameModule:
        module = self._catalog.games.get(game) if isinstance(game, str) else None
        if module is None:
            raise Refusal("unknown_game", _("This site has no such game."))
        self._require_playable(module.name, user)
        return module

    def _new_seat(self, number: int, user: int) -> Seat:
        with self._database.read() as conn:
            if self._limits and len(unfinished_of(conn, user)) >= MOST_TABLES:
                raise Refusal(
                    "too_many_tables",
                    _("You sit at {count} tables. Finish or leave one first.", count=MOST_TABLES),
                )
            seat = seat_for(conn, number, user)
        if seat is None:
            raise Refusal("forbidden", _("This account can no longer play."))
        return seat


def require_bots(module: GameModule) -> None:
    """Refuse a bot at a game that is for people only."""
    if not module.info.bots:
        raise Refusal("no_bots", _("This game seats no bots: every seat needs a person."))


def _new_table(
    module: GameModule, players: int, options: dict[int, int], host: int, seats: tuple[Seat, ...]
) -> Table:
    return Table(
        id="".join(secrets.choice(_ID_LETTERS) for _letter in range(12)),
        game=module.name,
        module=module,
        players=players,
        options=options,
        host=host,
        seats=seats,
        created_at=time.time(),
        turn=Clocks.before_start(players, speed_of(options)),
    )
