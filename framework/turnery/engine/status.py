"""The sentence in a viewer's status bar."""

from functools import lru_cache
from typing import Any

from turnery.engine.position import Position
from turnery.engine.text import PLACEHOLDER, Message
from turnery.engine.visibility import export, export_message, resolve

_placeholders = lru_cache(maxsize=4096)(PLACEHOLDER.findall)


def description_of(position: Position, seat: int | None, reveals: bool) -> Message | None:
    """The state's description for `seat`, with the arguments that it names."""
    turn = position.turn
    if not turn.state:
        return None
    if seat is not None and position.can_act(seat):
        text = position.flow.state_of(seat).description_my_turn
    else:
        text = position.flow.table_state().description
    message = export_message(text)
    named = _placeholders(message["$text"])
    args: dict[str, Any] = {}
    if "you" in named:
        args["you"] = {"$player": seat, "you": True}
    if "actplayer" in named:
        args["actplayer"] = {"$player": min(turn.prompts, default=1)}
    if len(args) < len(named):
        given = position.state_args(seat)
        args |= {name: export(given[name]) for name in named if name in given}
    elif "args" not in message:  # it names nothing but players
        return message | {"args": args}
    message["args"] = message.get("args", {}) | args
    shown: Message = resolve(message, seat, reveals)
    return shown
