"""S11, S14 to S16: players and servers that go away."""

import pytest

from support.clients import Browser, action, refusal, wait_until
from support.server import Server

HOUR, DAY = 3600, 86_400


@pytest.mark.slow
def test_s11_coming_back_to_your_seat(each_site):
    table = each_site.table("hearts", players=4)
    table.play(4 + 6)
    player, before = table.turn()
    player.socket().watch(table.id)  # left open, as a lost link looks to the server
    other_device = player.socket().watch(table.id)
    update = other_device.update(before["version"])
    for part in ("seat", "view", "prompt", "moves"):
        assert update[part] == before[part]
    assert other_device.wait("presence")["online"] == [before["seat"]]
    assert other_device.wait("table")["seats"] == before["seats"]
    assert other_device.act(table.id, action(update)) == {"version": before["version"] + 1}


@pytest.mark.slow
def test_s14_nobody_waits_for_ever(each_site):
    table = each_site.table("hearts", players=4, options={100: 3})
    table.play(4)
    vanished, picture = table.turn()
    late = picture["seat"]
    table.players.remove(vanished)
    other = table.players[0]
    assert refusal(other.post(f"{table.api}/replace", {"seat": late})) == "not_late"

    each_site.let_time_pass(table, HOUR)  # with no socket open at all
    vanished.socket().watch(table.id).close()
    assert vanished.picture(table.id)["clocks"]["left"][str(late)] < 0, "a reload resets nothing"
    assert other.picture(table.id)["late"] == [late]
    assert refusal(each_site.guest().post(f"{table.api}/replace", {"seat": late})) == "spectator"
    other.ok(f"{table.api}/replace", {"seat": late})
    ranks = {row["seat"]: row["rank"] for row in table.finish()["result"]}
    assert ranks[late] == 4


def test_s15_downtime_is_not_thinking_time(tmp_path):
    with Server(tmp_path) as server:
        table = server.table("reversi", options={200: 0})
        before = table.play()
        server.kill()
        server.sql("UPDATE site SET beat_at = beat_at - :day", day=DAY)
        server.sql("UPDATE moves SET at = at - :day", day=DAY)
        server.start()

        after = table.picture()
        assert (after["version"], after["view"]) == (2, before["view"])
        assert (after["late"], after["clocks"]["running"]) == ([], [2])
        assert refusal(table.players[0].post(f"{table.api}/replace", {"seat": 2})) == "not_late"
        wait_until(lambda: table.picture()["clocks"]["left"]["2"] < after["clocks"]["left"]["2"])


@pytest.mark.slow
@pytest.mark.parametrize("how", ["deleted", "banned"])
def test_s16_an_account_goes_away(each_site, how):
    finished = each_site.table("nine_up", options={100: 1})
    result = finished.finish()["result"]
    stayer, goer = finished.players
    running = each_site.table("nine_up", players=3, options={100: 1}, start=False)
    running.players.pop().ok(f"{running.api}/leave")
    goer.ok(f"{running.api}/join")
    running.players[0].ok(f"{running.api}/start")
    socket = goer.socket().watch(running.id)

    if how == "deleted":
        assert Browser(each_site.url, goer).post("/account/delete").ok
    else:
        assert Browser(each_site.url, each_site.admin()).post(f"/admin/users/{goer.user}/ban").ok
    socket.wait_closed()
    assert goer.get(running.api).status_code == 401
    assert [seat["left"] for seat in running.picture()["seats"]] == [False, False, True]
    assert {row["seat"]: row["rank"] for row in running.finish()["result"]}[3] == 3
    assert stayer.picture(finished.id)["result"] == result
    assert stayer.get(f"{finished.api}/history/2").ok
    assert stayer.get(f"/tables/{finished.id}").ok
