"""Notifications: how they are stored, and what each viewer gets of them."""

from collections.abc import Callable, Iterable
from typing import Any

from turnery.engine.errors import RulesError
from turnery.engine.marks import unmarked
from turnery.engine.player import Player
from turnery.engine.text import Text
from turnery.engine.visibility import export, export_message, resolve

__all__ = ["Notification", "Notifier", "export", "resolve", "visible"]

Notification = dict[str, Any]

LONGEST_PAUSE = 10


def visible(
    notifications: Iterable[Notification], seat: int | None, reveals: bool = True
) -> list[Notification]:
    """The notifications that `seat` gets, as `{"type", "message", "args"}`."""
    return [
        {
            "type": sent["type"],
            "message": resolve(sent["message"], seat, reveals),
            "args": resolve(sent["args"], seat, reveals),
        }
        for sent in notifications
        if sent.get("to", seat) == seat
    ]


class Notifier:
    """Tells viewers what happens. Nothing is sent unless the action succeeds and is stored."""

    def __init__(self, snapshot: Callable[[], dict[str, Any]]) -> None:
        self._snapshot = snapshot
        self._sent: list[Notification] = []
        self._frames: list[dict[str, Any]] = []

    def all(self, kind: str, message: str = "", /, **args: Any) -> None:
        """Tell players and spectators. A message becomes a line of the log."""
        kind = unmarked(kind)
        if type(kind) is Text or not isinstance(kind, str):
            raise RulesError('a notification starts with its type, as in all("played", _("…"))')
        text = export_message(message) if isinstance(message, str) and message else None
        if not isinstance(message, str | None):
            raise RulesError(f'a message is a text, as in _("…"), not a {type(message).__name__}')
        self._sent.append({"type": kind, "message": text, "args": export(args)})

    def player(self, player: Player, kind: str, message: str = "", /, **args: Any) -> None:
        """Tell one player."""
        self.all(kind, message, **args)
        self._sent[-1]["to"] = unmarked(player).seat

    def pause(self, seconds: float = 1.0, **values: Any) -> None:
        """Show the table as it is now for a while, with `values` as the template's `view.args`."""
        seconds = unmarked(seconds)
        if not 0 <= seconds <= LONGEST_PAUSE:
            raise RulesError(f"a pause lasts from 0 to {LONGEST_PAUSE} seconds, not {seconds}")
        state = self._snapshot() | ({"pause": export(values)} if values else {})
        self._frames.append({"state": state, "seconds": seconds, "after": len(self._sent)})
