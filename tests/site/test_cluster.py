"""Separate processes, and several workers, form one site."""

import json
import os
import signal

import pytest

from support.clients import Browser, action, at_once, refusal, wait_until
from support.databases import fresh_postgres
from support.relay import Relay
from support.server import Server
from support.sites import GAMES
from turnery.site.web import limits

ADD = {"action": "add", "args": {"amount": 1}}


def test_moves_cross_in_order(cluster):
    east, west = cluster
    table = east.table("reversi")
    sockets = [east.visited_by(table.players[0]), west.visited_by(table.players[1])]
    sockets = [client.socket().watch(table.id) for client in sockets]
    page = west.anonymous().socket().watch(table.id, html=True)
    version = 1
    for _ in range(12):
        updates = [socket.update(version) for socket in sockets]
        [seat] = updates[0]["active"]
        version = sockets[seat - 1].act(table.id, action(updates[seat - 1]))["version"]
    page.update(version)
    assert [update["version"] for update in page.events("update")] == list(range(1, 14))


def test_one_action_at_two_processes_counts_once(cluster):
    table = cluster[0].table("tally")
    doors = [server.visited_by(table.players[0]) for server in cluster]
    for version in range(2, 7):
        body = action(table.picture(), ADD)
        answers = at_once(*(lambda d=d, b=body: d.ok(f"{table.api}/actions", b) for d in doors))
        assert answers == [{"version": version}] * 2
    assert table.picture()["view"]["total"] == 5


def test_chat_presence_and_lobby_cross(cluster):
    east, west = cluster
    lobby = west.anonymous().socket()
    lobby.call("lobby")
    table = east.table("tally")
    lobby.wait("lobby")
    ann = table.players[0].socket().watch(table.id)
    bob = west.visited_by(table.players[1]).socket().watch(table.id)
    for socket in (ann, bob):
        socket.wait("presence", lambda now: now["online"] == [1, 2])
    ann.call("chat", {"table": table.id, "text": "hello"})
    [line] = bob.wait("chat", lambda chat: chat["lines"])["lines"]
    assert (line["name"], line["seat"], line["text"]) == ("Ann", 1, "hello")
    east.anonymous().socket().watch(table.id)
    ann.close()
    bob.wait("presence", lambda now: (now["online"], now["spectators"]) == ([2], 1))


def test_a_lobby_hears_of_its_users_turn_from_another_process(cluster):
    east, west = cluster
    table = east.table("reversi")
    mover = table.picture()["active"][0]
    lobby = west.visited_by(table.players[2 - mover]).socket()
    lobby.call("lobby")
    table.players[mover - 1].act(table.id)
    lobby.wait("lobby")


def test_a_late_player_is_replaced_once(cluster):
    east, west = cluster
    table = east.table("tally", players=3)
    askers = [east.visited_by(table.players[1]), west.visited_by(table.players[2])]
    east.let_time_pass(table, 3600)
    assert [asker.picture(table.id)["late"] for asker in askers] == [[1], [1]]
    answers = at_once(*(lambda a=a: a.post(f"{table.api}/replace", {"seat": 1}) for a in askers))
    assert sorted(answer.ok for answer in answers) == [False, True]
    assert wait_until(lambda: askers[0].picture(table.id)["moves"])
    assert table.picture()["version"] == 3


def test_a_bot_moves_once_whichever_process_is_asked(cluster):
    table = cluster[0].table("reversi", bots=1)
    doors = [server.visited_by(table.players[0]) for server in cluster]
    sockets = [door.socket().watch(table.id) for door in doors]
    for turn in range(4):
        doors[turn % 2].act(table.id)
        for socket in sockets:
            update = socket.update(3 + 2 * turn)
            assert (update["version"], update["active"]) == (3 + 2 * turn, [1])


def test_a_session_from_one_process_logs_out_at_another(cluster):
    east, west = cluster
    guest = east.guest()
    sockets = [server.visited_by(guest).socket() for server in cluster]
    browser = Browser(east.url, guest)
    browser.url = west.url
    assert browser.post("/logout").ok
    for socket in sockets:
        assert socket.wait("goodbye") == {"reason": "logged_out"}
        socket.wait_closed()


def test_rates_are_shared_and_everything_survives_losing_redis(tmp_path, redis_url):
    with fresh_postgres() as database, Relay(redis_url) as redis:
        shared = {"games": [GAMES], "database": database, "redis": redis.url, "rate_limits": True}
        with Server(tmp_path / "a", **shared) as east, Server(tmp_path / "b", **shared) as west:
            table = east.table("tally")
            ann, bob = table.players
            doors = [server.visited_by(ann) for server in (east, west)]
            order = {"game": "tally", "players": 0}
            codes = [
                refusal(doors[n % 2].post("/api/tables", order))
                for n in range(limits.CREATE_TABLE.count)
            ]
            assert codes.index("rate_limited") == limits.CREATE_TABLE.count - 1

            watcher = west.visited_by(bob).socket().watch(table.id)
            leaver = east.guest()
            leaving = west.visited_by(leaver).socket()
            redis.cut()
            ann.act(table.id, ADD)
            ann.ok(f"{table.api}/chat", {"text": "anyone?"})
            assert Browser(east.url, leaver).post("/logout").ok
            assert watcher.update(2)["view"]["total"] == 1
            leaving.wait_closed()
            assert refusal(ann.post("/api/tables", order)) == "rate_limited"

            ann.socket().watch(table.id)
            redis.mend()
            watcher.wait("chat", lambda chat: chat["lines"])
            watcher.wait("presence", lambda now: now["online"] == [1, 2])
            assert "Traceback" not in east.log() + west.log()


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_workers_share_a_port_and_are_replaced(tmp_path, request, kind, redis_url):
    database = request.getfixturevalue("postgres_url") if kind == "postgres" else None
    server = Server(tmp_path, [GAMES], database, redis_url, workers=2)

    def workers():
        lines = [json.loads(line) for line in server.log().splitlines() if line.startswith("{")]
        return [line["pid"] for line in lines if line["message"] == "Serving"]

    with server:
        table = server.table("tally")
        sockets = at_once(*[lambda: server.anonymous().socket().watch(table.id)] * 8)
        for _ in range(5):
            table.players[0].act(table.id, ADD)
        for socket in sockets:
            socket.update(6)
            assert [update["version"] for update in socket.events("update")] == [1, 2, 3, 4, 5, 6]
        assert server.anonymous().get("/socket.io/?EIO=4&transport=polling").status_code == 400

        os.kill(workers()[0], signal.SIGKILL)
        assert table.players[0].act(table.id, ADD) == 7
        wait_until(lambda: len(workers()) == 3)
        assert server.stop() == 0
    for pid in workers():
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
