"""The inbox, the way to the next table, and the API's routes about the caller."""

import time

import pytest

from support.visitors import site  # noqa: F401
from turnery.tables.speeds import DAY

DAILY = {"option-200": 10}


def test_the_api_lists_my_tables_and_notices(site):
    ann, bob = site.guest("Ann"), site.guest("Bob")
    table = site.playing(ann, bob, **DAILY)
    assert ann.get("/api/me").json == {"user": ann.user.id, "name": "Ann"}
    [anns], [bobs] = (each.get("/api/me/tables").json for each in (ann, bob))
    assert (anns["table"], anns["my_turn"], bobs["my_turn"]) == (table, True, False)
    assert (anns["deadline"], bobs["deadline"]) == (pytest.approx(time.time() + DAY, abs=600), None)
    assert "Due in 24 hours" in ann.read("/") and "Due in 24 hours" in bob.read("/")

    site.act(table, ann, "light")
    told = [(each["kind"], each["table"]) for each in bob.get("/api/me/notices").json]
    assert told == [("turn", table), ("started", table)]
    ann.api(f"/api/tables/{table}/resign")
    [[lost], [won]] = (each.get("/api/me/notices").json for each in (ann, bob))
    assert (lost["title"], won["title"]) == ("You lost at Lanterns", "You won at Lanterns")
    assert bob.get("/api/me/tables").json == [] and not won["read"]
    bob.api("/api/me/notices/read")
    assert bob.get("/api/me/notices").json[0]["read"]
    for path in ("/api/me", "/api/me/tables", "/api/me/notices"):
        assert site.visitor().get(path).json["error"]["code"] == "unauthorized"


def test_next_table_goes_round_those_that_wait(site):
    ann, bob = site.guest("Ann"), site.guest("Bob")
    tables = [site.playing(ann, bob, **DAILY) for _ in range(3)]
    led_to = [ann.get(f"/next-table?after={table}").location for table in tables]
    assert sorted(led_to) == sorted(f"/tables/{table}" for table in tables)
    assert all(table not in path for table, path in zip(tables, led_to, strict=True))
    assert ann.get(f"/notices/status?page=/tables/{tables[0]}").json["waiting"] == 2
    assert bob.get("/next-table").location == "/"
