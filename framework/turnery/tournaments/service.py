"""What organisers and players can do to a tournament."""

import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import Catalog
from turnery.storage import tournament_lists
from turnery.storage import tournaments as store
from turnery.storage.database import Database
from turnery.storage.errors import Conflict
from turnery.storage.tables import read_summaries
from turnery.storage.tournaments import Pairing, Tournament, TournamentRow
from turnery.tables import Listing, TableService
from turnery.tables.background import attempt
from turnery.tables.bus import Bus
from turnery.tournaments import transitions
from turnery.tournaments.director import Director
from turnery.tournaments.pairing.process import in_own_process
from turnery.tournaments.referee import teams_at
from turnery.tournaments.rounds import Runner
from turnery.tournaments.terms import MOST_ENTERED, MOST_ENTRANTS, MOST_ORGANISED, Terms, checked

_ID = re.compile(r"[0-9a-f]{12}")


class TournamentService:
    """All the tournaments of a site, as one worker serves them.

    An operation raises Refusal if it is not allowed. `by` is the user who asks, and must be the
    organiser unless `admin` is set. Without `limits`, a user may have any number of tournaments.
    """

    def __init__(
        self,
        database: Database,
        catalog: Catalog,
        bus: Bus,
        tables: TableService,
        limits: bool = True,
        run: Runner = in_own_process,
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._tables = tables
        self._limits = limits
        self.director = Director(database, catalog, bus, tables, run)

    def get(self, tournament_id: str) -> Tournament:
        """The tournament as it is now. Checks nobody's right to see it."""
        with self._database.read() as conn:
            found = store.read_tournament(conn, _checked_id(tournament_id))
        if found is None:
            raise not_found()
        return found

    def row(self, tournament_id: str) -> TournamentRow:
        """The same without entrants and pairings, for less."""
        with self._database.read() as conn:
            found = store.read_row(conn, _checked_id(tournament_id))
        if found is None:
            raise not_found()
        return found

    def create(self, organiser: int, terms: Terms) -> str:
        """Open a tournament for sign-up, and give its id. The organiser is not entered."""
        self._tables.lobby.require_may_sit(terms.game, organiser)
        columns = checked(terms, self._catalog.games[terms.game])
        new_id = secrets.token_hex(6)
        with self._database.write() as conn:
            theirs = tournament_lists.unfinished_of(conn, organiser) if self._limits else []
            if sum(each.organiser == organiser for each in theirs) >= MOST_ORGANISED:
                problem = _(
                    "You organise {count} tournaments. Finish or cancel one first.",
                    count=MOST_ORGANISED,
                )
                raise Refusal("too_many_tournaments", problem)
            row = TournamentRow(id=new_id, organiser=organiser, created_at=time.time(), **columns)
            store.insert_tournament(conn, row)
        self.director.announce()
        return new_id

    def join(self, tournament_id: str, user: int) -> None:
        """Enter before the start, or come back to a Swiss or round robin for its next round."""
        self._tables.lobby.require_may_sit(self.row(tournament_id).game, user)
        with self._changing(tournament_id) as (conn, tournament):
            entrant = tournament.entrants.get(user)
            if entrant and not entrant.withdrawn:
                return
            if tournament.status != "open" and not may_return(tournament, user):
                raise _started()
            theirs = tournament_lists.unfinished_of(conn, user) if self._limits else []
            if sum(each.has_entered for each in theirs) >= MOST_ENTERED:
                problem = _(
                    "You have entered {count} tournaments. Finish or leave one first.",
                    count=MOST_ENTERED,
                )
                raise Refusal("too_many_tournaments", problem)
            if entrant:
                store.update_entrants(conn, tournament.id, "withdrawn", {user: None})
            elif len(tournament.entrants) >= (most := MOST_ENTRANTS[tournament.format]):
                raise Refusal("full", _("This tournament is full: it takes {n} players.", n=most))
            else:
                store.add_entrant(conn, tournament.id, user, time.time())

    def leave(self, tournament_id: str, user: int) -> None:
        """Withdraw. Points stay, and a running game is resigned."""
        with self._changing(tournament_id) as (conn, tournament):
            _withdraw(conn, tournament, user, "left")
        self._advance(tournament_id)

    def remove(self, tournament_id: str, by: int, user: int, admin: bool = False) -> None:
        """The organiser withdraws a player. After the start, that is for good."""
        with self._changing(tournament_id) as (conn, tournament):
            _require_organiser(tournament, by, admin)
            _withdraw(conn, tournament, user, "removed")
        self._advance(tournament_id)

    def start(self, tournament_id: str, by: int, admin: bool = False) -> None:
        """Start now, whatever the start time. It returns once the first round has its tables."""
        with self._changing(tournament_id) as (conn, tournament):
            _require_organiser(tournament, by, admin)
            if tournament.status != "open":
                raise _started()
            if len(tournament.entrants) < (fewest := tournament.sizes[0]):
                problem = _("This tournament needs at least {n} players to start.", n=fewest)
                raise Refusal("too_few_players", problem)
            transitions.start(conn, tournament)
        self._advance(tournament_id)

    def cancel(self, tournament_id: str, by: int, admin: bool = False) -> None:
        with self._changing(tournament_id) as (conn, tournament):
            _require_organiser(tournament, by, admin)
            transitions.cancel(conn, tournament, "organiser")

    def settle(
        self, tournament_id: str, by: int, table_id: str, ranks: object, admin: bool = False
    ) -> None:
        """Give a table a result, or another one: a rank for each seat, or None for a forfeit."""
        with self._changing(tournament_id) as (conn, tournament):
            _require_organiser(tournament, by, admin)
            pairing = pairing_to_settle(tournament, table_id)
            seats = len(pairing.users)
            if not (
                isinstance(ranks, list)
                and len(ranks) == seats
                and all(r is None or (type(r) is int and 1 <= r <= seats) for r in ranks)
            ):
                problem = _("Each of the {n} seats needs a place from 1 to {n}, or none.", n=seats)
                raise Refusal("malformed", problem)
            [table] = map(Listing.from_summary, read_summaries(conn, [table_id]))
            result = {"decided": "settled", "ranks": ranks, "teams": teams_at(table)}
            store.update_pairing(conn, tournament.id, pairing, **result)
        self._advance(tournament_id)

    def hand_over(self, guest: int, member: int) -> None:
        """A guest signs in to an account, which takes their part unless it has entered too."""
        with self._database.read() as conn:
            theirs = tournament_lists.naming(conn, guest)
        for tournament_id in theirs:
            with suppress(Refusal), self._changing(tournament_id) as (conn, tournament):
                if tournament.organiser == guest:
                    store.revise(conn, tournament.id, organiser=member)
                if member not in tournament.entrants:
                    store.replace_entrant(conn, tournament, guest, member)
                elif guest in tournament.entrants:
                    _withdraw(conn, tournament, guest, "removed")
            self._advance(tournament_id)

    @contextmanager
    def _changing(self, tournament_id: str) -> Iterator[tuple[sa.Connection, Tournament]]:
        """An unfinished tournament, locked for one transaction."""
        with self._database.write() as conn:
            try:
                store.revise(conn, _checked_id(tournament_id))
            except Conflict:
                raise not_found() from None
            tournament = store.read_tournament(conn, tournament_id)
            if tournament is None or tournament.ended_at:
                raise Refusal("finished", _("This tournament is over."))
            yield conn, tournament
        self.director.announce()

    def _advance(self, tournament_id: str) -> None:
        """The change is stored, so a failure here is no reason to refuse it: upkeep tries again."""
        attempt(self.director.advance, tournament_id)


def may_return(tournament: Tournament, user: int | None) -> bool:
    """Whether the user has withdrawn from a running tournament that would take them back."""
    entrant = tournament.entrants.get(user or 0)
    takes_back = tournament.status == "playing" and tournament.format != "knockout"
    return takes_back and entrant is not None and entrant.withdrawn in ("left", "absent")


def may_settle(tournament: Tournament, pairing: Pairing) -> bool:
    """A knockout's earlier results stay, since its later tables were made from them."""
    is_fixed = tournament.format == "knockout" and pairing.round < tournament.round
    return tournament.status == "playing" and pairing.table_id is not None and not is_fixed


def pairing_to_settle(tournament: Tournament, table_id: str) -> Pairing:
    pairing = next((each for each in tournament.pairings if each.table_id == table_id), None)
    if pairing is None:
        raise Refusal("not_found", _("This tournament has no such table."))
    if not may_settle(tournament, pairing):
        raise Refusal("finished", _("That table's result can no longer be changed."))
    return pairing


def not_found() -> Refusal:
    return Refusal("not_found", _("There is no such tournament."))


def _started() -> Refusal:
    return Refusal("started", _("This tournament has already started."))


def _checked_id(tournament_id: str) -> str:
    if not _ID.fullmatch(tournament_id):
        raise not_found()
    return tournament_id


def _require_organiser(tournament: Tournament, user: int, admin: bool) -> None:
    if not (admin or user == tournament.organiser):
        raise Refusal("forbidden", _("Only the tournament's organiser can do that."))


def _withdraw(conn: sa.Connection, tournament: Tournament, user: int, reason: str) -> None:
    if user not in tournament.entrants:
        raise Refusal("not_entered", _("That player has not entered this tournament."))
    if tournament.status == "open":
        store.remove_entrant(conn, tournament.id, user)
    elif tournament.entrants[user].withdrawn != "removed":
        store.update_entrants(conn, tournament.id, "withdrawn", {user: reason})
