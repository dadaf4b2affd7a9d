"""S5 to S8, S20: requests that cross, repeat, come late or make no sense."""

from functools import partial

import pytest

from support.clients import action, at_once, refusal

DRAW = {"action": "draw", "args": {}}


@pytest.fixture(params=["one process", "two processes"])
def processes(request):
    if request.param == "one process":
        return (request.getfixturevalue("served"),) * 2
    return request.getfixturevalue("cluster")


def test_s5_everyone_acts_at_once(processes):
    table = processes[0].table("hearts", players=4)
    players = [processes[n % 2].visited_by(player) for n, player in enumerate(table.players)]
    sockets = [player.socket().watch(table.id) for player in players]
    answers = at_once(*(partial(s.act, table.id, action(s.update(1))) for s in sockets))
    assert sorted(answer["version"] for answer in answers) == [2, 3, 4, 5]
    picture = table.picture()
    assert (picture["version"], picture["state"]) == (5, "PlayCard")
    assert [line["type"] for line in picture["log"]].count("pass") == 4


def test_s6_one_intent_one_effect(processes):
    table = processes[0].table("lucky_numbers")
    before, socket = table.picture(), table.players[0].socket()
    draw = action(before, DRAW, table=table.id)
    numbers = [socket.emit("act", draw) for _ in range(2)]
    assert [socket.answer(number) for number in numbers] == [{"version": 2}] * 2
    socket.close()
    assert processes[1].visited_by(table.players[0]).socket().call("act", draw) == {"version": 2}
    after = table.picture()
    assert after["view"]["pile"]["count"] == before["view"]["pile"]["count"] - 1
    assert (after["version"], len(after["log"])) == (2, len(before["log"]) + 1)


def test_s7_acting_on_an_old_screen(processes):
    table = processes[0].table("reversi")
    ann, bob = table.players
    old_tab = processes[1].visited_by(ann).socket().watch(table.id)
    old_screen = old_tab.update(1)
    ann.act(table.id, {"action": "play", "args": {"square": "d3"}})
    bob.act(table.id, {"action": "play", "args": {"square": "c3"}})
    still_legal = next(m for m in old_screen["moves"] if m in ann.picture(table.id)["moves"])
    assert refusal(old_tab.act(table.id, action(old_screen, still_legal))) == "stale"
    assert table.picture()["version"] == 3
    assert old_tab.act(table.id, action(old_tab.update(3), still_legal)) == {"version": 4}


def test_s8_every_request_is_answered(each_site):
    table, neighbours = each_site.table("nine_up"), each_site.table("nine_up")
    mover, picture = table.turn()
    other = table.players[2 - picture["seat"]]
    sender, bystander = mover.socket().watch(table.id), other.socket().watch(table.id)
    flip = action(picture, {"action": "flip", "args": {"cell": 1}})
    assert refusal(sender.act(table.id, flip | {"args": {"cell": 10}})) == "illegal"
    assert refusal(other.socket().act(table.id, flip)) == "not_your_turn"
    for wrong in ({}, {"cell": "1"}, {"cell": True}, {"cell": 10**40}, {"cell": "1" * 60_000}):
        assert refusal(sender.act(table.id, flip | {"args": wrong})) == "malformed"
    for wrong in (flip, [flip], None, {"table": 7, **flip}):
        assert refusal(sender.call("act", wrong)) == "malformed"
    assert refusal(sender.answer(sender.emit_text('["act", {'))) == "malformed"
    assert refusal(mover.post(f"{table.api}/actions", flip | {"id": "1" * 10**5})) == "too_large"
    sender.emit("act", flip | {"table": table.id, "id": "1" * 70_000})
    sender.wait_closed()

    assert len(bystander.events("update")) == 1
    assert "error" not in "".join(bystander.raw)
    assert table.play()["version"] == neighbours.play()["version"] == 2


def test_s20_the_last_seat(processes):
    host = processes[0].guest("Host")
    table = host.ok("/api/tables", {"game": "hearts", "players": 4})["table"]
    api = f"/api/tables/{table}"
    for _ in range(2):
        processes[0].guest().ok(f"{api}/join")
    rivals = [processes[n % 2].guest() for n in range(6)]
    answers = at_once(*(partial(rival.post, f"{api}/join") for rival in rivals))
    assert [refusal(answer) for answer in answers if not answer.ok] == ["full"] * 5
    assert [rival.picture(table)["seat"] for rival in rivals] == [
        4 if answer.ok else None for answer in answers
    ]
    assert refusal(host.post(f"{api}/bots")) == "full"

    starts = at_once(*(partial(p.visited_by(host).post, f"{api}/start") for p in processes * 2))
    assert [refusal(answer) for answer in starts if not answer.ok] == ["started"] * 3
    assert host.picture(table)["version"] == 1
