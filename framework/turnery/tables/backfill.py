"""Adds to tables that finished under an earlier release what only their game's code can tell."""

from collections.abc import Iterable
from dataclasses import replace

from turnery.modules import Catalog
from turnery.storage.database import Database, DatabaseUnavailable
from turnery.storage.table_lists import lacking_shown_scores
from turnery.storage.tables import add_shown_scores, read_statistics
from turnery.tables.background import log
from turnery.tables.loader import load_match, read_steps, read_table
from turnery.tables.outcome import outcome_of, shown_scores
from turnery.tables.scorer import Scorer

_TABLES_PER_BATCH = 10


class Backfill:
    """Upkeep works through them in batches, and a page first does those that it shows."""

    def __init__(self, database: Database, catalog: Catalog, scorer: Scorer) -> None:
        self._database = database
        self._catalog = catalog
        self._scorer = scorer

    def fill_some(self, game: str | None = None) -> bool:
        """One batch, of any installed game or of this one. False if there was nothing to do."""
        for name in [game] if game else list(self._catalog.games):
            with self._database.read() as conn:
                table_ids = lacking_shown_scores(conn, name, _TABLES_PER_BATCH)
            if table_ids:
                self.fill(table_ids)
                return True
        return False

    def fill(self, table_ids: Iterable[str]) -> None:
        """Each table counts once, however many workers come to it."""
        for table_id in table_ids:
            table = read_table(self._database, self._catalog.games, table_id)
            if table.module is None or table.result is None or table.shown_scores is not None:
                continue
            try:
                [(last, _turn)] = read_steps(self._database, table, table.version, table.version)
                match = load_match(table, last)
            except DatabaseUnavailable:
                raise
            except Exception:  # its scores then stay as they are stored
                log.warning("a finished table does not load", extra={"table": table_id})
                match = None
            scores = shown_scores(table, match, table.result)
            with self._database.write() as conn:
                if add_shown_scores(conn, table_id, scores):
                    own, common = read_statistics(conn, table_id)
                    outcome = outcome_of(table.but(shown_scores=scores), own)
                    self._scorer.record_earlier(conn, replace(outcome, common=common))
