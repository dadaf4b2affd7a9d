"""Watches over the ids of a game's statistics, from one version to the next."""

import logging

from turnery.config import record_stat_ids, reused_stat_ids
from turnery.modules import GameModule
from turnery.storage.games import GameStore

log = logging.getLogger(__name__)


def note_stat_ids(store: GameStore, module: GameModule) -> None:
    """Store which ids are in use, and log any that another statistic once had."""
    record = store.stat_ids(module.name)
    defined = record_stat_ids({}, module.stats)
    # The reports stand until stats.json changes again, whichever worker saw them first.
    if record.get("defined") != defined:
        history = record.get("history", {})
        record = {
            "defined": defined,
            "history": record_stat_ids(history, module.stats),
            "reports": reused_stat_ids(history, module.stats),
        }
        store.set_stat_ids(module.name, record)
    for report in record["reports"]:
        log.warning("%s: %s", module.name, report)
