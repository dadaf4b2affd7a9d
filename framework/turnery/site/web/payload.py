"""Reading what a client sent. Past this module, it is plain JSON that any database can hold."""

import json
import math
import re
from typing import Any, TypeVar

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.web.limits import MAX_BODY, MAX_NESTING

Body = dict[str, Any]
_Kind = TypeVar("_Kind", str, int, bool, dict[str, Any])

_LARGEST = 2**53
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_WRONG_KIND = {
    str: lambda name: _("“{name}” must be a string.", name=name),
    int: lambda name: _("“{name}” must be a whole number.", name=name),
    bool: lambda name: _("“{name}” must be true or false.", name=name),
    dict: lambda name: _("“{name}” must be an object.", name=name),
}


def too_large() -> Refusal:
    return Refusal("too_large", _("A request may have {most} bytes at most.", most=MAX_BODY))


def parse(text: str | bytes) -> Any:
    """The JSON in `text`, if it is within the limits."""
    if len(text) > MAX_BODY:
        raise too_large()
    try:
        value = json.loads(text)
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise Refusal("malformed", _("The request is not valid JSON.")) from None
    _check(value, MAX_NESTING)
    return value


def as_body(value: object) -> Body:
    if not isinstance(value, dict):
        raise Refusal("malformed", _("The request must be a JSON object."))
    return value


def required(body: Body, name: str, kind: type[_Kind]) -> _Kind:
    value = optional(body, name, kind)
    if value is None:
        raise Refusal("malformed", _("“{name}” is missing.", name=name))
    return value


def optional(body: Body, name: str, kind: type[_Kind]) -> _Kind | None:
    value: _Kind | None = body.get(name)
    if value is not None and type(value) is not kind:
        raise Refusal("malformed", _WRONG_KIND[kind](name))
    return value


def whole_numbers(body: Body, name: str) -> list[int]:
    """An optional list, without repeats."""
    value = body.get(name)
    if value is None:
        return []
    if type(value) is not list or any(type(item) is not int for item in value):
        raise Refusal("malformed", _("“{name}” must be a list of whole numbers.", name=name))
    return list(dict.fromkeys(value))


def whole_number(text: str, name: str) -> int:
    """A number given as text, as in a query string or an object's key."""
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        raise Refusal("malformed", _WRONG_KIND[int](name))
    return int(text)


def _too_deep() -> Refusal:
    return Refusal("malformed", _("A request may be nested {most} deep at most.", most=MAX_NESTING))


def _check(value: Any, depth: int) -> None:
    kind = type(value)
    if kind is str:
        if _UNSTORABLE.search(value):
            raise Refusal("malformed", _("The request holds a character that is not text."))
    elif kind is dict or kind is list:
        if depth == 0:
            raise _too_deep()
        for item in (*value, *value.values()) if kind is dict else value:
            if not (type(item) is str and item.isprintable()):
                _check(item, depth - 1)
    elif (kind is int and abs(value) > _LARGEST) or (kind is float and not math.isfinite(value)):
        raise Refusal("malformed", _("The request holds a number that is out of range."))
