"""What a finished game leaves behind."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from turnery.config import common_stats
from turnery.engine.errors import GameFault
from turnery.engine.match import Match
from turnery.engine.results import is_draw
from turnery.storage.tables import Result, Seat, Statistics
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog
from turnery.views.render.board import render_board
from turnery.views.render.environment import ViewError
from turnery.views.render.shown_scores import ShownScore, read_score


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
    shown_scores: list[ShownScore]

    @property
    def is_draw(self) -> bool:
        return is_draw(self.result, self.is_coop)


def outcome_of(table: Table, statistics: Statistics) -> Outcome:
    """Sum up a table that has finished."""
    return Outcome(
        table_id=table.id,
        game=table.game,
        options=table.options,
        ended_at=table.ended_at or 0,
        is_coop=table.is_coop,
        private=table.private,
        seats=table.seats,
        result=table.result or [],
        statistics=statistics,
        common=_common_statistics(table),
        shown_scores=[ShownScore(*each) for each in table.shown_scores or ()],
    )


def shown_scores(table: Table, match: Match | None, result: Result) -> list[list[Any]]:
    """The final scores as a spectator sees them, or as they are if the board cannot be drawn."""
    drawn = [""] * len(result)
    if table.module and match:
        with suppress(ViewError, GameFault), watchdog((table.id, "screen")):
            drawn = render_board(table.module, match, None).scores
    return [[*read_score(html, entry["score"])] for html, entry in zip(drawn, result, strict=True)]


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
