"""Adds a finished table to ratings and totals, inside the transaction of its last move."""

from collections.abc import Iterator
from dataclasses import replace

import sqlalchemy as sa

from turnery.config import Stat, StatsConfig
from turnery.modules import Catalog
from turnery.storage.database import Database
from turnery.storage.ratings import read_standings, write_change, write_standings
from turnery.storage.totals import EVERYBODY, WINNERS, Sample, StatId, TotalStore
from turnery.tables.outcome import Outcome
from turnery.tables.rating import FIRST_RATING, Entrant, is_rated, rate

SCORE = Stat("score", 0, "Score")
"""The final score is totalled like one of the site's own statistics."""

_LARGEST = 1e100  # so that no sum overflows, which would spoil it for good


class Scorer:
    def __init__(self, database: Database, catalog: Catalog) -> None:
        self._totals = TotalStore(database)
        self._catalog = catalog

    def record(self, conn: sa.Connection, outcome: Outcome) -> None:
        # This comes first: its row lock is what keeps two workers from rating at the same time.
        self._totals.count_table(conn, outcome.game)
        _update_standings(conn, outcome)
        module = self._catalog.games.get(outcome.game)
        self._totals.add(conn, outcome.game, _samples(outcome, module.stats if module else None))


def _update_standings(conn: sa.Connection, outcome: Outcome) -> None:
    by_seat = {entry["seat"]: entry for entry in outcome.result}
    results = {seat.user: by_seat[seat.number] for seat in outcome.seats if seat.user}
    before = read_standings(conn, outcome.game, list(results))
    after = [
        replace(standing, played=standing.played + 1, won=standing.won + results[user]["won"])
        for user, standing in before.items()
    ]
    if is_rated(outcome):
        left = {seat.user for seat in outcome.seats if seat.left}
        entrants = []
        for standing in after:
            entry = results[standing.user_id]
            side = entry.get("team") or entry["seat"]
            entrants.append(Entrant(standing, side, entry["rank"], standing.user_id in left))
        after = rate(entrants)
        for standing in after:
            change = _shown(standing.rating) - _shown(before[standing.user_id].rating)
            write_change(conn, standing, change, outcome.table_id, outcome.ended_at)
    write_standings(conn, after)


def _shown(rating: int | None) -> int:
    return FIRST_RATING if rating is None else rating


def _samples(outcome: Outcome, config: StatsConfig | None) -> Iterator[Sample]:
    """Every value of the table and of its people, once for each total that it belongs to."""
    labels = {
        StatId(scope, False, stat.id): stat.labels
        for scope, stats in (config or StatsConfig()).scopes().items()
        for stat in stats
    }
    people = {seat.number: seat.user for seat in outcome.seats if seat.user}
    winners = {entry["seat"] for entry in outcome.result if entry["won"]}
    owners = {0: [EVERYBODY, *people.values()]} | {
        seat: [EVERYBODY, user, *([WINNERS] if seat in winners else [])]
        for seat, user in people.items()
    }
    scores = {entry["seat"]: {SCORE.id: entry["score"]} for entry in outcome.result}
    for common, by_seat in ((False, outcome.statistics), (True, outcome.common), (True, scores)):
        for seat, owned_by in owners.items():
            for stat_id, value in by_seat.get(seat, {}).items():
                if value is not None and abs(value) <= _LARGEST:
                    stat = StatId("player" if seat else "table", common, stat_id)
                    bucket = str(int(value)) if value in labels.get(stat, ()) else ""
                    yield from (Sample(owner, stat, bucket, float(value)) for owner in owned_by)
