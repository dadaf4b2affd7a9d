"""The JSON API, from making a guest to reading a finished game."""

import pytest

from support.clients import LOGIN_COOKIE, Browser, action, refusal, wait_until
from turnery.views.i18n.translations import translator

PASS, STOP = ({"action": name, "args": {}} for name in ("pass", "stop"))
ADD = {"action": "add", "args": {"amount": 1}}


def test_health_and_games(each_site):
    visitor = each_site.anonymous()
    assert visitor.get("/healthz").status_code == 200
    reversi = {"game": "reversi", "name": "Reversi", "players": [2], "status": "available"}
    assert reversi in visitor.get("/api/games").json()


def test_guests_may_share_a_name(each_site):
    one, other = each_site.guest("Zoë"), each_site.guest("Zoë")
    assert one.user != other.user
    assert one.token != other.token


def test_a_table_fills_and_starts(each_site):
    ann, bob, late = (each_site.guest(name) for name in ("Ann", "Bob", "Late"))
    table = ann.ok("/api/tables", {"game": "reversi", "players": 2})["table"]
    api = f"/api/tables/{table}"
    picture = ann.picture(table)
    assert (picture["status"], picture["version"], picture["seat"]) == ("open", 0, 1)
    assert (picture["moves"], picture["log"], picture["active"]) == ([], [], [])
    assert refusal(ann.post(f"{api}/start")) == "not_full"
    assert bob.ok(f"{api}/join")["seat"] == 2
    assert refusal(late.post(f"{api}/join")) == "full"
    assert refusal(bob.post(f"{api}/start")) == "not_host"
    ann.ok(f"{api}/start")
    assert refusal(late.post(f"{api}/join")) == "started"

    picture = ann.picture(table)
    assert (picture["status"], picture["active"]) == ("playing", [1])
    assert {"action": "play", "args": {"square": "d3"}} in picture["moves"]
    assert [seat["name"] for seat in picture["seats"]] == ["Ann", "Bob"]
    for waiting in (bob, late, each_site.anonymous()):
        assert (waiting.picture(table)["moves"], waiting.picture(table)["prompt"]) == ([], None)


def test_a_game_against_a_bot_reaches_a_result(each_site):
    picture = each_site.table("reversi", bots=1).finish()
    assert [row["seat"] for row in sorted(picture["result"], key=lambda r: r["seat"])] == [1, 2]
    assert max(picture["result"], key=lambda row: row["score"])["rank"] == 1
    assert (picture["active"], picture["moves"]) == ([], [])


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({}, "malformed"),
        ({"game": "chess", "players": 2}, "unknown_game"),
        ({"game": "reversi", "players": "2"}, "malformed"),
        ({"game": "reversi", "players": True}, "malformed"),
        ({"game": "reversi", "players": 2, "options": [1]}, "malformed"),
        ({"game": "reversi", "players": 2, "options": {"100": 77}}, "bad_options"),
        ({"game": "reversi", "players": 2, "private": "yes"}, "malformed"),
    ],
)
def test_a_bad_order_makes_no_table(served, body, code):
    guest = served.guest()
    assert refusal(guest.post("/api/tables", body)) == code
    assert not served.sql("SELECT id FROM tables WHERE host = :user", user=guest.user)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (b"{", "malformed"),
        (b"[]", "malformed"),
        (b"\xff\xfe\xfd", "malformed"),
        (b'{"name": NaN}', "malformed"),
        (b'{"name": "a\\u0000"}', "malformed"),
        (b'{"name": "\\ud800"}', "malformed"),
        (b'{"name": "a", "n": ' + b"9" * 5000 + b"}", "malformed"),
        (b"[" * 30_000, "malformed"),
        (b'{"name": "a", "x": ' + b"[" * 17 + b"]" * 17 + b"}", "malformed"),
        (b'{"name": "' + b"a" * 70_000 + b'"}', "too_large"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_unreadable_bodies_are_refused(each_site, text, code):
    assert refusal(each_site.anonymous().post("/api/guests", data=text)) == code


def test_a_chunked_body_has_the_same_limit(served):
    chunks = iter([b'{"name": "a"}', b" " * 70_000])
    assert refusal(served.anonymous().post("/api/guests", data=chunks)) == "too_large"


def test_wrong_tokens_and_addresses(each_site):
    table = each_site.table("tally")
    assert each_site.client("forged").get(table.api).status_code == 401
    assert refusal(each_site.anonymous().post(f"{table.api}/join")) == "unauthorized"
    for path in ("/api/tables/nosuchtable", "/api/tables/%00", "/api/tables/é", "/api/nothing"):
        assert refusal(table.players[0].get(path)) == "not_found"


def test_a_cookie_needs_the_csrf_token(served):
    table = served.table("tally")
    ann = table.players[0]
    browser, body = Browser(served.url, ann), action(ann.picture(table.id))
    assert refusal(browser.post(f"{table.api}/actions", json=body, headers={})) == "csrf"
    assert browser.post(f"{table.api}/actions", json=body).json() == {"version": 2}
    assert served.anonymous().get(table.api, cookies={LOGIN_COOKIE: ann.token}).json()["seat"] == 1


def test_limited_statistics_are_for_admins(each_site):
    table = each_site.table("tally")
    ann = table.players[0]
    ann.act(table.id, ADD)
    assert "statistics" not in ann.picture(table.id)
    ann.act(table.id, STOP)

    def values(client):
        return {s["key"]: s["value"] for s in client.picture(table.id)["statistics"]["table"]}

    assert values(ann)["steps"] == 1
    assert "internal" not in values(ann)
    assert values(each_site.admin())["internal"] == 7


def test_history_opens_other_seats_only_at_the_end(each_site):
    table = each_site.table("tally")
    ann, bob = table.players
    outsider = each_site.anonymous()
    password = ann.picture(table.id)["view"]["players"][0]["password"]
    ann.act(table.id, ADD)
    assert ann.get(f"{table.api}/history/1").json()["view"]["total"] == 0
    for path in ("history/1?", "log?"):
        assert password in ann.get(f"{table.api}/{path}").text
        for other in (bob, outsider):
            assert password not in other.get(f"{table.api}/{path}").text
            assert refusal(other.get(f"{table.api}/{path}seat=1")) == "forbidden"
    for version in (0, 3, -1):
        assert refusal(ann.get(f"{table.api}/history/{version}")) == "not_found"

    ann.act(table.id, STOP)
    assert password in outsider.get(f"{table.api}/history/1?seat=1").text
    assert refusal(outsider.get(f"{table.api}/history/1?seat=3")) == "not_found"


@pytest.mark.parametrize("closed", [{"private": True}, {"spectators": False}])
def test_a_closed_table_is_closed_at_every_door(each_site, closed):
    table = each_site.table("tally", start=False, **closed)
    outsider = each_site.guest()
    early = outsider.socket().watch(table.id)
    table.players[0].ok(f"{table.api}/start")

    assert early.wait("closed")["error"]["code"] == "forbidden"
    table.players[0].act(table.id, PASS)
    table.players[0].ok(f"{table.api}/chat", {"text": "just us"})
    assert [update["version"] for update in early.events("update")] == [0]
    assert "just us" not in "".join(early.raw)
    for visitor in (outsider, each_site.anonymous()):
        for path in ("", "/log", "/history/1", "/chat", "/poll"):
            assert refusal(visitor.get(table.api + path)) == "forbidden"
        assert visitor.get(f"/tables/{table.id}").status_code == 403
        assert refusal(visitor.socket().call("watch", {"table": table.id})) == "forbidden"
    assert refusal(outsider.post(f"{table.api}/chat", {"text": "hello"})) == "forbidden"
    assert each_site.admin().picture(table.id)["seat"] is None


def test_leaving_resigning_and_abandoning(each_site):
    table = each_site.table("tally", players=3)
    ann, bob, cleo = table.players
    ann.ok(f"{table.api}/leave")
    wait_until(lambda: bob.picture(table.id)["moves"])
    assert refusal(ann.post(f"{table.api}/leave")) == "seat_left"
    bob.ok(f"{table.api}/abandon")
    assert cleo.picture(table.id)["abandon"] == [2]
    bob.ok(f"{table.api}/abandon", {"agree": False})
    assert cleo.ok(f"{table.api}/abandon")["status"] == "playing"
    assert bob.ok(f"{table.api}/resign")["status"] == "finished"
    assert [row["seat"] for row in table.picture()["result"] if row["rank"] == 1] == [3]


def test_polling_brings_what_a_socket_would(each_site):
    table = each_site.table("tally")
    ann, bob = table.players

    def poll(query):
        return dict(bob.get(f"{table.api}/poll?{query}").json()["events"])

    assert "update" not in poll("since=1")
    ann.act(table.id, ADD)
    line = ann.ok(f"{table.api}/chat", {"text": "hello"})["id"]
    events = poll("since=1")
    assert (events["update"]["version"], events["update"]["full"]) == (2, True)
    assert "Total: 1" in str(events["update"])
    assert events["presence"]["online"] == [2]
    assert [said["text"] for said in events["chat"]["lines"]] == ["hello"]
    assert poll(f"since=2&chat={line}")["chat"]["lines"] == []


def test_refusals_are_in_the_readers_language(served):
    table = served.table("tally")
    body = action(table.picture())
    answers = [
        table.players[1].post(f"{table.api}/actions", body, headers={"Accept-Language": language})
        for language in ("en", "fr")
    ]
    english, french = (answer.json()["error"]["message"] for answer in answers)
    assert english == "It is not your turn"
    assert french == translator("fr").gettext(english)


def test_an_unusable_name_is_a_bad_request(served):
    answer = served.anonymous().post("/api/guests", {"name": " "})
    assert (answer.status_code, refusal(answer)) == (400, "bad_name")
