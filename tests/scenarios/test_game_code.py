"""S17, S19: a game's code changes, or fails, under a running table."""

import shutil

from support.clients import Browser, action, refusal
from support.server import Server
from turnery.modules import load_module

MIGRATES = """
def migrate(cls, saved, from_version):
    saved["game"]["deck"].sort()

JunkDrawer.version += 1
JunkDrawer.migrate = classmethod(migrate)
"""
CANNOT_MIGRATE = """
def migrate(cls, saved, from_version):
    saved["game"]["shelves"].clear()

JunkDrawer.version += 1
JunkDrawer.migrate = classmethod(migrate)
"""
FAILS_HALFWAY = """
from turnery import Deck

def refill(self):
    self.game.row[0] = Deck([]).draw()

Refill.on_entering_state = refill
"""


def deploy(games, name, patch):
    """Puts a bundled game, with more code at its end, into a folder for --games."""
    if not (games / name).exists():
        shutil.copytree(load_module(name).folder, games / name)
    with (games / name / "game.py").open("a") as code:
        code.write(patch)


def test_s17_new_rules_running_table(tmp_path):
    games = tmp_path / "games"
    games.mkdir()
    with Server(tmp_path, [games], bundled=True) as server:
        tables = [server.table("junk_drawer") for _ in range(3)]
        before, *_others = [table.play(2) for table in tables]

        deploy(games, "junk_drawer", MIGRATES)
        server.restart()
        assert tables[0].picture()["view"] == before["view"]
        revealed = tables[0].play(2)["view"]["revealed"]
        assert revealed[-1] == min(set("ABC") - set(revealed[:-1])), "the deck was migrated"

        deploy(games, "junk_drawer", CANNOT_MIGRATE)
        server.restart()
        for table in tables:
            ann = table.players[0]
            picture = ann.picture(table.id)
            assert (picture["broken"], picture["moves"]) == (True, [])
            assert ann.get(f"/tables/{table.id}").ok
            assert refusal(ann.post(f"{table.api}/actions", action(before))) == "broken"

        watchers = [table.players[1].socket().watch(table.id, html=True) for table in tables]
        agreed, left, ended = tables
        for player in agreed.players:
            player.ok(f"{agreed.api}/abandon")
        left.players[0].ok(f"{left.api}/leave")
        assert Browser(server.url, server.admin()).post(f"/admin/tables/{ended.id}/end").ok
        endings = [w.wait("table", lambda now: now["status"] == "abandoned") for w in watchers]
        assert [ending["end_reason"] for ending in endings] == ["agreed", "fault", "admin"]
        assert all(ending["end_message"] for ending in endings)


def test_s19_game_code_fails_halfway(tmp_path):
    deploy(tmp_path / "games", "katulhu", FAILS_HALFWAY)
    with Server(tmp_path, [tmp_path / "games"], bundled=True) as server:
        table = server.table("katulhu", options={200: 9})
        ann, bob = table.players
        ann.act(table.id)
        before = [player.picture(table.id) for player in table.players]
        sockets = [player.socket().watch(table.id) for player in table.players]

        # This move reveals both line-ups and hands out cats before the refill fails.
        answer = sockets[1].act(table.id, action(before[1]))
        assert refusal(answer) == "game_fault"
        assert [player.picture(table.id) for player in table.players] == before
        assert [len(socket.events("update")) for socket in sockets] == [1, 1]
        assert bob.get(f"/tables/{table.id}").ok

        failures = Browser(server.url, server.admin()).session.get(f"{server.url}/admin/failures")
        assert table.id in failures.text
        assert "in refill" in failures.text
        assert f'"table": "{table.id}"' in server.log()
        assert server.table("reversi").play()["version"] == 2
