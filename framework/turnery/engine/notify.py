"""Notifications: how they are stored, and what each viewer gets of them."""

import dataclasses
import math
from collections.abc import Callable, Iterable
from enum import Enum
from types import NoneType
from typing import Any

from turnery.engine.deck import Deck
from turnery.engine.errors import RulesError
from turnery.engine.marks import Restricted, Revealed
from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.text import Text, to_message

Notification = dict[str, Any]

PLAIN = frozenset({int, str, bool, NoneType})
LONGEST_PAUSE = 10


def export(value: Any) -> Any:
    """An argument as JSON that still says who may see which part."""
    if type(value) in PLAIN or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, Player):
        return {"$player": value.seat}
    if isinstance(value, Text):
        return to_message(value, export)
    if isinstance(value, Deck):
        return {"count": len(value), "cards": None}
    if isinstance(value, list | tuple):
        return [item if type(item) in PLAIN else export(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(export, value), key=repr)
    if isinstance(value, dict):
        return {str(key): export(item) for key, item in value.items()}
    if isinstance(value, Restricted):
        otherwise = export(value.otherwise)
        return {"$private": export(value.value), "to": list(value.seats), "else": otherwise}
    if isinstance(value, Revealed):
        return {"$reveal": export(value.value)}
    if isinstance(value, Piece):
        face = value.face if value.face_up else Restricted(value.face, (*value.known_to,), None)
        return {"face": export(face), "face_up": value.face_up}
    if isinstance(value, Enum):
        return export(value.value)
    if dataclasses.is_dataclass(value):
        return {f.name: export(getattr(value, f.name)) for f in dataclasses.fields(value)}
    raise RulesError(f"{value!r} cannot be sent to players: use the types that fields can have")


def resolve(data: Any, seat: int | None, reveals: bool = True) -> Any:
    """What `seat` may see of exported `data`. Without `reveals`, deliberate reveals are blank."""
    if type(data) is list:
        return [item if type(item) in PLAIN else resolve(item, seat, reveals) for item in data]
    if type(data) is not dict:
        return data
    if "$private" in data:
        return resolve(data["$private" if seat in data["to"] else "else"], seat, reveals)
    if "$reveal" in data:
        return resolve(data["$reveal"], seat) if reveals else None
    return {
        key: item if type(item) in PLAIN else resolve(item, seat, reveals)
        for key, item in data.items()
    }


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
        if type(kind) is Text:
            raise RulesError('a notification starts with its type, as in all("played", _("…"))')
        for name, value in args.items():
            if type(value) not in PLAIN:
                args[name] = export(value)
        text = to_message(message, export) if message else None
        self._sent.append({"type": kind, "message": text, "args": args})

    def player(self, player: Player, kind: str, message: str = "", /, **args: Any) -> None:
        """Tell one player."""
        self.all(kind, message, **args)
        self._sent[-1]["to"] = player.seat

    def pause(self, seconds: float = 1.0) -> None:
        """Show the table as it is now for a while, before the rest of this action."""
        if not 0 <= seconds <= LONGEST_PAUSE:
            raise RulesError(f"a pause lasts from 0 to {LONGEST_PAUSE} seconds, not {seconds}")
        frame = {"state": self._snapshot(), "seconds": seconds, "after": len(self._sent)}
        self._frames.append(frame)
