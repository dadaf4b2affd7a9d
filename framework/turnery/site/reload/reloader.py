"""Reloads a game on every worker, or on none.

One worker copies the game's folder and tries the copy. Meanwhile each other server copies its own
folder, and objects if the files differ. Only then is the reload stored, with the fingerprint of
the files that were tried, and no worker puts any other files in service for it.
"""

import logging
import socket
import threading
from collections import defaultdict
from functools import partial
from typing import Any

from turnery.modules import Catalog, GameModule, ModuleError
from turnery.modules.copies import Copy
from turnery.site.reload.stat_ids import note_stat_ids
from turnery.site.reload.trial_process import Report, refusal, run_trial
from turnery.site.threads import off_the_event_loop
from turnery.storage.database import Database
from turnery.storage.games import GameStore
from turnery.tables.background import attempt, spawn
from turnery.tables.bus import RESYNC, Bus
from turnery.views.assets.files import game_assets

RELOADED, PROPOSED, OBJECTION = "games", "games.proposed", "games.objection"

log = logging.getLogger(__name__)


class Reloader:
    """Keeps this worker's catalog in step with the reloads that admins ask for."""

    def __init__(self, database: Database, catalog: Catalog, bus: Bus) -> None:
        assert catalog.copies
        self._database = database
        self._store = GameStore(database)
        self._catalog = catalog
        self._copies = catalog.copies
        self._bus = bus
        self._proposed: dict[str, Copy] = {}
        self._trying: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._changing = threading.Lock()
        self._done = {game: count for game, (count, _) in self._store.reloads().items()}
        for module in catalog.games.values():
            game_assets(module)
            note_stat_ids(self._store, module)
        bus.subscribe(PROPOSED, lambda proposal: spawn(self._consider, proposal))
        for topic in (RELOADED, RESYNC):
            bus.subscribe(topic, lambda _message: spawn(self._catch_up))
        for game in list(catalog.games):  # another worker may have reloaded as this one started
            if catalog.games[game].copy not in (None, self._copies.in_service(game)):
                self._done.pop(game, None)
        self._catch_up()

    def reload(self, game: str) -> bool:
        """Try the game's files. If they pass, they serve here now, and on other workers soon."""
        with self._trying[game]:
            try:
                copy = off_the_event_loop(partial(self._catalog.copy, game))
                report = self._put_on_trial(game, copy)
            except ModuleError as error:
                report = refusal(str(error))
            if report["faults"]:
                log.warning("Not reloaded: %s", report["faults"][0], extra={"game": game})
                self._store.set_trial(game, report)
            return not report["faults"]

    def last_trial(self, game: str) -> Report:
        """What the last attempt to reload found, unless this server has started since."""
        found, module = self._store.trial(game), self._catalog.games.get(game)
        if found and found["at"] < self._copies.started:
            found = None
        if module is None and not (found and found["faults"]):
            return refusal(self._catalog.errors[game])
        if not found:
            return {"faults": [], "old_faults": []}
        return {"faults": found["faults"], "old_faults": found["old_faults"]}

    def warnings(self, game: str) -> list[str]:
        """What is untidy in the game's files, with any statistic that took another's id."""
        module = self._catalog.games.get(game)
        if module is None:
            return []
        reused_ids = self._store.stat_ids(game).get("reports", ())
        return [*reused_ids, *module.warnings, *game_assets(module).problems]

    def _put_on_trial(self, game: str, copy: Copy) -> Report:
        objections: list[dict[str, Any]] = []
        stop_listening = self._bus.subscribe(OBJECTION, objections.append)
        proposal = {"game": game, "fingerprint": copy.fingerprint, "run": self._copies.run}
        try:
            self._bus.publish(PROPOSED, proposal)
            old = self._catalog.games.get(game)
            package = self._catalog.package(game)
            in_service = old.folder if old else None
            report = run_trial(self._database, game, package, copy.folder, in_service)
            module = None if report["faults"] else self._load(game, copy)
        finally:
            stop_listening()
        for objection in objections:
            if objection["proposal"] == proposal and objection["fault"] not in report["faults"]:
                report["faults"].append(objection["fault"])
        if module is None or report["faults"]:
            off_the_event_loop(copy.discard)
            return report
        with self._changing:
            self._done[game] = self._store.count_reload(game, copy.fingerprint, report)
            self._put_in_service(module)
        self._bus.publish(RELOADED, {"game": game})
        return report

    def _consider(self, proposal: dict[str, Any]) -> None:
        """Copy the files now, since they may change again before the trial ends."""
        game = proposal["game"]
        if proposal["run"] == self._copies.run or not self._catalog.knows(game):
            return
        with self._changing:
            try:
                copy = self._copy_of(game, proposal["fingerprint"])
            except ModuleError as error:
                self._bus.publish(OBJECTION, {"proposal": proposal, "fault": str(error)})
            else:
                if copy != self._copies.in_service(game):
                    self._proposed[game] = copy

    def _catch_up(self) -> None:
        with self._changing:
            for game, (count, fingerprint) in self._store.reloads().items():
                if not self._catalog.knows(game) or count <= self._done.get(game, 0):
                    continue
                try:
                    copy = self._copy_of(game, fingerprint)
                    self._put_in_service(self._load(game, copy))
                except ModuleError as error:
                    log.error("Missed a reload: %s", error, extra={"game": game})
                    self._store.set_trial(game, refusal(str(error)))
                self._done[game] = count

    def _copy_of(self, game: str, fingerprint: str | None) -> Copy:
        """Raises ModuleError if this machine does not have those files."""
        proposed = self._proposed.pop(game, None)
        if proposed and proposed.fingerprint == fingerprint:
            return proposed
        if proposed:
            off_the_event_loop(proposed.discard)
        served = self._copies.in_service(game)
        if served and served.fingerprint == fingerprint:
            return served
        copy = off_the_event_loop(partial(self._catalog.copy, game))
        if fingerprint not in (None, copy.fingerprint):
            off_the_event_loop(copy.discard)
            raise ModuleError(
                f"The server on {socket.gethostname()} has other files for {game}. "
                "Put the same files on every machine, and reload again"
            )
        return copy

    def _load(self, game: str, copy: Copy) -> GameModule:
        def load() -> GameModule:
            module = self._catalog.load(game, copy)
            game_assets(module)
            return module

        return off_the_event_loop(load)

    def _put_in_service(self, module: GameModule) -> None:
        self._catalog.put_in_service(module)
        attempt(note_stat_ids, self._store, module)
