"""A reload is tried first, and is whole or nothing."""

import os
import shutil
import signal
import threading
from pathlib import Path

import pytest

from support.clients import wait_until
from support.databases import postgres_url, redis_url  # noqa: F401
from support.server import Server
from support.studios import edit
from support.visitors import GAMES, open_site
from turnery.views.assets.files import game_assets

GAME = "/admin/games/lanterns"
FRENCH = {"Accept-Language": "fr"}

pytestmark = pytest.mark.slow


@pytest.fixture
def game(tmp_path):
    """Lanterns, with parts that are read only when they are first needed."""
    folder = shutil.copytree(GAMES, tmp_path / "games") / "lanterns"
    (folder / "late.py").write_text("STEP = 1")
    (folder / "part.html").write_text("old part")
    (folder / "help.md").write_text("Old help")
    (folder / "locale").mkdir()
    (folder / "locale" / "fr.po").write_text('msgid "Lanterns"\nmsgstr "Lampions"\n')
    (folder / "view.html").write_text('{{ view.lit }} {% include "part.html" %}')
    late = "from .late import STEP\n        self.game.lit += STEP"
    edit(folder / "game.py", "self.game.lit += 1", late)
    start = 'game(self):\n        self.stats.init("player", "lit")\n'
    edit(folder / "game.py", "game(self):\n", start)
    return folder


@pytest.fixture
def site(tmp_path, game):
    with open_site(tmp_path) as opened:
        yield opened


def reload(site):
    admin = site.admin()
    return admin.read(admin.do(f"{GAME}/reload"))


def test_a_refused_reload_leaves_every_old_part_in_service(site, game):
    ann = site.guest()
    table = site.playing(ann, site.guest())
    stylesheet = game_assets(site.services.catalog.games["lanterns"]).stylesheet
    (game / "late.py").write_text("STEP = 50")
    (game / "part.html").write_text("new part\n{% if oops %}{% endif %}")
    (game / "help.md").write_text("New help")
    (game / "style.css").write_text("p { color: red }")
    edit(game / "locale" / "fr.po", "Lampions", "Fanaux")

    page = reload(site)
    assert "nothing has changed" in page
    assert "would fail to render: part.html:2: UndefinedError: 'oops' is undefined" in page
    assert site.act(table, ann, "light").status_code == 200
    assert "1 old part" in ann.read(f"/tables/{table}", headers=FRENCH)
    assert "Lampions" in ann.read("/", headers=FRENCH)
    assert "Old help" in ann.read("/help/lanterns")
    assert ann.get(f"/games/lanterns/assets/{stylesheet}").status_code == 200

    (game / "part.html").write_text("new part")
    page = reload(site)
    assert "is reloaded" in page and "was refused" not in page
    assert "caught fire" in page  # an old fault is only a warning
    assert "1 new part" in ann.read(f"/tables/{table}")
    assert "Fanaux" in ann.read("/", headers=FRENCH) and "New help" in ann.read("/help/lanterns")


def test_each_file_that_would_break_a_table_is_named(site, game):
    edit(game / "stats.json", '"lit"', '"burning"')
    (game / "locale" / "fr.po").write_text("not a catalogue")
    (game / "style.css").write_bytes(b"\xff")
    (game / "part.html").write_text('{% if false %}{% import "rare.html" as rare %}{% endif %}')
    (game / "rare.html").write_text("\n\n{% for %}")
    page = reload(site)
    assert "would fail to start: game.py:10: " in page and "no player statistic 'lit'" in page
    for fault in ("locale/fr.po: not a valid", "style.css: not UTF-8", "render: rare.html:3: "):
        assert fault in page
    assert site.playing(site.guest(), site.guest())


def test_a_field_is_dropped_only_on_purpose(site, game):
    ann = site.guest()
    table = site.playing(ann, site.guest())
    site.act(table, ann, "light")
    edit(game / "game.py", "lit: Public[int] = 0\n", "glow: Public[int] = 0\n")
    edit(game / "game.py", "game.lit", "game.glow")
    edit(game / "view.html", "view.lit", "view.glow")
    page = reload(site)
    assert "Lanterns.lit would be dropped" in page and "`version = 2`" in page

    migrate = """= 0
    version = 2

    def migrate(self, saved, version):
        saved["game"]["glow"] = saved["game"].pop("lit")
"""
    edit(game / "game.py", "= 0\n", migrate)
    assert "is reloaded" in reload(site)
    assert ann.get(f"/api/tables/{table}").json["view"]["glow"] == 1


def test_files_that_never_finish_loading_are_refused(site, game, monkeypatch):
    monkeypatch.setattr("turnery.site.reload.trial_process.IMPORT_SECONDS", 0.5)
    (game / "game.py").write_text("import time\n\ntime.sleep(1000)")
    assert "game.py:3: TimeoutError: still loading" in reload(site)


def test_servers_take_the_same_files_or_none(tmp_path, game, postgres_url, redis_url):
    other = shutil.copytree(game, tmp_path / "west-games" / "lanterns")
    shared = {"database": postgres_url, "redis": redis_url}
    with (
        Server(tmp_path / "east", games=[game], **shared) as east,
        Server(tmp_path / "west", games=[other], workers=2, **shared) as west,
    ):
        with open_site(tmp_path, database=postgres_url) as offline:
            admin = east.client(offline.admin().token)

        def names(server):
            return {"Moons" in server.anonymous().get("/api/games").text for _ in range(10)}

        edit(game / "gameinfos.json", "Lanterns", "Moons")
        reloading = threading.Thread(target=admin.post, args=[f"{GAME}/reload"])
        reloading.start()
        assert names(east) == {False}
        reloading.join()
        assert "has other files for lanterns" in admin.get(GAME).text
        assert names(east) == names(west) == {False}

        edit(other / "gameinfos.json", "Lanterns", "Moons")
        admin.post(f"{GAME}/reload")
        assert wait_until(lambda: names(east) == names(west) == {True})

        # A worker that is replaced serves what the others do, whatever the folder now holds.
        edit(other / "gameinfos.json", "Moons", "Suns")
        pid = west.process.pid
        worker = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0]
        os.kill(int(worker), signal.SIGKILL)
        wait_until(lambda: west.log().count("Serving") == 3, seconds=120)
        assert names(west) == {True}
