"""Builds table snapshots from the database. Stored states are the truth: no rule runs again."""

from collections.abc import Mapping
from typing import Any

from turnery.engine.match import Match, Setup, Step
from turnery.modules import GameModule
from turnery.storage.database import Database
from turnery.storage.moves import StoredMove, read_moves
from turnery.storage.tables import read_setup, read_summaries
from turnery.tables.clocks import Clocks
from turnery.tables.refusals import check_table_id, not_found, replay_removed
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog


def read_table(database: Database, games: Mapping[str, GameModule], table_id: str) -> Table:
    """The table as it is now, without its match."""
    check_table_id(table_id)
    with database.read() as conn:
        summaries = read_summaries(conn, [table_id])
        if not summaries:
            raise not_found()
        summary = summaries[0]
        setup = Setup.from_json(read_setup(conn, table_id)) if summary.version else None
    module = games.get(summary.fields["game"])
    return Table.from_summary(summary, module=module, setup=setup)


def read_steps(
    database: Database, table: Table, first: int, last: int
) -> list[tuple[Step, Clocks]]:
    """The stored steps from version `first` to `last`, each with the turn that it left."""
    moves = _read_moves(database, table, first, last)
    if table.ended_at is not None and len(moves) <= last - first:
        raise replay_removed()
    return [(move.step, _clocks(move)) for move in moves]


def read_versions(
    database: Database, table: Table, first: int, last: int
) -> list[tuple[Table, Step]]:
    """The table at each of these versions, without its match, and the step that led there."""
    versions = []
    for move in _read_moves(database, table, first, last):
        then = table.but(version=move.row.number, turn=_clocks(move), match=None, tail=move.tail)
        if then.version != table.version:
            then = then.but(status="playing", result=None, end_reason=None, ended_at=None)
        versions.append((then, move.step))
    return versions


def load_match(table: Table, step: Step) -> Match:
    """The match as the step left it. Raises whatever the game's code does."""
    if table.module is None or table.setup is None:
        raise LookupError(f"the game {table.game} is not installed, or does not load")
    with watchdog((table.id, "load")):
        return Match.load(table.module.rules, table.setup, step.state, step.version)


def _read_moves(database: Database, table: Table, first: int, last: int) -> list[StoredMove]:
    with database.read() as conn:
        return read_moves(conn, table.id, first, last, table.tail)


def _clocks(move: StoredMove) -> Clocks:
    return Clocks.from_json(move.row.uptime, move.row.turn)


def read_state(database: Database, table: Table, version: int) -> dict[str, Any]:
    return read_steps(database, table, version, version)[0][0].state
