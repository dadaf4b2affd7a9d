"""Moves tournaments on: starts them, collects results, pairs rounds and makes their tables.

Every worker does all of this. Each step is one transaction that fails with Conflict if another
worker took it first, and what is left to do can always be read from the database.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import sqlalchemy as sa

from turnery.engine.errors import GameFault, Refusal
from turnery.modules import Catalog
from turnery.storage import tournament_lists
from turnery.storage import tournaments as store
from turnery.storage.database import Database
from turnery.storage.errors import Conflict
from turnery.storage.tables import read_summaries
from turnery.storage.tournaments import Pairing, Tournament
from turnery.tables import Listing, Table, TableService
from turnery.tables.background import attempt, repeat
from turnery.tables.bus import LOBBY, Bus
from turnery.tables.speeds import DAY
from turnery.tournaments import transitions
from turnery.tournaments.referee import Referee, result_of
from turnery.tournaments.rounds import Runner, next_round
from turnery.tournaments.terms import OPEN_DAYS

LOOK_SECONDS = 0.5
_RETRY_SECONDS = 5.0
_SET_UP_TRIES = 3  # each has another seed, so a rare crash costs nothing
_STEPS_AT_ONCE = 100


class Director:
    def __init__(
        self, database: Database, catalog: Catalog, bus: Bus, tables: TableService, run: Runner
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._bus = bus
        self._tables = tables
        self._run = run
        self.referee = Referee(tables)
        self._locks: dict[str, threading.Lock] = {}  # they only spare this worker double work
        self._rests: dict[str, tuple[int, float]] = {}  # nothing to do at this revision, until then
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self._thread = repeat(self.advance_all, LOOK_SECONDS, self._stop, at_once=True)

    def stop(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join(5)

    def advance_all(self) -> None:
        """Advance each tournament that may have something to do. With none, this is one query."""
        with self._database.read() as conn:
            live = tournament_lists.live(conn, time.time(), time.time() - OPEN_DAYS * DAY)
        for gone in self._locks.keys() - {row[0] for row in live}:
            self._locks.pop(gone, None)
            self._rests.pop(gone, None)
        for tournament_id, revision, has_new_result in live:
            seen, until = self._rests.get(tournament_id, (0, 0))
            if has_new_result or revision != seen or time.monotonic() >= until:
                self._rests[tournament_id] = revision, time.monotonic() + _RETRY_SECONDS
                attempt(self.advance, tournament_id)

    def advance(self, tournament_id: str) -> None:
        """Take every step that is due."""
        with self._locks.setdefault(tournament_id, threading.Lock()):
            for _step in range(_STEPS_AT_ONCE):
                with self._database.read() as conn:
                    tournament = store.read_tournament(conn, tournament_id)
                if tournament is None or tournament.ended_at or self._stop.is_set():
                    return
                with suppress(Conflict):
                    if rest := self._step(tournament):
                        self._rests[tournament_id] = tournament.revision, time.monotonic() + rest
                        return
                    self.announce()

    def announce(self) -> None:
        """Make open pages look again."""
        self._bus.publish(LOBBY, {"table": None})

    def _step(self, tournament: Tournament) -> float | None:
        """Take one step, or else say for how many seconds none can come due by itself."""
        if tournament.status == "open":
            return self._start_if_due(tournament)
        people = tournament.entrants.values()
        if barred := [each.user for each in people if each.is_barred and not each.withdrawn]:
            self._withdraw(tournament, barred, "removed")
            return None
        current = tournament.in_round(tournament.round)
        if waiting := [pairing for pairing in current if pairing.awaits_table]:
            return self._seat_all(tournament, waiting)
        at = {p.table_id: p for p in current if p.table_id and p.decided in (None, "settled")}
        with self._database.read() as conn:
            tables = list(map(Listing.from_summary, read_summaries(conn, list(at))))
        if ended := [(at[t.id], t) for t in tables if t.ended_at and not at[t.id].decided]:
            self._record(tournament, ended)
            return None
        running = [table for table in tables if not table.ended_at]
        if settled := [table for table in running if at[table.id].decided]:
            return self.referee.close(settled[0].id, "settled")
        if running:
            return self._watch(tournament, running)
        self._pair(tournament)
        return None

    def _start_if_due(self, tournament: Tournament) -> float | None:
        due = tournament.starts_at or tournament.created_at + OPEN_DAYS * DAY
        if due > time.time():
            return due - time.time()
        with self._database.write() as conn:
            if tournament.starts_at is None:
                transitions.cancel(conn, tournament, "expired")
            elif len(tournament.entrants) < tournament.sizes[0]:
                transitions.cancel(conn, tournament, "too_few")
            else:
                transitions.start(conn, tournament)
        return None

    def _withdraw(self, tournament: Tournament, users: list[int], reason: str) -> None:
        with self._database.write() as conn:
            store.revise_unchanged(conn, tournament)
            store.update_entrants(conn, tournament.id, "withdrawn", dict.fromkeys(users, reason))

    def _record(self, tournament: Tournament, ended: list[tuple[Pairing, Listing]]) -> None:
        with self._database.write() as conn:
            store.revise_playing(conn, tournament.id)
            for pairing, table in ended:
                store.update_pairing(conn, tournament.id, pairing, **result_of(table))

    def _watch(self, tournament: Tournament, running: list[Listing]) -> float | None:
        absent = [user for table in running for user in self.referee.no_shows(tournament, table)]
        present = {user for user, entrant in tournament.entrants.items() if not entrant.withdrawn}
        if absent := [user for user in absent if user in present]:
            self._withdraw(tournament, absent, "absent")
            return None
        acted = [self.referee.enforce(tournament, table) for table in running]
        return None if any(acted) else self.referee.next_look(tournament, running)

    def _pair(self, tournament: Tournament) -> None:
        pairings, rounds = next_round(tournament, self._run)
        with self._database.write() as conn:
            if not pairings and not tournament.round:
                transitions.cancel(conn, tournament, "too_few")
            elif not pairings and not any(any(each.ranks or ()) for each in tournament.pairings):
                transitions.cancel(conn, tournament, "no_results")
            elif not pairings:
                transitions.finish(conn, tournament)
            else:
                times = {"round_at": time.time(), "round_uptime": self._tables.uptime.now()}
                number = tournament.round + 1
                store.revise_unchanged(conn, tournament, round=number, rounds=rounds, **times)
                store.insert_pairings(conn, tournament.id, pairings)
                for bye in filter(lambda pairing: pairing.is_bye, pairings):
                    transitions.tell_of_round(conn, tournament, bye)

    def _seat_all(self, tournament: Tournament, waiting: list[Pairing]) -> float | None:
        if tournament.game not in self._catalog.games:  # a deploy may yet bring it back
            if time.time() < (tournament.round_at or 0) + 60 * tournament.round_minutes:
                return _RETRY_SECONDS
            self._cancel(tournament, "game_removed")
            return None
        for pairing in waiting:
            if self._stop.is_set() or not self._try_to_seat(tournament, pairing):
                break
        return None

    def _try_to_seat(self, tournament: Tournament, pairing: Pairing) -> bool:
        """False if the tournament was changed instead, and has to be read again."""
        try:
            self._seat(tournament, pairing)
        except GameFault:
            self._cancel(tournament, "fault")
        except Refusal as refusal:
            if refusal.code == "game_removed":
                self._cancel(tournament, "game_removed")
            elif unable := [user for user in pairing.users if not self._may_sit(tournament, user)]:
                self._walk_over(tournament, pairing, unable)
            else:
                self._cancel(tournament, "fault")
        else:
            return True
        return False

    def _seat(self, tournament: Tournament, pairing: Pairing) -> None:
        def claim(conn: sa.Connection, table: Table) -> None:
            store.revise_playing(conn, tournament.id)
            store.update_pairing(conn, tournament.id, pairing, table_id=table.id)
            transitions.tell_of_round(conn, tournament, pairing, table.id)

        def start() -> None:
            game, options = tournament.game, tournament.options
            self._tables.lobby.start_new(game, pairing.users, options, along=claim)

        _retrying(start)

    def _may_sit(self, tournament: Tournament, user: int) -> bool:
        try:
            self._tables.lobby.require_may_sit(tournament.game, user)
        except Refusal:
            return False
        return True

    def _walk_over(self, tournament: Tournament, pairing: Pairing, unable: list[int]) -> None:
        """Withdraw those who can no longer be seated. The others at their table have a bye."""
        ranks = [None if user in unable else 1 for user in pairing.users]
        with self._database.write() as conn:
            store.revise_playing(conn, tournament.id)
            store.update_pairing(conn, tournament.id, pairing, decided="bye", ranks=ranks)
            removed = dict.fromkeys(unable, "removed")
            store.update_entrants(conn, tournament.id, "withdrawn", removed)
            transitions.tell_of_round(conn, tournament, replace(pairing, ranks=ranks))

    def _cancel(self, tournament: Tournament, reason: str) -> None:
        with self._database.write() as conn:
            transitions.cancel(conn, tournament, reason)


def _retrying(set_up: Callable[[], None]) -> None:
    for _try in range(_SET_UP_TRIES - 1):
        with suppress(GameFault):
            return set_up()
    return set_up()
