"""Today's release opens each stored site, on SQLite and moved to PostgreSQL, and plays on."""

import json
import re
from contextlib import ExitStack

import pytest

from releases import stored
from support.databases import fresh_postgres
from support.members import Member
from support.server import Server, Table
from support.short_games import SHORT_GAMES
from turnery.modules import Catalog
from turnery.modules.records import Record
from turnery.testing import replay

each_folder = pytest.mark.parametrize("folder", stored.folders(), ids=lambda folder: folder.name)


@each_folder
@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_stored_site_reads_back_and_plays_on(tmp_path, folder, kind):
    contents = stored.restore(folder, tmp_path / "data")
    with ExitStack() as stack:
        url = stack.enter_context(fresh_postgres()) if kind == "postgres" else None
        if url:
            stored.turnery("move-database", "--data", tmp_path / "data", "--database", url)
        server = stack.enter_context(Server(tmp_path, database=url))
        people = [server.client(token) for token in contents["tokens"]]
        member = Member(server, "/login", **contents["login"])

        check_records(member, contents)
        for table, expected in contents["tables"].items():
            check_table(people[0], table, expected)
        if "tournaments" in contents:  # since release 2
            check_club(server, people[:4], contents)
        move = contents["last_move"]
        assert server.client(move["token"]).ok(move["path"], move["body"]) == move["answer"]

        for table, expected in contents["tables"].items():
            if expected["status"] == "open":
                newcomer = server.guest()
                newcomer.ok(f"/api/tables/{table}/join")
                people[0].ok(f"/api/tables/{table}/start")
                assert Table(table, [people[0], newcomer], server.url).play(2)["version"] == 3
            elif expected["status"] == "playing":
                seated = [person for person in people if person.picture(table)["seat"]]
                assert Table(table, seated, server.url).finish()["result"]
            if expected["status"] != "open":
                check_replay(member, table, people[0].picture(table)["version"])
        faults = "SELECT traceback FROM failures WHERE traceback NOT LIKE '%took over%'"
        assert not server.sql(faults)


def check_records(member, contents):
    preference, wiki = contents["preference"], contents["wiki"]
    menu = rf'data-preference="{preference["id"]}".*?<option value="(\d+)"[^>]* selected'
    assert re.search(menu, member.read(preference["page"]), re.S)[1] == str(preference["value"])
    assert wiki["text"] in member.read(wiki["page"])
    assert wiki["summary"] in member.read(f"{wiki['page']}/history")
    assert contents["ratings"]
    for game, user, rating in contents["ratings"]:
        assert f">{rating}<" in member.read(f"/players/{user}/{game}")
        assert f">{rating}<" in member.read(f"/leaderboards/{game}")


def check_club(server, people, contents):
    assert [*map(stored.inbox, people)] == contents["inboxes"]
    assert [*map(stored.blocked, people)] == contents["blocks"]
    join = f"/api/tables/{contents['invitation']['table']}/join"
    assert server.guest().post(join).json()["error"]["code"] == "full"
    assert server.client(contents["invitation"]["token"]).ok(join)["seat"] == 2
    for tournament, expected in contents["tournaments"].items():
        assert stored.tournament(people[0], tournament) == expected
        if expected["status"] == "playing":
            stored.play_round(server, people, tournament, len(expected["rounds"]))
        assert stored.tournament(people[0], tournament)["status"] == "finished"


def check_table(client, table, expected):
    seen, expected = stored.essentials(client, table), dict(expected)
    for part in ("statistics", "options"):  # a later release may add some
        assert expected.pop(part, {}).items() <= seen.pop(part, {}).items()
    assert seen == expected
    picture = client.picture(table)
    assert (picture["broken"], picture["late"]) == (False, [])
    assert client.get(f"/tables/{table}").ok


def check_replay(member, table, last):
    assert member.read(f"/tables/{table}/result").strip()
    assert "t-broken" not in member.read(f"/tables/{table}/replay?move={last}&seat=0")
    for version in range(1, last + 1, 1 + last // 12):
        update = member.read(f"/tables/{table}/replay/{version}?step=1")
        assert json.loads(update)["version"] == version
        assert "t-broken" not in update


@pytest.mark.slow
@each_folder
def test_an_exported_record_still_replays_and_matches_a_new_export(tmp_path, folder):
    contents = stored.restore(folder, tmp_path / "data")
    assert replay(folder / stored.RECORD).finished
    export = stored.turnery("export", contents["exported"], "--data", tmp_path / "data")
    assert Record.from_json(json.loads(export)) == Record.read(folder / stored.RECORD)


def test_the_newest_site_has_every_bundled_game_running_and_finished(tmp_path):
    tables = stored.restore(stored.folders()[-1], tmp_path / "data")["tables"].values()
    for status in ("playing", "finished"):
        games = {table["game"] for table in tables if table["status"] == status}
        assert games == set(SHORT_GAMES) == set(Catalog(()).games)
