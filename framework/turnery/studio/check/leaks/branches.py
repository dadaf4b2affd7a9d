"""Follows two runs of a move through the game's own methods, to the line where they part."""

import inspect
import sys
from itertools import zip_longest
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from turnery.engine.game import Game
from turnery.engine.match import Match
from turnery.engine.player import Player
from turnery.engine.position import Saved
from turnery.engine.states import PlayerState, State
from turnery.studio.check.leaks.outcomes import Outcome, table_of
from turnery.studio.check.source import Source

_STEERING = ("setup_new_game", "on_entering_state", "on_all_done", "active_players", "act_")


class Fork(NamedTuple):
    where: str
    method: str
    to_other_state: bool
    """Otherwise the same state goes to other players."""
    looks_alike: bool
    """Whether a spectator's table is still the same in both runs."""


class _Return(NamedTuple):
    file: str
    line: int
    method: str
    value: Any
    active_player: int
    saved: Saved
    first_line: int
    players: list[int]
    """The seats among its arguments."""


def first_fork(source: Source, one: Outcome, other: Outcome) -> Fork | None:
    """The first method that returns something else, or that leaves another player active."""
    runs = list(zip_longest(_returns(source, one), _returns(source, other)))
    for index, (ours, theirs) in enumerate(runs):
        if not (ours and theirs and ours.method == theirs.method):
            if not index:
                break
            ours, theirs = runs[index - 1]  # they took different states from the stack
            line, is_state = ours.line, True
        elif ours.value != theirs.value:
            # The branch that is taken only sometimes is mostly written first.
            line, is_state = min(ours.line, theirs.line), "active_players" not in ours.method
        elif ours.active_player != theirs.active_player:
            line, is_state = _line_that_activates(source, ours, theirs), False
        else:
            continue
        alike = _table(one.match, ours.saved) == _table(other.match, theirs.saved)
        return Fork(f"{ours.file}:{line}", ours.method, is_state, alike)
    return None


def same_actions(source: Source, one: Outcome, other: Outcome) -> bool:
    ours, theirs = (
        [
            (each.method, each.players)
            for each in _returns(source, outcome)
            if ".act_" in each.method
        ]
        for outcome in (one, other)
    )
    return ours == theirs


def _returns(source: Source, outcome: Outcome) -> list[_Return]:
    found = []

    def note(frame: FrameType, event: str, value: Any) -> None:
        code = frame.f_code
        if event != "return" or not code.co_name.startswith(_STEERING):
            return
        owner = frame.f_locals.get("self")
        if isinstance(owner, State | Game) and Path(code.co_filename).is_relative_to(source.folder):
            game = owner.game if isinstance(owner, State) else owner
            try:
                saved = game.notify._snapshot()
            except Exception:  # the set-up may leave a field to the first state
                saved = {}
            method, seat = f"{type(owner).__name__}.{code.co_name}", game.active_player.seat
            given = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
            seats = [each.seat for each in given if isinstance(each, Player)]
            place = code.co_filename, frame.f_lineno
            found.append(
                _Return(*place, method, _named(value), seat, saved, code.co_firstlineno, seats)
            )

    earlier = sys.getprofile()
    sys.setprofile(note)
    try:
        outcome.again()
    finally:
        sys.setprofile(earlier)
    return found


def _named(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_named, value))
    if isinstance(value, PlayerState):
        return [type(value).__name__, _named(value.player)]
    if isinstance(value, Player):
        return value.seat
    return (value if inspect.isclass(value) else type(value)).__name__


def _line_that_activates(source: Source, one: _Return, other: _Return) -> int:
    lines = source.files.get(Path(one.file), "").splitlines()
    for number in range(min(max(one.line, other.line), len(lines)), one.first_line, -1):
        if "active_player =" in lines[number - 1] or "active_next_player" in lines[number - 1]:
            return number
    return one.first_line


def _table(match: Match, saved: Saved) -> Any:
    try:
        return table_of(Match.load(match.rules, match.setup, saved, match.version).view(None))
    except Exception:  # a property need not work between two states
        return object()
