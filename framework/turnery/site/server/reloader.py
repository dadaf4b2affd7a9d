"""Reloads a game on every worker, and watches over its statistics' ids."""

import logging
from typing import Any

from turnery.config import record_stat_ids, reused_stat_ids
from turnery.modules import Catalog, GameModule
from turnery.storage.games import GameStore
from turnery.tables.bus import RESYNC, Bus
from turnery.views.assets.files import game_assets

RELOAD_TOPIC = "games"

log = logging.getLogger(__name__)


class Reloader:
    """Keeps this worker's catalog in step with the reloads that admins ask for."""

    def __init__(self, store: GameStore, catalog: Catalog, bus: Bus) -> None:
        self._store = store
        self._catalog = catalog
        self._bus = bus
        self._done = store.reloads()
        for module in catalog.games.values():
            self._take_in(module)
        bus.subscribe(RELOAD_TOPIC, self._catch_up)
        bus.subscribe(RESYNC, self._catch_up)

    def reload(self, game: str) -> None:
        """Reads the game's files again: here before this returns, on other workers soon."""
        self._store.count_reload(game)
        self._bus.publish(RELOAD_TOPIC, {"game": game})

    def warnings(self, game: str) -> list[str]:
        """What is untidy in the game's files, with any statistic that took another's id."""
        module = self._catalog.games.get(game)
        if module is None:
            return []
        reused_ids = self._store.stat_ids(game).get("reports", ())
        return [*reused_ids, *module.warnings, *game_assets(module).problems]

    def _catch_up(self, _message: dict[str, Any]) -> None:
        for game, count in self._store.reloads().items():
            known = game in self._catalog.games or game in self._catalog.errors
            if known and count > self._done.get(game, 0):
                self._done[game] = count
                self._catalog.reload(game)
                if module := self._catalog.games.get(game):
                    self._take_in(module)

    def _take_in(self, module: GameModule) -> None:
        game_assets(module)  # now, so that every worker builds them from the same files
        self._record_stat_ids(module)

    def _record_stat_ids(self, module: GameModule) -> None:
        record = self._store.stat_ids(module.name)
        defined = record_stat_ids({}, module.stats)
        # The reports stand until stats.json changes again, whichever worker saw them first.
        if record.get("defined") != defined:
            history = record.get("history", {})
            record = {
                "defined": defined,
                "history": record_stat_ids(history, module.stats),
                "reports": reused_stat_ids(history, module.stats),
            }
            self._store.set_stat_ids(module.name, record)
        for report in record["reports"]:
            log.warning("%s: %s", module.name, report)
