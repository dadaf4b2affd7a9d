"""A step as bytes: two lines of JSON, compressed with the step before it as zlib's dictionary.

A move changes little, so this stores little more than the change. Every `CHAIN`th row stands
alone, which bounds what must be read to open any one of them.
"""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from turnery.compact_json import as_utf8
from turnery.engine.step import Step

CHAIN = 32  # part of the stored format: readers rely on rows 1, 33, 65... standing alone
_LEVEL = 6
_MEMORY_LEVEL = 6  # clearing the usual tables would cost as much as packing a short row
_KEPT_APART = ("version", "kind", "seat", "notifications")
_HAS_DICTIONARY = 0x20  # FDICT, in the second byte of a zlib stream


@dataclass(frozen=True, slots=True)
class Tail:
    """A stored row, as much as the next one needs of it."""

    number: int
    packed: bytes = field(repr=False)
    text: bytes = field(repr=False)


def chain_start(number: int) -> int:
    """The nearest row at or before this one that is sure to stand alone."""
    return number - (number - 1) % CHAIN


def is_chained(packed: bytes) -> bool:
    return bool(packed[1] & _HAS_DICTIONARY)


def text_of(step: Step) -> bytes:
    """The log reads only the first line. The state is last, where the next row finds it nearest."""
    rest = step.to_json()
    for key in _KEPT_APART:
        del rest[key]
    rest["state"] = rest.pop("state")
    return as_utf8(step.notifications) + b"\n" + as_utf8(rest)


def notifications_in(text: bytes) -> list[dict[str, Any]]:
    notifications: list[dict[str, Any]] = json.loads(text[: text.index(b"\n")])
    return notifications


def step_in(text: bytes, version: int, kind: str, seat: int | None) -> Step:
    notifications, rest = map(json.loads, text.split(b"\n"))
    apart = zip(_KEPT_APART, (version, kind, seat, notifications), strict=True)
    return Step.from_json(rest | dict(apart))


def pack(number: int, text: bytes, before: Tail | None = None) -> Tail:
    """Row `number`, chained to `before` if that is the row before it and a chain may go on."""
    if before and before.number == number - 1 and number != chain_start(number):
        packer = zlib.compressobj(_LEVEL, memLevel=_MEMORY_LEVEL, zdict=before.text)
    else:
        packer = zlib.compressobj(_LEVEL, memLevel=_MEMORY_LEVEL)
    return Tail(number, packer.compress(text) + packer.flush(), text)


def unpack(number: int, packed: bytes, before: Tail | None) -> Tail:
    """Raises zlib.error if the row is damaged, or was chained to anything but `before`."""
    unpacker = zlib.decompressobj(zdict=before.text) if before else zlib.decompressobj()
    text = unpacker.decompress(packed)
    if not unpacker.eof:
        raise zlib.error("the row is cut short")
    return Tail(number, packed, text)
