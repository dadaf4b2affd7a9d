"""Running totals of statistics, for each user, for all players and for winners."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.ratings import game_totals, stat_totals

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
        insert = self._database.insert(game_totals)
        one_more = {"finished": game_totals.c.finished + 1}
        return insert.on_conflict_do_update(index_elements=["game"], set_=one_more)

    @cached_property
    def _add(self) -> sa.Insert:
        insert = self._database.insert(stat_totals)
        sums = {name: stat_totals.c[name] + insert.excluded[name] for name in Total._fields}
        return insert.on_conflict_do_update(index_elements=stat_totals.primary_key, set_=sums)

    def count_table(self, conn: sa.Connection, game: str) -> None:
        """Count a finished table. Others of the same game then wait for this transaction."""
        conn.execute(self._count, {"game": game, "finished": 1})

    def add(self, conn: sa.Connection, game: str, samples: Iterable[Sample]) -> None:
        values = defaultdict(list)
        for owner, stat, bucket, value in samples:
            values[owner, stat, bucket].append(value)
        rows = [
            {"game": game, "owner": owner, **stat._asdict(), "bucket": bucket}
            | {"samples": len(each), "total": sum(each)}
            for (owner, stat, bucket), each in values.items()
        ]
        if rows:
            conn.execute(self._add, rows)

    def of(self, game: str, owners: Collection[int]) -> Totals:
        query = stat_totals.select().where(
            stat_totals.c.game == game, stat_totals.c.owner.in_(owners)
        )
        totals: Totals = {}
        with self._database.read() as conn:
            for row in conn.execute(query):
                by_owner = totals.setdefault(StatId(row.scope, row.common, row.stat_id), {})
                by_owner.setdefault(row.owner, {})[row.bucket] = Total(row.samples, row.total)
        return totals

    def finished_tables(self) -> dict[str, int]:
        """How many tables of each game have been played to the end."""
        with self._database.read() as conn:
            return {row.game: row.finished for row in conn.execute(game_totals.select())}
