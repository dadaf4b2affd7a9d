"""How strongly a bot plays."""

from typing import NamedTuple

from turnery.bots.hooks import Hooks
from turnery.engine.errors import Refusal
from turnery.engine.text import _

LEVELS = {"easy": _("Easy"), "normal": _("Normal"), "hard": _("Hard")}


class Manner(NamedTuple):
    kind: str
    seconds: float
    """The CPU time that it would like for a move."""
    blunders: float = 0
    """The share of its moves that are made at random."""


def check_level(level: object) -> None:
    if level is not None and not (isinstance(level, str) and level in LEVELS):
        raise Refusal("malformed", _("A bot's level is easy, normal or hard."))


def manner_of(level: str | None, hooks: Hooks) -> Manner:
    """Without a level it is the game's own bot, if there is one."""
    if level == "easy":
        return Manner("search", 0.03, blunders=0.4)
    if level == "hard":
        return Manner(hooks.hard, 1.0)
    return Manner("own" if level is None and hooks.choose_move else "search", 0.2)
