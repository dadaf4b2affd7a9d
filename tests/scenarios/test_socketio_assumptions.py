"""What Flask-SocketIO leaves to the application.

That Redis may lose messages, and that workers cannot share a long poll, is in site/test_cluster.py.
"""

import json
import socket as sockets
from importlib.metadata import requires

import pytest
import websocket

from support.clients import PATIENCE, Browser, action, refusal, wait_until
from support.server import Server
from support.sites import GAMES
from turnery.site.server.listener import IDLE_SECONDS
from turnery.site.web.limits import MAX_BODY

ADD = {"action": "add", "args": {"amount": 1}}
SWELL = {"action": "swell", "args": {}}
POLLING = "/socket.io/?EIO=4&transport=polling"


def open_poll(client):
    """The address of a new long-polling session that has connected and read the answer."""
    session = f"{POLLING}&sid={json.loads(client.get(POLLING).text[1:])['sid']}"
    client.post(session, data="40")
    assert client.get(session).text.startswith("40")
    return session


def test_version_is_one_that_works_with_flask_3_1():
    assert "flask-socketio>=5.6.1" in requires("turnery")


def test_async_mode_is_gevent_so_a_waiting_request_blocks_nobody(served):
    with sockets.create_connection(("127.0.0.1", served.port), PATIENCE) as stalled:
        stalled.sendall(b"POST /api/guests HTTP/1.1\r\nHost: test\r\nContent-Length: 9\r\n\r\n")
        health = served.anonymous().get("/healthz")
    assert health.ok
    assert "Werkzeug" not in health.headers.get("Server", "")


def test_one_clients_events_are_handled_in_order(each_site):
    table = each_site.table("tally")
    socket = table.players[0].socket()
    bodies = [action({"prompt": str(version)}, ADD, table=table.id) for version in range(1, 21)]
    numbers = [socket.emit("act", body) for body in bodies]
    assert [socket.answer(number) for number in numbers] == [{"version": v} for v in range(2, 22)]


def test_a_logout_ends_the_sockets_of_that_login(each_site):
    table = each_site.table("tally")
    ann, bob = table.players
    ended, unaffected = ann.socket().watch(table.id), bob.socket().watch(table.id)
    assert Browser(each_site.url, ann).post("/logout").ok
    ended.wait_closed()
    assert ended.received[-1] == ("goodbye", {"reason": "logged_out"})
    unaffected.wait("presence", lambda now: now["online"] == [2])


def test_a_login_that_ends_unannounced_loses_its_sockets_too(each_site):
    guest = each_site.guest()
    socket = guest.socket()
    each_site.sql("DELETE FROM logins WHERE user_id = :user", user=guest.user)
    assert socket.wait("goodbye") == {"reason": "logged_out"}
    socket.wait_closed()


def test_a_handler_that_raises_still_acknowledges(each_site):
    table = each_site.table("tally")
    socket = table.players[0].socket()
    answer = socket.act(table.id, action(table.picture(), {"action": "crash", "args": {}}))
    assert refusal(answer) == "game_fault"
    assert "password" not in answer["error"]["message"]
    assert socket.act(table.id, action(table.picture(), ADD)) == {"version": 2}


def test_a_foreign_origin_is_refused(served):
    for origin in ("https://elsewhere.test", "null", f"http://127.0.0.1:{served.port + 1}"):
        with pytest.raises(websocket.WebSocketBadStatusException, match="accepted origin"):
            served.anonymous().socket(origin=origin)
        assert served.anonymous().get(POLLING, headers={"Origin": origin}).status_code == 400
    assert served.anonymous().socket(origin=served.url).call("lobby") == {}


def test_the_public_origin_passes_behind_a_proxy_that_says_nothing(tmp_path):
    with Server(tmp_path, flags=["--public-url", "https://Games.test:443/"]) as server:
        assert server.anonymous().socket(origin="https://games.test").call("lobby") == {}
        assert server.anonymous().socket(suppress_origin=True).call("lobby") == {}
        for origin in ("http://games.test", "https://games.test.elsewhere.test"):
            with pytest.raises(websocket.WebSocketBadStatusException, match="accepted origin"):
                server.anonymous().socket(origin=origin, host="games.test")
        assert "Secure" in server.anonymous().get("/").headers["Set-Cookie"]


def test_an_oversized_message_is_refused_unread(served):
    socket = served.anonymous().socket()
    assert socket.handshake["maxPayload"] == MAX_BODY
    socket.link.sock.sendall(b"\x81\xff" + (2**30).to_bytes(8) + b"mask")  # only its header
    socket.wait_closed()
    visitor = served.anonymous()
    assert visitor.post(open_poll(visitor), data="4" * (MAX_BODY + 1)).status_code == 400


@pytest.mark.parametrize("transport", ["websocket", "polling"])
def test_a_slow_reader_is_dropped_and_can_catch_up(tmp_path, transport):
    with Server(tmp_path, [GAMES]) as server:
        table = server.table("tally")
        player, laggard = table.players[0].socket().watch(table.id), server.anonymous()
        if transport == "websocket":
            small_buffer = [(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 65536)]
            laggard.socket(sockopt=small_buffer).watch(table.id)
        else:
            laggard.post(open_poll(laggard), data="42" + json.dumps(["watch", {"table": table.id}]))
        player.wait("presence", lambda now: now["spectators"] == 1)
        for version in range(1, 31):
            player.act(table.id, action(player.update(version), SWELL))
        wait_until(lambda: player.events("presence")[-1]["spectators"] == 0)
        assert laggard.socket().watch(table.id, since=1).update(31)["view"]["ballast"]


def test_a_disconnect_is_not_a_resignation_and_a_reconnect_starts_bare(each_site):
    table = each_site.table("tally")
    ann, bob = table.players
    witness, lost = ann.socket().watch(table.id), bob.socket().watch(table.id)
    assert lost.handshake["pingInterval"] / 1000 < 60 < IDLE_SECONDS, "under proxies' timeouts"
    witness.wait("presence", lambda now: now["online"] == [1, 2])
    lost.close()
    wait_until(lambda: witness.events("presence")[-1]["online"] == [1])
    again = bob.socket()
    ann.act(table.id, ADD)
    assert again.events("update") == []
    assert again.watch(table.id, since=1).update(2)["seat"] == 2
    assert not any(seat["left"] for seat in table.picture()["seats"])
