"""`turnery dev` as a process, and who may reach it."""

import json
import re
import socket
import subprocess
import sys

import pytest
import requests
from click.testing import CliRunner

from support.clients import wait_until
from support.server import Server
from support.studios import Studio, edit
from turnery.cli import main
from turnery.studio.dev.commands import COMMANDS
from turnery.testing import Table


def test_it_starts_on_a_broken_game_follows_saves_and_stops_on_ctrl_c(game):
    line = edit(game / "game.py", "import turnery\n", "import turnip\n")
    with Studio(game.parent, "--players=3", "--option", "100=3", "--seed=rain") as studio:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+", studio.url)
        assert f"game.py:{line}" in studio.snapshot()["html"]
        edit(game / "game.py", "import turnip\n", "import turnery\n")
        wait_until(lambda: len(studio.snapshot()["seats"]) == 4)
        setup = studio.get("/record.json").json()["setup"]
        assert (setup["seed"], setup["options"]["100"]) == ("rain", 3)

        # Many editors write a copy, and then rename it.
        copy = game / "view.html.tmp"
        copy.write_text("<p>Renamed</p>")
        copy.replace(game / "view.html")
        wait_until(lambda: "<p>Renamed</p>" in studio.snapshot()["seats"]["0"]["update"]["page"])
        assert studio.interrupt() == 0


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["nowhere"], "nowhere is neither a folder"),
        (["--players=9"], "not 9"),
        (["--option=100"], "ID=VALUE"),
        (["--option=100=4"], "not a value of option 100"),
        (["--at=2"], "--at needs --record"),
        (["--record=game.json", "--seed=2"], "has its own"),
        (["--record=game.json", "--at=2"], "no step 2"),
        (["--record=pyproject.toml"], "pyproject.toml: "),
        (["reversi", "--record=game.json"], "a record of kites"),
    ],
)
def test_bad_flags_are_refused(game, monkeypatch, flags, reason):
    monkeypatch.chdir(game.parent)
    Table(game).save("game.json")
    result = CliRunner().invoke(main, ["dev", "--port=0", *flags])
    assert result.exit_code != 0 and reason in result.output


def test_a_port_in_use_is_named(game):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["dev", str(game), f"--port={port}"])
    assert f"cannot listen on port {port}" in result.output


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example", "Origin": "http://localhost.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_pages_can_neither_read_nor_order(desk, headers):
    for path in ("/snapshot", "/record.json", "/seats/1"):
        assert desk.client.get(path, headers=headers).status_code in (400, 403)
    assert desk.client.post("/orders/play", json={}, headers=headers).status_code in (400, 403)
    assert "Step 1 of 1" in desk.text


def test_other_pages_can_neither_post_forms_nor_frame_it(desk):
    assert desk.client.post("/orders/play", data="{}", content_type="text/plain").status_code == 415
    assert "frame-ancestors 'self'" in desk.client.get("/").headers["Content-Security-Policy"]


def test_the_site_offers_none_of_it_but_its_exports_open_here(game, desk, tmp_path):
    with Server(tmp_path / "site", games=[game]) as server:
        for path in ("/snapshot", "/record.json", "/seats/1", "/seats/1/result"):
            assert desk.client.get(path).status_code == 200
            assert requests.get(server.url + path, timeout=60).status_code == 404
        table = server.table("kites")
        picture = table.play(4)
        player = {"Authorization": f"Bearer {table.players[0].token}"}
        for name in COMMANDS:
            answer = requests.post(
                f"{server.url}/orders/{name}", json={}, headers=player, timeout=60
            )
            assert answer.status_code == 404
        for action in ("debug_shorten_the_pile", "shorten_the_pile"):
            move = {
                "action": action,
                "args": {"keep": 0},
                "prompt": picture["prompt"],
                "id": action,
            }
            url = f"{server.url}{table.api}/actions"
            answer = requests.post(url, json=move, headers=player, timeout=60)
            assert answer.json()["error"]["code"] == "unknown_action"
        export = ["export", table.id, "--data", str(server.data), "-o", str(tmp_path / "bug.json")]
        assert CliRunner().invoke(main, export).exit_code == 0

    with Studio(tmp_path, "kites", "--record=bug.json", "--at=3") as studio:
        assert "Step 3 of 5" in studio.snapshot()["html"]
        studio.order("go", version=5)
        assert (
            studio.get("/record.json").json()["steps"][-1]["state"]["game"]["row"]
            == (picture["view"]["row"])
        )
    assert desk.order("open", text=(tmp_path / "bug.json").read_text()) == {"version": 5}


def test_the_site_does_not_even_import_it():
    program = "import json, sys, turnery.site.server.run; print(json.dumps([*sys.modules]))"
    modules = json.loads(subprocess.check_output([sys.executable, "-c", program], timeout=120))
    assert "turnery.site.app" in modules
    assert [name for name in modules if name.startswith("turnery.studio")] == []
