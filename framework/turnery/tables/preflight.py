"""Tries the installed game code on the running tables, without changing them."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from turnery.engine.errors import Refusal
from turnery.engine.match import Match, Step
from turnery.modules import Catalog, GameModule
from turnery.modules.module import blame
from turnery.storage.database import Database
from turnery.storage.table_lists import with_status
from turnery.tables.loader import load_match, read_steps, read_table
from turnery.tables.table import Table
from turnery.tables.watchdog import watchdog
from turnery.views.render.board import render_board

_MOVES_PER_ACTION = 5
_ALL = 2**31 - 1


@dataclass(frozen=True)
class Verdict:
    """`stage` is load, render or move, or None for a table that is fine."""

    table: Table
    stage: str | None = None
    cause: str = ""


def preflight(database: Database, catalog: Catalog) -> Iterator[Verdict]:
    """One verdict for each running table."""
    with database.read() as conn:
        table_ids = with_status(conn, "playing", None, True, _ALL, 0)
    for table_id in table_ids:
        table = read_table(database, catalog.games, table_id)
        [(step, _turn)] = read_steps(database, table, table.version, table.version)
        if table.module is None:
            cause = catalog.errors.get(table.game, "the game is not installed")
            yield Verdict(table, "load", cause)
        else:
            yield _judge(table, table.module, step)


def _judge(table: Table, module: GameModule, step: Step) -> Verdict:
    stage = "load"
    try:
        match = load_match(table, step)
        stage = "render"
        _render(module, match)
        stage = "move"
        for move in _trial_moves(match):
            after = match.fork()
            with watchdog():
                move(after)
            stage = "render"
            _render(module, after)
            stage = "move"
    except Exception as error:
        where = blame(error, module.folder)
        return Verdict(table, stage, f"{error} ({where})" if where else str(error))
    return Verdict(table)


def _render(module: GameModule, match: Match) -> None:
    for seat in (None, *range(1, match.setup.players + 1)):
        with watchdog():
            render_board(module, match, seat)


def _trial_moves(match: Match) -> Iterator[Callable[[Match], object]]:
    """For each active seat: its stand-in's move, and a few moves of each action on offer."""
    for seat in match.active:
        with watchdog():
            moves = match.moves(seat)
        if not moves and seat not in match.left:
            raise LookupError(f"seat {seat} must act, but has no legal move")
        yield partial(Match.stand_in, seat=seat)
        for action in dict.fromkeys(move["action"] for move in moves):
            offered = [move for move in moves if move["action"] == action]
            for move in random.Random(0).sample(offered, min(len(offered), _MOVES_PER_ACTION)):
                yield partial(_try, seat=seat, move=move)


def _try(match: Match, seat: int, move: dict[str, Any]) -> None:
    with suppress(Refusal):  # an action may turn a move down with a UserError
        match.act(seat, move["action"], move["args"])
