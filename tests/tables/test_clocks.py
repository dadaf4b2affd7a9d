"""Clocks: their arithmetic, lateness, and time that passes while the site is down."""

from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from support.table_services import ANN, BOB, CY, SPEED, advance, refused, started, until
from turnery.config import GameInfos
from turnery.storage.schema.tables import site
from turnery.storage.uptime import Uptime
from turnery.tables import SPEEDS
from turnery.tables.clocks import Clocks

DAY = 86_400
INFO = GameInfos("Race", (2,), medium_additional_time=20)


def after(turn, now, seat, active, extra_time, speed, kind="act"):
    step = SimpleNamespace(kind=kind, seat=seat, extra_time=extra_time)
    return turn.after(step, active, now, SPEEDS[speed], INFO)


def opening(speed):
    return after(Clocks.before_start(2, SPEEDS[speed]), 1000, None, (1,), {1: None}, speed, "start")


def test_real_time_is_spent_by_thinking_and_topped_up_to_the_allowance():
    turn = after(opening(1), 1100, 1, (2,), {2: None}, 1)
    assert turn.time_left == [200, 300]
    turn = after(turn, 1110, 2, (1,), {1: None, 2: 4}, 1)
    assert turn.time_left == [220, 294]
    assert (turn.thought, turn.decisions) == ([100, 10], [1, 1])
    assert turn.clock(1, 1329, SPEEDS[1])["late"] is False
    assert turn.clock(1, 1331, SPEEDS[1]) == {
        "seat": 1,
        "remaining": -1,
        "running": True,
        "late": True,
    }
    assert turn.clock(2, 1331, SPEEDS[1]) == {
        "seat": 2,
        "remaining": 294,
        "running": False,
        "late": False,
    }


def test_a_player_who_was_late_gets_the_usual_time_for_the_next_turn():
    turn = after(opening(1), 9000, 1, (2,), {2: None}, 1)
    assert after(turn, 9001, 2, (1,), {1: None}, 1).time_left[0] == 20


def test_a_turn_based_clock_is_refilled_by_your_own_move_only():
    turn = after(opening(10), 1500, 2, (1,), {}, 10, "leave")
    assert turn.time_left[0] == DAY - 500
    assert after(turn, 2000, 1, (1,), {}, 10).time_left[0] == DAY


def test_a_move_and_its_undo_win_no_time_on_a_turn_based_clock():
    moved = after(opening(10), 1000 + DAY - 60, 1, (2,), {}, 10)
    assert moved.clock(1, moved.since, SPEEDS[10])["remaining"] == DAY
    undone = after(moved, moved.since + 500, 1, (1,), {}, 10, "undo")
    assert undone.clock(1, undone.since, SPEEDS[10])["remaining"] == 60
    moved_again = after(undone, undone.since + 1, 1, (2,), {}, 10)
    replied = after(moved_again, moved_again.since + 1, 2, (1,), {}, 10)
    assert (moved_again.time_left[1], replied.time_left[0]) == (DAY, DAY)


def test_without_clocks_a_player_is_late_after_a_week():
    turn = opening(9)
    assert turn.clock(1, 6 * DAY, SPEEDS[9]) == {
        "seat": 1,
        "remaining": None,
        "running": True,
        "late": False,
    }
    assert turn.clock(1, 8 * DAY, SPEEDS[9])["late"]


def test_others_may_replace_a_player_whose_time_is_up(club, service):
    table_id = started(service, users=(ANN, BOB, CY))
    with refused("not_late"):
        service.departures.replace_late(table_id, BOB, 1)
    later = club.worker_later(400)
    assert [clock["late"] for clock in later.clocks(later.cache.get(table_id))] == [
        True,
        False,
        False,
    ]
    for asker, seat in ((ANN, 1), (BOB, 3), (BOB, 9), (BOB, True), (BOB, "1")):
        with refused("not_late"):
            later.departures.replace_late(table_id, asker, seat)
    with refused("spectator"):
        later.departures.replace_late(table_id, 5, 1)
    assert later.departures.replace_late(table_id, BOB, 1).seats[0].left
    with refused("not_late"):
        later.departures.replace_late(table_id, CY, 1)
    until(lambda: later.cache.get(table_id).active == (2,))


def test_a_late_player_who_moves_first_keeps_the_seat(club, service):
    table_id = started(service, options={SPEED: 0})
    later, other = club.worker_later(400), club.worker()
    other.cache.get(table_id)
    advance(later, table_id, ANN)
    with refused("not_late"):
        other.departures.replace_late(table_id, BOB, 1)


def test_downtime_is_not_thinking_time(club, service):
    table_id = started(service)
    Uptime(club.database).beat()
    with club.database.write() as conn:
        conn.execute(site.update().values(beat_at=site.c.beat_at - DAY))
    restarted = club.worker()
    restarted.open()
    first = restarted.clocks(restarted.cache.get(table_id))[0]
    assert first["remaining"] == pytest.approx(300, abs=5)
    until(
        lambda: restarted.clocks(restarted.cache.get(table_id))[0]["remaining"] < first["remaining"]
    )


def test_several_workers_count_each_second_once(club, service):
    started(service)
    workers = [Uptime(club.database) for _ in range(3)]

    def reading():
        with club.database.read() as conn:
            return conn.execute(sa.select(site.c.uptime, site.c.beat_at)).one()

    workers[0].beat()
    before = reading()
    for worker in workers * 5:
        worker.beat()
    now = reading()
    assert 0 < now.uptime - before.uptime <= now.beat_at - before.beat_at + 0.001
