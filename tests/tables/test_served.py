"""What only a real server shows: tables under gevent, in a process that can be killed."""

import shutil

from support.clients import action
from support.server import Server
from support.table_services import GAMES, GOAL, until

SLEEPER = "import time\n\ndef choose_move(view, moves, random):\n    time.sleep(20)\n"


def test_an_endless_action_fails_and_the_site_goes_on(tmp_path):
    with Server(tmp_path, games=[GAMES]) as server:
        table = server.table("race", options={GOAL: 3})
        player = table.players[0]
        spin = action(player.picture(table.id), {"action": "spin", "args": {}})
        answer = player.post(f"{table.api}/actions", spin)
        assert answer.json()["error"]["code"] == "game_fault"
        assert player.act(table.id, {"action": "advance", "args": {"by": 1}}) == 2


def test_a_hanging_bot_is_cut_short_and_a_due_move_outlives_a_kill(tmp_path):
    games = shutil.copytree(GAMES, tmp_path / "games")
    (games / "ballot" / "bot.py").write_text(SLEEPER)
    with Server(tmp_path, games=[games]) as server:
        table = server.table("ballot", players=2, bots=1)
        assert table.players[0].picture(table.id)["active"] == [1, 2]
        server.kill()
        server.start()
        until(lambda: table.players[0].picture(table.id)["active"] == [1])
        assert table.players[0].picture(table.id)["version"] == 2
        assert "took over" in server.log()
