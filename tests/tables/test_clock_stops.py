"""No time runs while the game's code lets a player make no move."""

import shutil

import pytest

from support.table_services import ANN, BOB, SPEED, TROUBLE, advance, refused, started, until
from turnery.engine.errors import GameFault
from turnery.tables import clock_stops, upkeep

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
DAY = 86_400

FAULTS = {
    "the import": ("race/game.py", "class Race(", "class Race(("),
    "the stored state": ("race/game.py", "Run", "Sprint"),
    "every move": ("race/game.py", "== EVERY_MOVE_CRASHES", "!= EVERY_MOVE_CRASHES"),
    "the list of moves": ("race/game.py", "yield move(self.act_crash)", "yield 1 / 0"),
    "the view": ("race/game.py", "        return 0", "        return 0 / 0"),
    "the page": ("race/view.html", "view.steps", "view.steps / 0"),
}


@pytest.fixture(autouse=True)
def prompt_upkeep(monkeypatch):
    monkeypatch.setattr(upkeep, "EXAMINE_SECONDS", 0.02)


def clock(service, table_id):
    return service.clocks(service.cache.get(table_id))[0]


def assert_stops_until_mended(club, table_id, mend):
    deployed = club.worker_later(100)
    deployed.open()
    # Lists load no game, so nothing but the worker's own survey can have noticed.
    until(lambda: not deployed.clocks(deployed.lists.my_tables(ANN)[0])[0]["running"], 10)
    deployed.close()
    mend()
    restored = club.worker_later(5000)
    with refused("not_late"):
        restored.departures.replace_late(table_id, BOB, 1)
    restored.open()
    until(lambda: clock(restored, table_id)["running"])
    assert 170 < clock(restored, table_id)["remaining"] < 205
    restored.close()
    assert clock(club.worker_later(210), table_id)["late"]


def test_a_missing_game_costs_no_time(club, service, tmp_path):
    table_id = started(service)
    away = shutil.move(club.games / "race", tmp_path / "away")
    assert_stops_until_mended(club, table_id, lambda: shutil.move(away, club.games / "race"))


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_code_that_leaves_no_move_costs_no_time(club, service, fault):
    table_id, (file, good, bad) = started(service), FAULTS[fault]
    club.edit_game(file, good, bad)
    assert_stops_until_mended(club, table_id, lambda: club.edit_game(file, bad, good))


def test_a_crashing_move_stops_the_clock_only_if_no_other_works(service):
    sound, stuck = started(service), started(service, options={TROUBLE: 2})
    for table_id in (sound, stuck):
        with pytest.raises(GameFault):
            service.play.act(table_id, ANN, "crash", {})
    service.clock_stops.examine_failed()
    assert [clock(service, table_id)["running"] for table_id in (sound, stuck)] == [True, False]


def test_a_move_ends_the_stop_and_is_not_charged_for_it(club, service, monkeypatch):
    table_id = started(service, options={SPEED: 0})
    monkeypatch.setattr(clock_stops, "_everyone_can_move", lambda table: False)
    service.failures.record(service.cache.get(table_id), "view", GameFault("once"))
    service.clock_stops.examine_failed()
    later = club.worker_later(4 * DAY)
    later.upkeep.tidy()  # a real-time table would have expired by now
    advance(later, table_id, ANN)
    mine, theirs = later.clocks(later.cache.get(table_id))
    assert mine["remaining"] > 150
    assert theirs["running"]
