"""Tries a game's files on the site's running tables and on new ones, without changing any."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from turnery.engine.match import Setup, Step
from turnery.modules import GameModule
from turnery.storage.database import Database
from turnery.storage.table_lists import with_status
from turnery.tables.loader import read_steps, read_table
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog
from turnery.trial import Fault, Trial

_ALL = 2**31 - 1
_MOVES_WITH_OTHER_OPTIONS = 30


@dataclass(frozen=True)
class Verdict:
    """`subject` is a running table, or the name of what else was tried."""

    game: str
    subject: Table | str
    faults: list[Fault]

    def lines(self) -> list[str]:
        return [f"{self._name()} would fail to {each.stage}: {each.text}" for each in self.faults]

    def _name(self) -> str:
        if isinstance(self.subject, Table):
            return f"{self.subject.id} ({self.game}, move {self.subject.version})"
        return self.subject


def running_tables(database: Database, game: str | None = None) -> Iterator[tuple[Table, Step]]:
    """Each with its last step."""
    with database.read() as conn:
        table_ids = with_status(conn, "playing", [game] if game else None, True, _ALL, 0)
    for table_id in table_ids:
        table = read_table(database, {}, table_id)
        yield table, read_steps(database, table, table.version, table.version)[0][0]


def try_table(module: GameModule, table: Table, step: Step, load_only: bool = False) -> Verdict:
    assert table.setup
    faults = Trial(module, watchdog).running_table(table.setup, step, load_only=load_only)
    return Verdict(module.name, table, faults)


def try_new_tables(module: GameModule, *, every_option: bool = False) -> Iterator[Verdict]:
    """The game's files, and then a new table for each number of players."""
    trial = Trial(module, watchdog)
    yield Verdict(module.name, module.name, trial.files())
    for setup in trial.new_setups():
        yield Verdict(module.name, _new_table(module, setup), trial.new_table(setup))
    for setup in trial.other_setups() if every_option else ():
        faults = trial.new_table(setup, _MOVES_WITH_OTHER_OPTIONS)
        yield Verdict(module.name, _new_table(module, setup), faults)


def _new_table(module: GameModule, setup: Setup) -> str:
    chosen = "".join(
        f", option {option.id}={value}"
        for option in module.options
        if (value := setup.options.get(option.id, option.default)) != option.default
    )
    return f"A new table ({module.name}, for {setup.players}{chosen})"


def try_change(
    database: Database, new: GameModule, old: GameModule | None, seconds: float
) -> Iterator[tuple[Verdict, bool]]:
    """Each fault of `new`, and whether `old` has it too: that one must not bar other fixes.

    Every running table is loaded. After `seconds`, it is drawn and played only if no table in the
    same state, with the same options, has been.
    """
    known: set[tuple[str, str]] = set()

    def sorted_out(verdict: Verdict) -> Iterator[tuple[Verdict, bool]]:
        for fault in verdict.faults:
            yield Verdict(verdict.game, verdict.subject, [fault]), fault.kind in known

    fresh = list(try_new_tables(new, every_option=True))
    if old and any(verdict.faults for verdict in fresh):
        known.update(f.kind for v in try_new_tables(old, every_option=True) for f in v.faults)
    for verdict in fresh:
        yield from sorted_out(verdict)

    hurry_at, tried, everywhere = time.monotonic() + seconds, set(), known
    for table, step in running_tables(database, new.name):
        sort = repr((step.state["state"], table.players, table.options))
        verdict = try_table(new, table, step, sort in tried and time.monotonic() > hurry_at)
        tried.add(sort)
        before = try_table(old, table, step).faults if old and verdict.faults else []
        # A table that does not load today has nothing to lose, unless it loads and drops data.
        was_lost = any(fault.stage == "load" for fault in before)
        lost = {fault.kind for fault in verdict.faults if was_lost and fault.stage == "load"}
        known = everywhere | lost | {fault.kind for fault in before}
        yield from sorted_out(verdict)
