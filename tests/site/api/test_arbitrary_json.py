"""Whatever JSON arrives, the answer is a success or a refusal: never a 500 or a traceback."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.clients import refusal
from turnery.site.table.commands import COMMANDS

QUICK = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
FIELDS = "action args id prompt version seat agree text name game players options private"
FIELDS += " spectators since html moves language square amount 100 200"
WORDS = ["play", "add", "d3", "1", "reversi", "fr", "", "\0", "\ud800", "$text", "{name}"]
KEYS = st.sampled_from(FIELDS.split()) | st.text(max_size=4)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 3)
    | st.integers()
    | st.floats()
    | st.sampled_from(WORDS)
    | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
# Mostly right, so that one wrong field gets past the first checks.
PLAUSIBLE = {"action": "play", "args": {"square": "a1"}, "id": "x", "prompt": "1", "seat": 2}
PLAUSIBLE |= {"text": "hi", "name": "Ann", "game": "reversi", "players": 2}
BODIES = st.dictionaries(KEYS, JSON, max_size=3).map(lambda wrong: PLAUSIBLE | wrong)
NAMES = ["act"] * 6 + sorted(set(COMMANDS) - {"leave", "resign"})


@pytest.mark.slow
def test_the_api_survives_any_json(each_site):
    table, logged = each_site.table("reversi"), len(each_site.log())
    paths = [f"{table.api}/{'actions' if name == 'act' else name}" for name in NAMES]

    @QUICK
    @given(st.sampled_from([*paths, "/api/guests", *["/api/tables"] * 4]), BODIES | JSON)
    def post(path, body):
        response = table.players[0].post(path, data=json.dumps(body))
        assert response.ok or refusal(response)

    post()
    assert "Traceback" not in each_site.log()[logged:]


def test_the_api_survives_any_query(each_site):
    table, logged = each_site.table("reversi"), len(each_site.log())
    values = st.text(max_size=6) | st.integers(-3, 3) | st.integers()
    names = st.sampled_from(["seat", "before", "after", "since", "chat", "html"])

    @settings(QUICK, max_examples=60)
    @given(
        st.sampled_from(["log", "chat", "poll", "history/1", "history/1e9", f"history/{2**70}"]),
        st.dictionaries(names, values, max_size=2),
    )
    def get(path, query):
        response = table.players[0].get(f"{table.api}/{path}", params=query)
        assert response.ok or refusal(response)

    get()
    assert "Traceback" not in each_site.log()[logged:]


@pytest.mark.slow
def test_the_socket_answers_any_json(each_site):
    table, logged = each_site.table("reversi"), len(each_site.log())
    socket = table.players[0].socket()
    events = st.sampled_from([*NAMES, *["watch"] * 4, "unwatch", "lobby", "connect", "disconnect"])
    addressed = BODIES.map(lambda body: {"table": table.id} | body)

    @settings(QUICK, max_examples=300)
    @given(st.tuples(events, addressed) | st.tuples(events | JSON, JSON) | JSON)
    def emit(event):
        # The space keeps a number from being read as more digits of the event's own.
        answer = socket.answer(socket.emit_text(" " + json.dumps(event)))
        assert "error" not in answer or refusal(answer) != "internal"

    emit()
    assert socket.call("watch", {"table": table.id})["seat"] == 1
    assert "Traceback" not in each_site.log()[logged:]
