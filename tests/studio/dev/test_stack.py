"""The studio on a game with a stack, teams and restarts."""

import shutil

import pytest

from support import TEST_GAMES
from turnery.testing import replay


@pytest.fixture
def game(tmp_path):
    return shutil.copytree(TEST_GAMES / "studio" / "errands", tmp_path / "errands")


def act(desk, seat, *actions):
    for action in actions:
        assert "error" not in desk.order("act", seat=seat, action=action, args={})


def test_the_stacks_of_the_table_and_of_a_player_are_shown(desk):
    assert "Player 1 Owls" in desk.text and "Player 2 Larks" in desk.text
    act(desk, 1, "shop")
    assert "The table Buy limit=4 Buy limit=2 Pack GameEnd" in desk.text
    act(desk, 1, "buy", "buy")
    act(desk, 2, "open")
    assert 'The table Pack GameEnd Player 2 Wrap gift="kite" Wrap gift="top"' in desk.text


def test_the_diagram_follows_lists_and_done(desk):
    desk.order("play")
    assert {(edge.source, edge.target) for edge in desk.bench.game.edges} == {
        ("", "Plan"),
        ("Plan", "Buy"),
        ("Pack", "Wrap"),
        *((state, "(Done)") for state in ("Buy", "Pack", "Wrap")),
        *(("(Done)", state) for state in ("Buy", "Pack", "Wrap", "GameEnd")),
    }
    assert "seen in play" not in desk.text


def test_a_restarted_turn_is_recorded_and_replays(desk, tmp_path):
    act(desk, 1, "shop", "buy")
    assert "Restart the turn of Player 1" in desk.snapshot()["html"]
    assert desk.order("restart", seat=1) == {"version": 4}
    assert "Player 1 restarts their turn" in desk.text
    (tmp_path / "table.json").write_bytes(desk.client.get("/record.json").data)
    table = replay(tmp_path / "table.json", desk.folder)
    assert (table.state, table.view()["coins"]) == ("Plan", 0)


def test_a_waiting_state_that_would_lose_a_field_is_named(desk):
    act(desk, 1, "shop")
    rules = desk.folder / "game.py"
    rules.write_text(rules.read_text().replace("limit", "most").replace("[int]\n", "[int] = 1\n"))
    desk.bench.reload(["game.py"])
    assert "Buy.limit would be dropped" in desk.text
