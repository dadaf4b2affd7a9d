"""Each kind of bad action gets the same answer by HTTP and by socket, and changes nothing."""

import pytest

from support.clients import action, at_once, refusal

D3 = {"action": "play", "args": {"square": "d3"}}
ADD = {"action": "add", "args": {"amount": 1}}


@pytest.fixture(params=["http", "socket"])
def send(request):
    def by_http(client, table, body, name="act"):
        return client.post(f"{table.api}/{'actions' if name == 'act' else name}", body).json()

    def by_socket(client, table, body, name="act"):
        return client.socket().call(name, {"table": table.id, **body})

    return by_http if request.param == "http" else by_socket


def test_bad_actions_change_nothing(each_site, send):
    table = each_site.table("reversi")
    ann, bob = table.players
    before = ann.picture(table.id)
    good = action(before, D3)
    cases = [
        (ann, {key: good[key] for key in good if key != missing}, "malformed")
        for missing in ("action", "args", "id", "prompt")
    ]
    cases += [
        (ann, good | {"action": 7}, "malformed"),
        (ann, good | {"args": ["d3"]}, "malformed"),
        (ann, good | {"args": {"square": 3}}, "malformed"),
        (ann, good | {"args": {"square": "d3", "also": 1}}, "malformed"),
        (ann, good | {"id": 1}, "malformed"),
        (ann, good | {"id": "x" * 5000}, "malformed"),
        (ann, good | {"action": "__init__"}, "unknown_action"),
        (ann, good | {"args": {"square": "a1"}}, "illegal"),
        (ann, good | {"prompt": "other"}, "stale"),
        (ann, good | {"prompt": None}, "stale"),
        (bob, good, "not_your_turn"),
        (bob, good | {"prompt": None}, "not_your_turn"),
        (each_site.guest(), good, "spectator"),
        (each_site.anonymous(), good, "unauthorized"),
    ]
    for client, body, code in cases:
        assert refusal(send(client, table, body)) == code, body
    after = ann.picture(table.id)
    assert {**after, "clocks": None} == {**before, "clocks": None}
    assert send(ann, table, good) == {"version": 2}, "a refusal does not use up its id"


def test_a_repeated_action_gets_its_first_answer(each_site, send):
    table = each_site.table("reversi")
    ann, bob = table.players
    body = action(ann.picture(table.id), D3)
    assert at_once(*[lambda: send(ann, table, body)] * 4) == [{"version": 2}] * 4
    reply = action(bob.picture(table.id), id=body["id"])
    assert send(bob, table, reply) == {"version": 3}, "ids belong to a seat"
    assert send(ann, table, body) == {"version": 2}
    assert table.picture()["version"] == 3


def test_the_last_action_can_be_repeated_after_the_end(each_site, send):
    table = each_site.table("tally")
    body = action(table.picture(), {"action": "stop", "args": {}})
    assert [send(table.players[0], table, body) for _ in range(2)] == [{"version": 2}] * 2
    assert refusal(send(table.players[0], table, body | {"id": "new"})) == "finished"


def test_crossed_actions_from_one_seat_count_once(each_site, send):
    table = each_site.table("tally")
    ann, picture = table.players[0], table.picture()
    answers = at_once(*[lambda: send(ann, table, action(picture, ADD))] * 3)
    assert answers.count({"version": 2}) == 1
    assert [refusal(answer) for answer in answers if "error" in answer] == ["stale"] * 2


def test_a_doubled_or_late_undo_takes_back_one_step(each_site, send):
    table = each_site.table("tally")
    ann = table.players[0]
    ann.act(table.id, ADD)
    seen = ann.act(table.id, ADD)
    undo = {"id": "oops", "version": seen}
    assert send(ann, table, undo, "undo") == send(ann, table, undo, "undo") == {"version": 4}
    assert refusal(send(ann, table, {"version": seen}, "undo")) == "stale"
    assert table.picture()["view"]["total"] == 1


def test_a_doubled_chat_line_is_said_once(each_site, send):
    table = each_site.table("tally")
    ann, line = table.players[0], {"text": "hi", "id": "first"}
    assert send(ann, table, line, "chat") == send(ann, table, line, "chat")
    assert len(ann.get(f"{table.api}/chat").json()["lines"]) == 1


def test_an_action_sent_to_the_wrong_table_is_refused(each_site, send):
    mine, theirs = each_site.table("reversi"), each_site.table("reversi")
    assert refusal(send(mine.players[0], theirs, action(mine.picture()))) == "spectator"
    assert mine.picture()["version"] == theirs.picture()["version"] == 1


def test_the_address_names_the_table_not_the_body(each_site):
    named, other = each_site.table("reversi"), each_site.table("reversi")
    named.players[0].ok(f"{named.api}/actions", action(named.picture(), table=other.id))
    assert (named.picture()["version"], other.picture()["version"]) == (2, 1)
