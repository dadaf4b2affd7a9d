"""Teams over the JSON API and sockets, and who gets a team's chat."""

import json

import pytest

from support.clients import refusal

SECRET = "pull-on-three"


def said(lines):
    return [(line["channel"], line["text"]) for line in lines]


def heard(socket):
    lines = {line["id"]: line for event in socket.events("chat") for line in event["lines"]}
    return said(lines.values())


@pytest.mark.parametrize("site", ["served", "cluster"])
def test_a_teams_chat_reaches_that_team_alone(request, site):
    found = request.getfixturevalue(site)
    here, there = found if site == "cluster" else (found, found)
    table = here.table("tug", 4)
    ann, bob, cleo, dev = table.players
    people = [cleo, bob, there.guest("Fan"), there.anonymous(), here.admin()]
    clients = [there.visited_by(each) for each in people]
    sockets = [client.socket().watch(table.id) for client in clients]

    ann.ok(f"{table.api}/chat", {"text": SECRET, "channel": "team"})
    line = {"table": table.id, "text": "hold", "channel": "team"}
    assert "id" in dev.socket().call("chat", line)
    ann.ok(f"{table.api}/chat", {"text": "good luck"})
    clients[2].ok(f"{table.api}/chat", {"text": "heave"})
    expected = [
        [("team", SECRET), ("players", "good luck")],
        [("team", "hold"), ("players", "good luck")],
        *[[("spectators", "heave")]] * 3,
    ]
    for socket, lines in zip(sockets, expected, strict=True):
        socket.wait("chat", lambda event, last=lines[-1]: last in said(event["lines"]))
        assert heard(socket) == lines

    table.finish()
    for client, socket, lines in zip(clients, sockets, expected, strict=True):
        assert said(client.get(f"{table.api}/chat?seat=1&channel=team").json()["lines"]) == lines
        assert (
            said(dict(client.get(f"{table.api}/poll").json()["events"])["chat"]["lines"]) == lines
        )
        assert heard(client.socket().watch(table.id, html=True)) == lines
        for path in (table.api, f"{table.api}/log?seat=1", f"/tables/{table.id}/replay?seat=1"):
            assert client.get(path).ok
        got = json.dumps([client.received, socket.events("chat"), socket.raw])
        assert (SECRET in got) == (client is clients[0])
    here.close_sockets()
    there.close_sockets()


def test_a_line_for_a_chat_that_the_speaker_lacks_is_said_nowhere(served):
    playing, waiting = served.table("tug", 4), served.table("tug", 4, start=False)
    silent = served.table("tug", 4, {100: 4})
    fan = served.guest("Fan")
    for table, speaker, channel, code in [
        (playing, fan, "team", "forbidden"),
        (playing, fan, "players", "forbidden"),
        (playing, playing.players[0], "spectators", "forbidden"),
        (playing, playing.players[0], "team-2", "malformed"),
        (playing, playing.players[0], "", "malformed"),
        (playing, playing.players[0], 2, "malformed"),
        (waiting, waiting.players[0], "team", "forbidden"),
        (silent, silent.players[0], "team", "forbidden"),
    ]:
        assert refusal(speaker.post(f"{table.api}/chat", {"text": "x", "channel": channel})) == code
        assert not served.sql("SELECT 1 FROM chat WHERE table_id = :id", id=table.id)


def test_sides_are_shown_and_chosen(each_site):
    ann, bob = each_site.guest("Ann"), each_site.guest("Bob")
    table = ann.ok("/api/tables", {"game": "tug", "players": 4})["table"]
    api, socket = f"/api/tables/{table}", ann.socket().watch(table)
    teams = [
        {"number": 1, "name": "Otters", "seats": [1, 3]},
        {"number": 2, "name": "Herons", "seats": [2, 4]},
    ]
    assert ann.picture(table)["teams"] == teams
    assert bob.get(api, headers={"Accept-Language": "fr"}).json()["teams"][0]["name"] == "Loutres"
    assert ann.ok(f"{api}/join", {"team": 2})["seat"] == 2
    socket.wait("table", lambda summary: summary["seat"] == 2)
    assert bob.ok(f"{api}/join", {"team": 2})["seat"] == 4
    assert refusal(ann.post(f"{api}/bots", {"team": 2})) == "full"
    assert refusal(bob.post(f"{api}/join", {"team": True})) == "malformed"
    ann.ok(f"{api}/bots", {"team": 1})
    ann.ok(f"{api}/bots")
    seat = ann.ok(f"{api}/shuffle")["seat"]
    assert ann.ok(f"{api}/swap", {"seat": seat, "with": 3})["seat"] == 3
    ann.ok(f"{api}/start")
    assert socket.update(1)["seat"] == 3
    picture = bob.picture(table)
    assert (picture["teams"], picture["team_chat"]) == (teams, True)


def test_drawn_sides_are_known_from_the_start_on(served):
    table = served.table("tug", 4, {100: 1}, start=False)
    assert (table.picture()["teams"], table.picture()["teams_drawn"]) == (None, True)
    assert "draws its teams" in table.players[0].get(f"/tables/{table.id}").text
    table.players[0].ok(f"{table.api}/start")
    picture = table.finish()
    for entry in picture["result"]:
        assert entry["seat"] in picture["teams"][entry["team"] - 1]["seats"]
    assert "teams" not in served.table("tug", 4, {100: 3}).picture()
