"""Finds the line of a game that a leak came through."""

import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from turnery.engine.match import Match
from turnery.studio.check.difference import Difference
from turnery.studio.check.source import Source


def in_position(source: Source, match: Match, seat: int | None, difference: Difference) -> str:
    """The property or method that gives the part of a position's observation that differs."""
    rules, (part, *path) = source.module.rules, difference.path
    if part == "page":
        return str(source.folder / "view.html")
    if part in ("moves", "reasons"):
        return source.state(match.state_name(seat), "possible_moves")
    if part == "status" or path[0] == "args":
        own = seat in match.position.turn.private and path[1] not in match.position.state_args(None)
        return source.state(match.state_name(seat if own else None), "get_args")
    if path[0] == "progression":
        return source.definition(rules.game.get_game_progression)
    holder, name = (rules.player, path[2]) if path[0] == "players" else (rules.game, path[0])
    return source.definition(getattr(holder, name, None))


def callers(
    source: Source, code: CodeType, run: Callable[[], Any]
) -> list[tuple[str, dict[str, Any]]]:
    """For each call of `code` during `run`: the game's line that led to it, and its arguments."""
    found = []

    def note(frame: FrameType, event: str, _argument: Any) -> None:
        if event == "call" and frame.f_code is code:
            outer: FrameType | None = frame
            while outer and not Path(outer.f_code.co_filename).is_relative_to(source.folder):
                outer = outer.f_back
            where = f"{outer.f_code.co_filename}:{outer.f_lineno}" if outer else ""
            found.append((where, dict(frame.f_locals)))

    earlier = sys.getprofile()
    sys.setprofile(note)
    try:
        run()
    finally:
        sys.setprofile(earlier)
    return found
