"""What a finished game leaves behind."""

from dataclasses import dataclass

from turnery.config import common_stats
from turnery.engine.match import Match
from turnery.storage.tables import Result, Seat, Statistics
from turnery.tables.table import Table


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """`statistics` are the game's own and `common` the site's, both by seat and then by id."""

    table_id: str
    game: str
    options: dict[int, int]
    ended_at: float
    is_coop: bool
    private: bool
    seats: tuple[Seat, ...]
    result: Result
    statistics: Statistics
    common: Statistics


def outcome_of(table: Table, match: Match) -> Outcome:
    """Sum up a table that has just finished."""
    return Outcome(
        table_id=table.id,
        game=table.game,
        options=table.options,
        ended_at=table.ended_at or 0,
        is_coop=table.is_coop,
        private=table.private,
        seats=table.seats,
        result=table.result or [],
        statistics=match.statistics(),
        common=_common_statistics(table),
    )


def _common_statistics(table: Table) -> Statistics:
    common = common_stats()
    of_table = {stat.key: stat.id for stat in common.table}
    of_player = {stat.key: stat.id for stat in common.player}
    duration = max(0, round((table.ended_at or 0) - (table.started_at or 0)))
    values: Statistics = {0: {of_table["duration"]: duration}}
    for seat in table.seats:
        values[seat.number] = {
            of_player["thinking_time"]: round(table.turn.thought[seat.number - 1]),
            of_player["decisions"]: table.turn.decisions[seat.number - 1],
        }
    return values
