"""What a socket is sent: updates in order, catching up, presence and the lobby."""

import json
import queue
import threading

import pytest
import socketio
from websockets.sync.client import connect

from support.clients import LOGIN_COOKIE, PATIENCE, Refused, action, refusal
from turnery.site.table.feeds import REPLAYED_VERSIONS

ADD = {"action": "add", "args": {"amount": 1}}


def versions(socket):
    return [update["version"] for update in socket.events("update")]


def test_a_whole_game_over_sockets(each_site):
    table = each_site.table("reversi", start=False)
    sockets = [player.socket().watch(table.id) for player in table.players]
    spectator = each_site.anonymous().socket().watch(table.id)
    version = table.players[0].ok(f"{table.api}/start")["version"]
    while (updates := [socket.update(version) for socket in sockets])[0]["status"] == "playing":
        [seat] = updates[0]["active"]
        assert not updates[2 - seat]["moves"]
        version = sockets[seat - 1].act(table.id, action(updates[seat - 1]))["version"]

    assert versions(spectator) == list(range(version + 1))
    last, picture = spectator.events("update")[-1], each_site.anonymous().picture(table.id)
    assert (last["view"], last["result"]) == (picture["view"], picture["result"])
    heard = [line["type"] for update in spectator.events("update") for line in update["log"]]
    assert heard == [line["type"] for line in picture["log"]]


@pytest.mark.parametrize("transports", [["websocket"], ["polling"], None])
def test_the_official_client_plays(served, transports):
    table, updates = served.table("reversi"), queue.Queue()
    client = socketio.Client(reconnection=False)
    client.on("update", updates.put)
    auth = {"token": table.players[0].token}
    client.connect(served.url, auth=auth, transports=transports, wait_timeout=PATIENCE)
    try:
        assert client.transport() == (transports or ["websocket"])[0]
        client.emit("watch", {"table": table.id})
        body = action(updates.get(timeout=PATIENCE), table=table.id)
        assert client.call("act", body) == {"version": 2}
        assert updates.get(timeout=PATIENCE)["version"] == 2
    finally:
        client.disconnect()


def test_a_cookie_or_a_token_identifies_a_socket(served):
    table = served.table("tally")
    by_cookie = served.anonymous().socket(cookie=f"{LOGIN_COOKIE}={table.players[1].token}")
    assert by_cookie.call("watch", {"table": table.id})["seat"] == 2
    for wrong in ("forged", 7, ["a"]):
        with pytest.raises(Refused, match="unauthorized"):
            served.client(wrong).socket()


def test_since_brings_just_what_was_missed(each_site):
    table = each_site.table("tally")
    ann = table.players[0]
    for _ in range(3):
        ann.act(table.id, ADD)
    assert versions(ann.socket().watch(table.id)) == [4]
    assert versions(ann.socket().watch(table.id, since=4)) == []
    assert versions(ann.socket().watch(table.id, since=99)) == [4]
    missed = ann.socket().watch(table.id, since=1).events("update")
    assert [(u["version"], u["view"]["total"], bool(u["moves"])) for u in missed] == [
        (2, 1, False),
        (3, 2, False),
        (4, 3, True),
    ]


def test_a_long_absence_gets_the_latest_position(served):
    table = served.table("tally")
    player = table.players[0].socket().watch(table.id)
    for version in range(1, REPLAYED_VERSIONS + 3):
        latest = player.act(table.id, action(player.update(version), ADD))["version"]
    assert versions(table.players[1].socket().watch(table.id, since=1)) == [latest]


@pytest.mark.parametrize("html", [False, True])
def test_watchers_who_arrive_in_mid_play_miss_nothing(each_site, html):
    table, done, last = each_site.table("tally"), threading.Event(), []
    player = table.players[0].socket().watch(table.id)

    def play():
        version = 1
        while not done.is_set():
            version = player.act(table.id, action(player.update(version), ADD))["version"]
        last.append(version)

    playing = threading.Thread(target=play)
    playing.start()
    try:
        watchers = [each_site.anonymous().socket().watch(table.id, html=html) for _ in range(8)]
    finally:
        done.set()
        playing.join()
    for watcher in watchers:
        seen = versions(watcher)
        assert seen == list(range(seen[0], last[0] + 1))


def test_watching_twice_doubles_nothing_and_unwatch_ends_it(served):
    table = served.table("tally")
    socket = table.players[1].socket().watch(table.id).watch(table.id, since=1)
    table.players[0].act(table.id, ADD)
    socket.call("unwatch", {"table": table.id})
    table.players[0].act(table.id, ADD)
    assert versions(socket) == [1, 2]


def test_a_spectator_who_sits_down_gets_the_seats_view(each_site):
    ann, bob = each_site.guest("Ann"), each_site.guest("Bob")
    table = ann.ok("/api/tables", {"game": "tally", "players": 2})["table"]
    socket = bob.socket().watch(table)
    assert socket.call("join", {"table": table})["seat"] == 2
    assert socket.wait("table", lambda news: news["seat"] == 2)["status"] == "open"
    ann.ok(f"/api/tables/{table}/start")
    assert socket.update(1)["view"] == bob.picture(table)["view"]
    assert versions(socket) == [0, 1]


def test_one_who_gives_up_a_seat_does_not_get_its_secrets(each_site):
    table = each_site.table("tally", start=False)
    ann, bob = table.players
    sockets = [bob.socket().watch(table.id, html=html) for html in (False, True)]
    bob.ok(f"{table.api}/leave")
    each_site.guest().ok(f"{table.api}/join")
    ann.ok(f"{table.api}/start")
    for socket in sockets:
        socket.update(1)
        assert "password-" not in "".join(socket.raw)


def test_a_browser_gets_a_page_and_then_changes(each_site):
    table = each_site.table("reversi")
    ann, bob = table.players
    socket, lean = (bob.socket().watch(table.id, html=True, moves=m) for m in (True, False))
    page = socket.update(1)
    ann.act(table.id)
    change = socket.update(2)
    assert page["full"]
    assert "full" not in change
    assert len(json.dumps(change)) < len(json.dumps(page)) / 2
    assert change["moves"] == bob.picture(table.id)["moves"]
    assert "moves" not in lean.update(2)


def test_compressed_updates_read_the_same(served):
    table = served.table("reversi")
    plain = served.anonymous().socket().watch(table.id, html=True)
    address = served.url.replace("http", "ws") + "/socket.io/?EIO=4&transport=websocket"
    with connect(address, proxy=None) as deflating:
        assert [extension.name for extension in deflating.protocol.extensions] == [
            "permessage-deflate"
        ]
        deflating.send("40")
        deflating.send("421" + json.dumps(["watch", {"table": table.id, "html": True}]))
        while not deflating.recv(PATIENCE).startswith("431"):
            pass
        for version in range(2, 8):
            table.play()
            while not (text := deflating.recv(PATIENCE)).startswith('42["update"'):
                pass
            assert json.loads(text[2:])[1] == plain.update(version)


def test_presence_counts_people_not_tabs(each_site):
    table = each_site.table("tally")
    ann, bob = table.players
    socket = ann.socket().watch(table.id)
    tabs = [bob.socket().watch(table.id) for _ in range(2)]
    each_site.anonymous().socket().watch(table.id)
    socket.wait("presence", lambda now: (now["online"], now["spectators"]) == ([1, 2], 1))
    tabs[0].close()
    each_site.guest("Vera").socket().watch(table.id)
    now = socket.wait("presence", lambda now: now["spectators"] == 2)
    assert (now["online"], now["watching"]) == ([1, 2], ["Vera"])
    tabs[1].close()
    socket.wait("presence", lambda now: (now["online"], now["spectators"]) == ([1], 2))


def test_the_lobby_hears_that_a_turn_has_come(served):
    table = served.table("reversi")
    lobby = table.players[1].socket()
    assert lobby.call("lobby") == {}
    table.play()
    assert lobby.wait("lobby") == {}


def test_a_client_cannot_call_the_servers_own_handlers(served):
    table = served.table("tally")
    socket = served.anonymous().socket()
    assert refusal(socket.call("connect", {"token": table.players[0].token})) == "malformed"
    assert refusal(socket.call("disconnect")) == "malformed"
    assert socket.call("watch", {"table": table.id})["seat"] is None


@pytest.mark.parametrize(
    "message",
    ["", "x", "9", "4", "47", '451-["act",{}]', '40{"token":', "40" + "[" * 9000, b"\4"],
    ids=lambda message: repr(message[:12]),
)
def test_what_is_not_socket_io_is_hung_up_on(served, message):
    logged, socket = len(served.log()), served.anonymous().socket()
    socket.link.send(message, 2 if isinstance(message, bytes) else 1)
    socket.wait_closed()
    assert served.anonymous().get("/healthz").ok
    assert "Traceback" not in served.log()[logged:]
