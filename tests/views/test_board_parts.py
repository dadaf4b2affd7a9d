"""What the map, the hex grid and the preview draw, and how they refuse what they cannot."""

import random
import re

import pytest

from support import TEST_GAMES
from support.templates import Sample, apply_patch
from turnery.engine.match import Match
from turnery.modules import load_module
from turnery.views.render.board import render_board
from turnery.views.render.environment import ViewError
from turnery.views.render.screen import Screen


def test_a_move_on_a_large_map_sends_little_and_gives_the_plain_page():
    module, names = load_module(TEST_GAMES / "parts" / "meadow"), {1: "Ann", 2: "Bob"}
    match, _step = Match.start(module.rules, module.new_setup(2, options={100: 2}, seed=1))
    screen, chance = Screen(module, None, "en", {}, names, strict=True), random.Random(0)
    board = screen.full(match, [])["page"][3]
    for _move in range(8):
        seat = match.active[0]
        patch = screen.advance(match, match.act(seat, *match.random_move(seat, chance)))["patch"][3]
        board = apply_patch(board, patch)
        assert board == render_board(module, match, None, names=names, reuse=False).html
        assert len(str(patch)) < len(board) / 50


def test_cells_come_in_reading_order_with_their_layers(tmp_path):
    template = """{% call(cell, tile, lit) tile_map({"1,0": "a"}, layers=[["1,0"]], border=true) %}
        [{{ cell }} {{ tile }} {{ lit }}]{% endcall %}"""
    assert re.findall(r"\[(.*?)\]", Sample(tmp_path, view_html=template).html()) == [
        *("1,-1 None None", "0,0 None None", "1,0 a True", "2,0 None None", "1,1 None None")
    ]


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ('(c, v) tile_map({"a1": 1})', "a cell is written like \"2,-1\", not 'a1'"),
        ('(c, v) hex_grid(["--><b>"])', "a cell is written like"),
        ('(c, v) tile_map({}, "round")', "one of square, hex, flat-hex"),
        ("(c, v) tile_map({}, layers={})", "layers is a list"),
        ('(t) move_preview("act_lay")', "without act_"),
        ('(t) move_preview("lay", turn=2)', "names of parameters"),
        ('(t) move_preview("lay", turn="t", sides=0)', "from 1 to 24 sides"),
        ('(t) move_preview("lay", turn="t", shape="xx")', "reads like"),
    ],
)
def test_a_mistake_is_named(tmp_path, call, reason):
    with pytest.raises(ViewError, match=reason):
        Sample(tmp_path, view_html=f"{{% call{call} %}}{{% endcall %}}").html()
