"""Past a limit comes a quick, clear refusal, and only for whoever went past it."""

import resource
import time

import pytest
import websocket

from support.clients import Browser, Refused, refusal
from support.server import Server
from support.sites import GAMES
from turnery.engine.errors import Refusal
from turnery.site.web import limits
from turnery.site.web.limits import Limits, Rate


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    with Server(folder, [GAMES], rate_limits=True, flags=["--trusted-proxies", 1]) as server:
        yield server


def test_a_rate_refuses_one_key_until_its_window_ends(monkeypatch):
    now, rate, counter = [0.0], Rate("test", 2, 10), Limits()
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    for key in ("ann", "ann", "bob"):
        counter.check(rate, key)
    with pytest.raises(Refusal, match="too much"):
        counter.check(rate, "ann")
    now[0] = 10
    counter.check(rate, "ann")


def test_a_flood_of_commands_is_answered_and_slowed(limited):
    table = limited.table("tally")
    ann, bob = table.players
    socket = bob.socket()
    flood = [socket.emit("act", {"table": table.id}) for _ in range(3 * limits.COMMAND.count)]
    codes = [refusal(socket.answer(number)) for number in flood]
    assert set(codes) == {"malformed", "rate_limited"}
    assert codes.index("rate_limited") >= limits.COMMAND.count - 1
    assert ann.act(table.id) == 2


def test_guests_are_counted_by_the_address_that_the_proxy_saw(limited):
    def ask(forwarded):
        headers = {"X-Forwarded-For": forwarded}
        return limited.anonymous().post("/api/guests", {}, headers=headers).status_code

    claims = [ask(f"198.51.100.{n}, 192.0.2.1") for n in range(limits.GUEST.count + 1)]
    assert claims == [400] * limits.GUEST.count + [429]
    assert ask("192.0.2.2") == 400


def test_refused_registrations_leave_a_club_its_accounts(limited):
    def register(name, password):
        browser = Browser(limited.url, limited.guest())
        headers = {"X-CSRFToken": browser.csrf, "X-Forwarded-For": "192.0.2.20"}
        form = {"name": name, "password": password}
        return lambda: browser.post("/register", data=form, headers=headers).status_code

    assert register("Marlo", "long enough")() == 200
    for mistake in (register("Marlo", "long enough"), register("Nell", "short"), register("", "")):
        assert {mistake() for _ in range(limits.REGISTER.count // 2)} <= {400, 409}
    assert register("Nell", "long enough")() == 200


def test_sockets_per_user(limited):
    guest = limited.guest()
    sockets = [guest.socket() for _ in range(limits.SOCKETS_PER_USER)]
    with pytest.raises(Refused, match="too_many_connections"):
        guest.socket()
    sockets[0].link.close()
    sockets[1].call("lobby")
    assert guest.socket().call("lobby") == {}
    limited.close_sockets()


def test_sockets_per_address(limited):
    def connect(address):
        return limited.anonymous().socket(header={"X-Forwarded-For": address})

    for _ in range(limits.SOCKETS_PER_ADDRESS):
        connect("192.0.2.7")
    with pytest.raises(websocket.WebSocketBadStatusException, match="Too many connections"):
        connect("192.0.2.7")
    assert connect("192.0.2.8").call("lobby") == {}
    limited.close_sockets()


def test_tables_per_socket(limited):
    guest = limited.guest()
    socket, order = guest.socket(), {"game": "tally", "players": 2}
    tables = [guest.ok("/api/tables", order) for _ in range(limits.TABLES_PER_SOCKET + 1)]
    answers = [socket.call("watch", table) for table in tables]
    assert refusal(answers.pop()) == "too_many_connections"
    assert not any("error" in answer for answer in answers)


def test_a_full_gallery_still_admits_players(limited):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    table, each = limited.table("tally"), 250
    for n in range(limits.SPECTATORS_PER_TABLE):
        socket = limited.anonymous().socket(header={"X-Forwarded-For": f"203.0.113.{n // each}"})
        socket.watch(table.id, since=1)
    one_more = limited.anonymous().socket().call("watch", {"table": table.id})
    assert refusal(one_more) == "too_many_connections"
    assert table.players[0].socket().call("watch", {"table": table.id})["seat"] == 1
    limited.close_sockets()


def test_no_rate_limits_lifts_rates_and_counts(served):
    table = served.table("tally")
    sockets = [table.players[0].socket() for _ in range(limits.SOCKETS_PER_USER + 1)]
    for _ in range(limits.CHAT.count + 1):
        assert "id" in sockets[-1].call("chat", {"table": table.id, "text": "again"})
    served.close_sockets()
