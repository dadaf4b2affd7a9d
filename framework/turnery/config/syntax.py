"""JSON with comments and trailing commas, parsed so that errors keep their line."""

import codecs
import json
import re
from dataclasses import dataclass

from turnery.config.errors import ConfigError, report

MAX_DEPTH = 200
MAX_DIGITS = 600  # under the lowest limit that Python's int() can be set to

_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\r\n]* | /\*.*?\*/ )
    | (?P<open_comment> /\*.* )
    | (?P<constant> NaN | -?Infinity )
    | "(?:[^"\\]++|\\.)*+"?
    | [^ \t\r\n]
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Pairs:
    """A JSON object as written: in order, repeated keys included."""

    items: list[tuple[str, object]]


@dataclass(frozen=True)
class Numeral:
    """A number that is not a plain integer, kept as written."""

    text: str


def parse(data: bytes, file: str) -> object:
    """The file's value, with objects as `Pairs`. Raises ConfigError with the line at fault."""
    text = _decode(data, file)
    strict, faults = _to_strict_json(text)
    try:
        return json.loads(strict, object_pairs_hook=Pairs, parse_float=Numeral, parse_int=_integer)
    except json.JSONDecodeError as error:
        cause = faults.get(error.pos) or error.msg.removesuffix(" at").removesuffix(" starting")
        if not strict.strip():
            cause = "the file holds no value"
        raise _invalid(file, text[: error.pos], cause[0].lower() + cause[1:]) from None


def _invalid(file: str, text_before: str, cause: str) -> ConfigError:
    line = len(re.findall(r"\r\n|\r|\n", text_before)) + 1
    return ConfigError(report(file, f"line {line}", f"invalid JSON: {cause}"))


def _decode(data: bytes, file: str) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:2]:
        raise _invalid(file, "", "the file looks like UTF-16; save it as UTF-8")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        cause = f"byte 0x{data[error.start]:02x} is not UTF-8; save the file as UTF-8"
        raise _invalid(file, data[: error.start].decode(), cause) from None


def _integer(text: str) -> int | Numeral:
    return int(text) if len(text) <= MAX_DIGITS else Numeral(text)


def _to_strict_json(text: str) -> tuple[str, dict[int, str]]:
    """Blank out comments and trailing commas, leaving everything else at its position.

    What `json` would let through or choke on is overwritten with "?", so that it fails there
    unless it fails earlier. The second result gives the cause for each such position.
    """
    characters = list(text)
    faults: dict[int, str] = {}
    depth = 0
    previous = ""
    comma_after_value = None
    for match in _TOKEN.finditer(text):
        token, start = match.group(), match.start()
        if match.lastgroup == "comment":
            characters[start : match.end()] = " " * len(token)
            continue
        if match.lastgroup == "open_comment":
            faults[start] = "a comment is opened with /* and never closed"
        elif match.lastgroup == "constant":
            faults[start] = f"the value {token} does not exist in JSON"
        elif token in ("{", "["):
            depth += 1
            if depth > MAX_DEPTH:
                faults[start] = f"nested more than {MAX_DEPTH} levels deep"
        elif token in ("}", "]"):
            depth -= 1
            if comma_after_value is not None:
                characters[comma_after_value] = " "
        if start in faults:
            characters[start] = "?"
            break
        is_after_value = previous not in ("", "{", "[", ",", ":")
        comma_after_value = start if token == "," and is_after_value else None
        previous = token
    return "".join(characters), faults
