"""JSON without spaces, written quickly: the server writes several kilobytes of it for each move."""

import json

import orjson

# A dataclass is refused, as `json` refuses it: it could only be a game's object, unfiltered.
_OPTIONS = orjson.OPT_NON_STR_KEYS | orjson.OPT_PASSTHROUGH_DATACLASS
_encode_anything = json.JSONEncoder(separators=(",", ":")).encode


def as_utf8(value: object) -> bytes:
    try:
        return orjson.dumps(value, option=_OPTIONS)
    except TypeError:  # orjson takes no huge integer, lone surrogate or named tuple
        return _encode_anything(value).encode()


def as_ascii(value: object) -> str:
    """Fit for a text column, whatever the database's encoding."""
    data = as_utf8(value)
    return data.decode() if data.isascii() else _encode_anything(value)
