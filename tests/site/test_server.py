"""`turnery serve` as an operator meets it."""

import json
import os
import re
import socket
import stat
import subprocess
import sys

import pytest
import requests

from support.clients import PATIENCE, Browser, action, refusal, wait_until
from support.databases import fresh_postgres
from support.relay import Relay
from support.server import Server
from support.sites import GAMES

ADD = {"action": "add", "args": {"amount": 1}}


def complaint(folder, *flags, **variables):
    """What `turnery serve` says as it refuses to start."""
    ended = subprocess.run(
        [sys.executable, "-m", "turnery", "serve", *map(str, flags)],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE,
    )
    assert ended.returncode != 0
    assert "Traceback" not in ended.stderr
    return ended.stderr


def test_several_workers_need_redis(tmp_path):
    assert "need --redis" in complaint(tmp_path, "--port", 0, TURNERY_WORKERS="2")


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on 127.0.0.1 is already in use" in complaint(tmp_path, "--port", port)


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"postgresql://ann:hunter2@127.0.0.1:{unanswered.getsockname()[1]}/site"
        said = complaint(tmp_path, "--port", 0, "--database", url)
    assert "database is unavailable" in said
    assert "hunter2" not in said


def test_a_public_url_with_a_path_is_refused(tmp_path):
    assert "a scheme and a host only" in complaint(tmp_path, "--public-url", "https://a.test/x")


def test_a_restart_keeps_games_logins_ids_and_the_key(tmp_path, database_url):
    database = database_url if database_url.startswith("postgres") else None
    with Server(tmp_path, [GAMES], database) as server:
        table = server.table("tally")
        ann = table.players[0]
        body = action(table.picture(), ADD)
        assert ann.socket().act(table.id, body) == {"version": 2}
        browser = Browser(server.url, ann)
        server.kill()
        server.start()
        assert ann.socket().act(table.id, body) == {"version": 2}
        answer = browser.post(f"{table.api}/actions", json=action(table.picture(), ADD))
        assert answer.json() == {"version": 3}
        if not database:
            assert stat.S_IMODE((server.data / "secret_key").stat().st_mode) == 0o600


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_answers_what_is_under_way(tmp_path, request, workers):
    redis = request.getfixturevalue("redis_url") if workers > 1 else None
    with Server(tmp_path, [GAMES], redis=redis, workers=workers) as server:
        table = server.table("tally")
        ann = table.players[0]
        body = json.dumps(action(table.picture(), ADD)).encode()
        watcher = table.players[1].socket().watch(table.id)
        with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as slow:
            head = f"POST {table.api}/actions HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\n"
            head += f"Authorization: Bearer {ann.token}\r\nContent-Length: {len(body)}\r\n\r\n"
            slow.sendall(head.encode())
            assert b"100 Continue" in slow.recv(100)
            server.process.terminate()
            wait_until(lambda: '"Stopping"' in server.log())
            slow.sendall(body)
            assert slow.makefile("rb").read().endswith(b'{"version":2}\n')
        if workers == 1:  # another worker may have said goodbye by now
            assert watcher.update(2)["view"]["total"] == 1
        assert watcher.wait("goodbye") == {"reason": "restart"}
        assert server.process.wait(PATIENCE) == 0
        assert "Traceback" not in server.log()


def test_a_dead_database_gives_errors_not_acknowledgements(tmp_path):
    with (
        fresh_postgres() as url,
        Relay(url) as database,
        Server(tmp_path, [GAMES], database.url) as server,
    ):
        table = server.table("tally")
        ann = table.players[0]
        live, body = ann.socket().watch(table.id), action(table.picture(), ADD)
        database.cut()
        assert refusal(live.act(table.id, body)) == "unavailable"
        assert ann.post(f"{table.api}/actions", body).status_code == 503
        assert server.anonymous().get("/healthz").status_code == 503
        assert len(live.events("update")) == 1
        database.mend()
        wait_until(lambda: live.act(table.id, body) == {"version": 2})
        assert live.update(2)["view"]["total"] == 1
        assert "Traceback" not in server.log()


def test_logs_name_table_and_move_and_metrics_are_not_public(tmp_path):
    with Server(tmp_path, [GAMES], flags=["--metrics", "0", "--log-level", "debug"]) as server:
        table = server.table("tally")
        ann = table.players[0]
        ann.socket().watch(table.id)
        ann.act(table.id, ADD)
        lines = [json.loads(line) for line in server.log().splitlines() if "serving at" not in line]
        [move] = [line for line in lines if line["message"] == "act"]
        assert (move["table"], move["move"], move["user"]) == (table.id, 2, ann.user)
        assert ann.token not in server.log()

        assert ann.get("/metrics").status_code == 404
        address = re.search(r"Metrics are at (http://127.0.0.1:\d+/metrics)", server.log())[1]
        metrics = requests.get(address, timeout=PATIENCE).text
        assert 'turnery_command_seconds_count{command="act"} 1.0' in metrics
        assert "turnery_sockets 1.0" in metrics
