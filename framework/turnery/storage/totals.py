"""Running totals of statistics, for each user, for all players and for winners."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.ratings import game_totals, stat_totals, variant_totals

EVERYBODY, WINNERS = 0, -1
"""The owners of totals that are not one user's."""


class StatId(NamedTuple):
    """`common` marks the site's own statistics, whose ids a game may use too."""

    scope: str
    common: bool
    stat_id: int


class Sample(NamedTuple):
    """One value. It has a `bucket` of its own if it has a label."""

    owner: int
    stat: StatId
    bucket: str
    value: float


class Total(NamedTuple):
    samples: int
    total: float


Totals = dict[StatId, dict[int, dict[str, Total]]]
"""By statistic, owner and bucket."""


class TotalStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def _count(self) -> sa.Insert:
        return self._adding(game_totals, ["finished"])

    @cached_property
    def _add(self) -> sa.Insert:
        return self._adding(stat_totals, Total._fields)

    @cached_property
    def _add_to_variant(self) -> sa.Insert:
        return self._adding(variant_totals, Total._fields)

    def _adding(self, table: sa.Table, columns: Iterable[str]) -> sa.Insert:
        insert = self._database.insert(table)
        sums = {name: table.c[name] + insert.excluded[name] for name in columns}
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=sums)

    def lock(self, conn: sa.Connection, game: str) -> None:
        """Make other tables of the game wait for this transaction."""
        conn.execute(self._count, {"game": game, "finished": 0})

    def count_table(self, conn: sa.Connection, game: str) -> None:
        """Count a finished table, and `lock` its game."""
        conn.execute(self._count, {"game": game, "finished": 1})

    def add(
        self, conn: sa.Connection, game: str, samples: Iterable[Sample], variant: str | None = None
    ) -> None:
        """Add to the totals of the whole game, or to those of one variant."""
        values = defaultdict(list)
        for owner, stat, bucket, value in samples:
            values[owner, stat, bucket].append(value)
        which = {"game": game} | ({"variant": variant} if variant else {})
        rows = [
            {**which, "owner": owner, **stat._asdict(), "bucket": bucket}
            | {"samples": len(each), "total": sum(each)}
            for (owner, stat, bucket), each in values.items()
        ]
        if rows:
            conn.execute(self._add_to_variant if variant else self._add, rows)

    def of(self, game: str, owners: Collection[int], variant: str | None = None) -> Totals:
        table = variant_totals if variant else stat_totals
        query = table.select().where(table.c.game == game, table.c.owner.in_(owners))
        if variant:
            query = query.where(table.c.variant == variant)
        totals: Totals = {}
        with self._database.read() as conn:
            for row in conn.execute(query):
                by_owner = totals.setdefault(StatId(row.scope, row.common, row.stat_id), {})
                by_owner.setdefault(row.owner, {})[row.bucket] = Total(row.samples, row.total)
        return totals

    def by_variant(
        self, game: str, owners: Collection[int], stat: StatId
    ) -> dict[str, dict[int, Total]]:
        """One statistic without labels, by variant and owner."""
        query = variant_totals.select().filter_by(game=game, **stat._asdict())
        found: dict[str, dict[int, Total]] = {}
        with self._database.read() as conn:
            for row in conn.execute(query.where(variant_totals.c.owner.in_(owners))):
                found.setdefault(row.variant, {})[row.owner] = Total(row.samples, row.total)
        return found

    def finished_tables(self) -> dict[str, int]:
        """How many tables of each game have been played to the end."""
        with self._database.read() as conn:
            return {row.game: row.finished for row in conn.execute(game_totals.select())}
