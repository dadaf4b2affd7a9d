"""The template helpers that give attributes: what the page's scripts look for."""

import dataclasses
import json
from enum import Enum
from typing import Any

from jinja2 import Undefined
from markupsafe import Markup, escape

from turnery.engine.cells import Cell


def plain(value: Any) -> Any:
    """The `default` of json.dumps, for the material's types."""
    if isinstance(value, Undefined):
        str(value)  # raises the error that names what is missing
    if isinstance(value, Enum):
        return value.value
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(f"{value!r} cannot be sent to the page")


_to_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, default=plain).encode


def mark(action: str, /, **args: Any) -> Markup:
    """Make an element stand for these arguments of an action."""
    if not isinstance(action, str) or not action.isidentifier() or action.startswith("act_"):
        raise ValueError(f"mark() needs an action's name without act_, not {action!r}")
    # The parameters are in the name, so that one element can carry several marks.
    name = "-".join([action, *args])
    args = {key: str(each) if isinstance(each, Cell) else each for key, each in args.items()}
    value = _to_json([action, args]).replace("&", "&amp;").replace("'", "&#39;")
    return Markup(f" data-mark-{escape(name)}='{value.replace('<', '&lt;')}' ")


def piece(
    key: Any, face: Any = None, enters: str | None = None, leaves: str | None = None
) -> Markup:
    """Make an element slide, flip and fade."""
    html = ""
    for name, value in ("key", key), ("face", face), ("enters", enters), ("leaves", leaves):
        if value is not None:
            html += f' data-{name}="{value if type(value) is int else escape(value)!s}"'
    return Markup(html)


def place(name: str) -> Markup:
    """Name an element as somewhere that pieces come from or go to."""
    return Markup(f' data-place="{escape(name)}" ')
