"""A game that says `"bots": false` gets none, whichever way one is asked for."""

import json
import shutil

import pytest

from support.visitors import GAMES, open_site, text_of
from turnery.engine.errors import Refusal

REASON = "This game seats no bots: every seat needs a person."


def forbid_bots(folder):
    path = folder / "games" / "lanterns" / "gameinfos.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"bots": False}))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("no_bots")
    shutil.copytree(GAMES, folder / "games")
    forbid_bots(folder)
    with open_site(folder, bundled=True) as opened:
        yield opened


def test_no_page_offers_a_bot(site):
    host = site.guest()
    for path in ("/", "/games/lanterns"):
        assert "/games/lanterns/bots" not in host.get(path).text
        assert "People only, no bots" in host.read(path)
    assert "Seat a bot" not in host.read(f"/tables/{host.create()}")
    games = {game["game"]: game for game in host.get("/api/games").json}
    assert games["lanterns"]["bots"] is False
    assert "bots" not in games["reversi"]


def test_the_forms_and_the_api_say_why_not(site):
    host = site.guest()
    table = host.create()
    for path in ("/games/lanterns/bots", f"/tables/{table}/bots"):
        assert REASON in text_of(host.submit(path))
    answer = host.api(f"/api/tables/{table}/bots")
    assert answer.status_code == 409
    assert "no_bots" in answer.text and REASON in answer.text
    assert [len(each.seats) for each in site.tables.lists.my_tables(host.user.id)] == [1]


def test_a_table_without_a_host_seats_none(site):
    with pytest.raises(Refusal, match=REASON):
        site.tables.lobby.start_new("lanterns", [site.guest().user.id, None])


def test_a_bot_that_sat_down_before_the_game_changed_must_go(tmp_path):
    with open_site(tmp_path) as before:
        host = before.guest()
        user, table = host.user.id, host.create()
        host.do(f"/tables/{table}/bots")
    forbid_bots(tmp_path)
    with open_site(tmp_path) as after:
        with pytest.raises(Refusal, match=REASON):
            after.tables.lobby.start(table, user)
        after.tables.lobby.remove_bot(table, user, 2)
        after.tables.lobby.join(table, after.guest().user.id)
        assert after.tables.lobby.start(table, user).status == "playing"
