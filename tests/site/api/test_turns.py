"""Typed text, restarted turns and reactions, by the JSON API and by sockets."""

import json
import re

import pytest

from support.clients import action, refusal
from support.page_site import act
from support.parley import NO_CLOCK, NOBODY, SPEED, WALL, parley

__all__ = ["parley"]

NEVER = {"state": "Defend", "answer": "never"}


@pytest.fixture(params=["http", "socket"])
def send(request, parley):
    def command(table, seat, name, body):
        player = table.players[seat - 1]
        if request.param == "socket":
            return player.socket().call(name, {"table": table.id, **body})
        return player.post(f"{table.api}/{'actions' if name == 'act' else name}", body).json()

    yield command
    parley.close_sockets()


def test_any_line_arrives_whole_and_a_longer_one_is_refused(parley, send):
    table = parley.table("parley")
    ann = table.players[0]

    def name(words):
        move = {"action": "name", "args": {"colour": "red", "words": words}}
        return send(table, 1, "act", action(ann.picture(table.id), move))

    for words in ["🌙" * 4000, "<b>&amp; {player} ירח e\u0301 \\u0041 \"'", "👩\u200d🚀"]:
        assert "version" in name(words)
        assert ann.picture(table.id)["view"]["words"] == words
    assert "4001 characters, and the limit is 4000" in name("🌙" * 4001)["error"]["message"]
    assert [refusal(name(words)) for words in ("a\nb", " ")] == ["illegal", "illegal"]


def test_a_turn_restarts_once_and_not_from_an_old_picture(parley, send):
    table = parley.table("parley")
    ann, bob = table.players
    assert refusal(send(table, 1, "restart", {})) == "no_undo"
    act(table, 1, "step")
    act(table, 1, "step")
    assert [each.picture(table.id)["can_restart"] for each in (ann, bob)] == [True, False]
    assert refusal(send(table, 2, "restart", {})) == "no_undo"
    assert refusal(send(table, 1, "restart", {"version": 2})) == "stale"
    assert send(table, 1, "restart", {"version": 3, "id": "once"}) == {"version": 4}
    picture = ann.picture(table.id)
    assert (picture["view"]["steps"], picture["can_restart"]) == (0, False)
    act(table, 1, "step")
    assert send(table, 1, "restart", {"version": 3, "id": "once"}) == {"version": 4}
    assert ann.picture(table.id)["view"]["steps"] == 1


def test_a_standing_answer_is_set_at_any_time_and_disturbs_nobody(parley, send):
    table = parley.table("parley", options={SPEED: NO_CLOCK})
    ann, bob = table.players
    act(table, 1, "step")
    before = ann.picture(table.id)
    for _again in range(2):
        assert send(table, 2, "standing", NEVER | {"id": "once"}) == {"version": 3}
    assert ann.picture(table.id) == before | {"version": 3}
    assert bob.picture(table.id)["standing"] == [NEVER | {"title": {"$text": "Walls"}}]
    for body in ({}, NEVER | {"answer": "maybe"}, NEVER | {"state": "Act"}, NEVER | {"state": []}):
        assert refusal(send(table, 2, "standing", body)) == "malformed"
    assert refusal(parley.guest("Cy").post(f"{table.api}/standing", NEVER)) == "spectator"
    act(table, 1, "attack")
    assert ann.picture(table.id)["active"] == [1]


def seen_by_others(site, wall, answer):
    """All that the attacker and a spectator get, live and afterwards, as seat 2 passes."""
    table = site.table("parley", options={WALL: wall})
    viewers = table.players[0], site.anonymous()
    sockets = [
        each.socket().watch(table.id, html=html) for each in viewers for html in (False, True)
    ]
    act(table, 1, "attack")
    assert [each.picture(table.id)["pass_after"] for each in table.players] == [None, 2]
    if answer == "pass":
        act(table, 2, "pass")
    else:
        table.players[1].ok(f"{table.api}/standing", NEVER | {"answer": answer})
    for socket in sockets:
        socket.update(3)
    seen = [socket.events("update") for socket in sockets]
    for path in (
        f"{table.api}/log",
        f"{table.api}/history/3",
        f"/tables/{table.id}/replay/3?step=1",
    ):
        seen += [each.get(path).json() for each in viewers]
    site.close_sockets()
    # How long the test took shows in the clocks, and who has the wall in the options.
    return re.sub(r'"left": {[^}]*}|"100": \d', "", json.dumps(seen).replace(table.id, "T"))


def test_the_others_get_the_same_whoever_could_react_and_however_they_passed(parley):
    holder = seen_by_others(parley, 2, "pass")
    assert "may react" in holder
    for wall, answer in [(NOBODY, "pass"), (2, "never"), (NOBODY, "never"), (NOBODY, "always")]:
        assert seen_by_others(parley, wall, answer) == holder


def test_a_finished_games_replay_keeps_standing_answers_secret(parley):
    table = parley.table("parley")
    ann, bob = table.players
    bob.ok(f"{table.api}/standing", NEVER)
    act(table, 1, "quit")
    for path in (f"{table.api}/history/2?", f"/tables/{table.id}/replay/2?step=1&"):
        for response in ann.get(f"{path}seat=2"), ann.get(f"{path}seat=2".replace("step=1", "")):
            assert response.ok
            assert not re.search("never|standing", response.text)
