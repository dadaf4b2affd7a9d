"""The quick JSON writer gives the same values as the standard one."""

import json
from dataclasses import make_dataclass
from typing import NamedTuple

import pytest

from turnery import _
from turnery.compact_json import as_ascii, as_utf8


class Square(NamedTuple):
    row: int
    column: int


@pytest.mark.parametrize(
    "value",
    [
        {"board": [0, 1], 7: (None, True, 0.1), None: 1e100, True: _("Black")},
        {_("Black"): 1},
        "é ♠ 🂡 \x00 \x1e \u2028",
        "\ud800",
        2**80,
        Square(1, 2),
    ],
    ids=ascii,
)
def test_it_agrees_with_the_standard_library(value):
    expected = json.loads(json.dumps(value))
    assert json.loads(as_utf8(value).decode()) == expected
    text = as_ascii(value)
    assert json.loads(text) == expected and text.isascii() and "\x00" not in text


def test_a_games_own_object_is_refused():
    with pytest.raises(TypeError):
        as_utf8([make_dataclass("Card", ["face"])("ace")])
