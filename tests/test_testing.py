import json

import pytest

from turnery.modules.records import RecordError
from turnery.testing import GameFault, Table, replay


@pytest.fixture
def record(tmp_path):
    table = Table("reversi", options={100: 2})
    table.act(1, "play", square="c2")
    table.undo(1)
    table.play(5)
    table.leave(2)
    table.play()
    table.save(tmp_path / "game.json")
    return tmp_path / "game.json", table


def edit(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


def test_a_record_replays_to_the_same_end(record):
    path, table = record
    assert replay(path).log() == table.log()


def test_a_replay_fails_when_a_move_is_now_refused(record):
    edit(record[0], lambda data: data["steps"][1].update(args={"square": "a1"}))
    with pytest.raises(AssertionError, match=r"step 2 .* is now refused"):
        replay(record[0])


def test_a_replay_fails_when_the_result_differs(record):
    edit(record[0], lambda data: data["result"][0].update(score=99))
    with pytest.raises(AssertionError, match="scores and ranks were"):
        replay(record[0])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data.pop("setup"), "'setup' is missing"),
        (lambda data: data.update(format=2), "upgrade turnery"),
        (lambda data: data["steps"].pop(3), "without gaps"),
    ],
)
def test_a_damaged_record_names_the_cause(record, change, words):
    edit(record[0], change)
    with pytest.raises(RecordError, match=words):
        replay(record[0])


def test_an_arranged_position_survives_a_refusal_and_a_replay(tmp_path):
    table = Table("lucky_numbers", stack=[1, 2, 3, 4])
    table.game.pool = [20]
    assert "must rise" in table.refusal(1, "take", number=20, cell="b1")
    table.act(1, "take", number=20, cell="d4")
    table.save(tmp_path / "game.json")
    assert replay(tmp_path / "game.json").view()["pool"] == [4]
    assert table.status(2) == "You must draw a tile or take one from the pool"


def test_a_move_that_should_be_refused_fails_the_test_if_it_is_not():
    with pytest.raises(AssertionError, match="was allowed"):
        Table("reversi").refusal(1, "play", square="d3")


def test_stacking_a_card_that_is_not_there_is_an_error():
    with pytest.raises(GameFault, match="cannot stack 5"):
        Table("lucky_numbers", 2, stack=[5, 5, 5])
