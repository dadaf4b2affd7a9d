"""Positions that version 1 stored in each ability, with what it then did."""

import json
from pathlib import Path

import pytest

from turnery.engine.match import Match, Setup
from turnery.engine.text import format_message
from turnery.modules import load_module

STORED = json.loads(Path(__file__).with_name("version_1.json").read_text())


@pytest.mark.parametrize("name", STORED)
def test_a_table_in_mid_ability_goes_on_as_it_would_have(name):
    old = STORED[name]
    match = Match.load(
        load_module("nine_up").rules, Setup.from_json(old["setup"]), old["state"], 500
    )
    [seat] = match.active
    assert match.dropped_fields() == []
    assert format_message(match.description(seat)) == old["status"]
    assert len(match.moves(seat)) == old["moves"]
    match.act(seat, old["move"]["action"], old["move"]["args"])
    players = json.loads(json.dumps(match.view(None)["players"]))
    assert {"state": match.state_name(), "active": [*match.active], "players": players} == old[
        "then"
    ]
