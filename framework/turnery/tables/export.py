"""A table as a record: its steps, and what crashed between them."""

from typing import Any

from turnery.engine.errors import Refusal
from turnery.engine.match import Setup
from turnery.engine.text import _
from turnery.modules.records import Crash, Record
from turnery.storage.database import Database
from turnery.storage.failures import Failure, failures_of
from turnery.tables.loader import read_steps
from turnery.tables.table import Table

_KINDS = {"stand-in": "stand_in", "screen": "view"} | {
    kind: kind for kind in ("random", "leave", "undo", "restart", "end", "bot")
}
"""A crash's kind, by what its failure is called. The others are not the work of a rule."""


def export_table(database: Database, table: Table) -> dict[str, Any]:
    """The whole game as JSON, with its seed and every secret, and without anyone's name."""
    crashes: list[Crash] = []
    for failure in failures_of(database, table.id):
        if (crash := _crash(table, failure)) and crash not in crashes:
            crashes.append(crash)
    if table.setup is None:
        if not crashes:
            raise Refusal("not_started", _("The game has not started yet."))
        return Record(table.game, Setup.from_json(crashes[0].args), [], None, crashes).to_json()
    steps = [step for step, _turn in read_steps(database, table, 1, table.version)]
    return Record(table.game, table.setup, steps, table.result, crashes).to_json()


def _crash(table: Table, failure: Failure) -> Crash | None:
    version, seat = failure.version, failure.seat
    if version > table.version:  # the table has moved on since it was read
        return None
    if version == 0:
        # Release 1 did not keep the seed of a set-up that failed.
        guess = Setup(table.players, dict(table.options), "0").to_json()
        return Crash(0, "start", args=failure.args or guess) if failure.action == "start" else None
    if failure.action == "standing" and set(failure.args or ()) == {"state", "answer"}:
        answer = {"answer": failure.args["answer"]}
        return Crash(version, "standing", seat, failure.args["state"], answer)
    if failure.args is not None:  # only a player's move has any, and it may have any name
        return Crash(version, "act", seat, failure.action, failure.args)
    return Crash(version, _KINDS[failure.action], seat) if failure.action in _KINDS else None
