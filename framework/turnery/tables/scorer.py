"""Adds a finished table to ratings and totals, inside the transaction of its last move."""

from collections.abc import Iterator
from dataclasses import replace

import sqlalchemy as sa

from turnery.config import Stat, StatsConfig
from turnery.modules import Catalog
from turnery.storage.database import Database
from turnery.storage.ratings import (
    Standing,
    read_standings,
    recount_as_draw,
    write_change,
    write_standings,
)
from turnery.storage.totals import EVERYBODY, WINNERS, Sample, StatId, TotalStore
from turnery.tables.outcome import Outcome
from turnery.tables.rating import FIRST_RATING, Entrant, is_rated, rate, would_be_rated
from turnery.tables.table import Table
from turnery.tables.variants import Variant

SCORE = Stat("score", 0, "Score")
"""The final score is totalled like one of the site's own statistics."""
SCORE_ID = StatId("player", True, SCORE.id)

_PLAYERS_DOING = ("agreed", "deserted", "expired")  # an admin or a fault voids a table for all
_LARGEST = 1e100  # so that no sum overflows, which would spoil it for good


class Scorer:
    def __init__(self, database: Database, catalog: Catalog) -> None:
        self._totals = TotalStore(database)
        self._catalog = catalog

    def record(self, conn: sa.Connection, outcome: Outcome) -> None:
        # This comes first: its row lock is what keeps two workers from rating at the same time.
        self._totals.count_table(conn, outcome.game)
        module = self._catalog.games.get(outcome.game)
        _update_standings(conn, outcome, bool(module and module.info.losers_not_ranked))
        samples = self._add_to_variant(conn, outcome)
        # Scores mean something only within a variant.
        self._totals.add(conn, outcome.game, (each for each in samples if each.stat != SCORE_ID))

    def record_forfeits(self, conn: sa.Connection, table: Table) -> None:
        """Whoever left a rated table has lost it, even if the others never finish."""
        leavers = {seat.user for seat in table.seats if seat.forfeited}
        if not (leavers and table.end_reason in _PLAYERS_DOING and would_be_rated(table)):
            return
        self._totals.lock(conn, table.game)
        before = read_standings(conn, table.game, [seat.user or 0 for seat in table.seats])
        entrants = []
        for seat, standing in zip(table.seats, before.values(), strict=True):
            side = table.teams.number_of(seat.number) if table.teams else seat.number
            standing = replace(standing, played=standing.played + 1)
            entrants.append(Entrant(standing, side, 1 + seat.forfeited, seat.forfeited))
        after = [standing for standing in rate(entrants) if standing.user_id in leavers]
        _write_changes(conn, before, after, table.id, table.ended_at or 0)
        write_standings(conn, after)

    def record_earlier(self, conn: sa.Connection, outcome: Outcome) -> None:
        """Add what was not kept when this table finished: its variant, and whether it was drawn."""
        self._totals.lock(conn, outcome.game)
        self._add_to_variant(conn, outcome)
        if outcome.is_draw:
            first = {entry["seat"] for entry in outcome.result if entry["won"]}
            users = [seat.user for seat in outcome.seats if seat.user and seat.number in first]
            recount_as_draw(conn, outcome.game, users)

    def _add_to_variant(self, conn: sa.Connection, outcome: Outcome) -> list[Sample]:
        module = self._catalog.games.get(outcome.game)
        samples = list(_samples(outcome, module.stats if module else None))
        variant = Variant(len(outcome.seats), outcome.options)
        self._totals.add(conn, outcome.game, samples, variant.key)
        return samples


def _update_standings(conn: sa.Connection, outcome: Outcome, losers_not_ranked: bool) -> None:
    by_seat = {entry["seat"]: entry for entry in outcome.result}
    results = {seat.user: by_seat[seat.number] for seat in outcome.seats if seat.user}
    before = read_standings(conn, outcome.game, list(results))
    after = [
        replace(
            standing,
            played=standing.played + 1,
            won=standing.won + (results[user]["won"] and not outcome.is_draw),
            drawn=standing.drawn + (results[user]["won"] and outcome.is_draw),
        )
        for user, standing in before.items()
    ]
    if is_rated(outcome):
        left = {seat.user for seat in outcome.seats if seat.forfeited}
        entrants = []
        for standing in after:
            entry = results[standing.user_id]
            side = entry.get("team") or entry["seat"]
            entrants.append(Entrant(standing, side, entry["rank"], standing.user_id in left))
        after = rate(entrants, losers_not_ranked)
        _write_changes(conn, before, after, outcome.table_id, outcome.ended_at)
    write_standings(conn, after)


def _write_changes(
    conn: sa.Connection, before: dict[int, Standing], after: list[Standing], table: str, at: float
) -> None:
    for standing in after:
        change = _shown(standing.rating) - _shown(before[standing.user_id].rating)
        write_change(conn, standing, change, table, at)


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
    winners = {entry["seat"] for entry in outcome.result if entry["won"] and not outcome.is_draw}
    owners = {0: [EVERYBODY, *people.values()]} | {
        seat: [EVERYBODY, user, *([WINNERS] if seat in winners else [])]
        for seat, user in people.items()
    }
    scores = {seat: {SCORE.id: shown.value} for seat, shown in enumerate(outcome.shown_scores, 1)}
    for common, by_seat in ((False, outcome.statistics), (True, outcome.common), (True, scores)):
        for seat, owned_by in owners.items():
            for stat_id, value in by_seat.get(seat, {}).items():
                if value is not None and abs(value) <= _LARGEST:
                    stat = StatId("player" if seat else "table", common, stat_id)
                    bucket = str(int(value)) if value in labels.get(stat, ()) else ""
                    yield from (Sample(owner, stat, bucket, float(value)) for owner in owned_by)
