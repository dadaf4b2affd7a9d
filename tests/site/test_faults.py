"""What a real server does with a full disk, a runaway game, and the death of its main process."""

import shutil

import pytest

from support.clients import action, at_once, refusal, wait_until
from support.processes import descendants, full_disk, survivors
from support.server import Server
from support.sites import GAMES
from support.table_services import GAMES as TABLE_GAMES
from support.table_services import GOAL

ADD = {"action": "add", "args": {"amount": 1}}
ENDLESS_BOT = """
def choose_move(view, moves, random):
    print("thinking for ever", flush=True)
    while True:
        pass
"""


def test_a_full_disk_gives_errors_not_acknowledgements(tmp_path):
    with Server(tmp_path, [GAMES]) as server:
        table = server.table("tally")
        ann = table.players[0]
        live, body = ann.socket().watch(table.id), action(table.picture(), ADD)
        with full_disk(server):
            assert refusal(live.act(table.id, body)) == "unavailable"
            assert ann.post(f"{table.api}/actions", body).status_code == 503
            assert len(live.events("update")) == table.picture()["version"] == 1
        assert live.act(table.id, body) == {"version": 2}
        server.kill()
        server.start()
        assert table.picture()["view"]["total"] == 1
        assert "Traceback" not in server.log()


def test_other_tables_play_on_beside_a_crash_and_an_endless_loop(tmp_path):
    with Server(tmp_path, [TABLE_GAMES], bundled=True) as server:
        crashing, spinning = (server.table("race", options={GOAL: 3}) for _ in range(2))
        healthy = server.table("reversi")
        watcher = server.anonymous().socket().watch(healthy.id)

        def provoke(table, name):
            body = action(table.picture(), {"action": name, "args": {}})
            return refusal(table.players[0].socket().act(table.id, body))

        assert at_once(
            lambda: provoke(crashing, "crash"),
            lambda: provoke(spinning, "spin"),
            lambda: healthy.play(10)["version"],
        ) == ["game_fault", "game_fault", 11]
        assert healthy.play()["version"] == watcher.update(12)["version"] == 12
        assert [update["version"] for update in watcher.events("update")] == [*range(1, 13)]


@pytest.mark.parametrize("workers", [1, 2])
def test_no_worker_or_bot_outlives_a_killed_main_process(tmp_path, workers, redis_url):
    games = shutil.copytree(TABLE_GAMES, tmp_path / "games")
    (games / "ballot" / "bot.py").write_text(ENDLESS_BOT)
    with Server(tmp_path, [games], redis=redis_url, workers=workers) as server:
        server.table("ballot", players=2, bots=1)
        wait_until(lambda: "thinking for ever" in server.log())
        family = descendants(server.process.pid)
        assert len(family) >= workers
        server.process.kill()
        assert survivors(family, seconds=30) == []


def test_servers_that_start_together_set_up_one_site(tmp_path, postgres_url, redis_url):
    servers = [Server(tmp_path / name, [], postgres_url, redis_url) for name in ("east", "west")]
    try:
        east, west = at_once(*(server.start for server in servers))
        assert len(east.sql("SELECT * FROM site")) == 1
        table = east.table("reversi")
        assert west.visited_by(table.players[0]).act(table.id) == 2
    finally:
        for server in servers:
            if server.process:
                server.kill()
