import json

import pytest

from turnery.modules import Catalog, ModuleError, load_module

RULES = """
from turnery import Game, GameEnd, Player
from .numbers import SCORE

class Instant(Game[Player]):
    material = {"score": SCORE}

    def setup_new_game(self):
        return GameEnd
"""


def write_game(folder, rules=RULES, score=1):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "game.py").write_text(rules)
    (folder / "numbers.py").write_text(f"SCORE = {score}")
    (folder / "gameinfos.json").write_text(json.dumps({"game_name": "Instant", "players": [1]}))
    return folder


def test_a_broken_game_is_reported_and_the_others_load(tmp_path):
    write_game(tmp_path / "good")
    write_game(tmp_path / "typo", "x = 1\ndef broken(:\n")
    write_game(tmp_path / "crash", "x = 1\n\nx / 0\n")
    write_game(tmp_path / "empty", "")
    write_game(tmp_path / "Bad Name")
    (write_game(tmp_path / "config") / "stats.json").write_text("{")
    catalog = Catalog([tmp_path])
    assert {"good", "reversi"} <= catalog.games.keys()
    assert "game.py:2: SyntaxError" in catalog.errors["typo"]
    assert "game.py:3: ZeroDivisionError" in catalog.errors["crash"]
    assert "one subclass of Game" in catalog.errors["empty"]
    assert "cannot name a game" in catalog.errors["Bad Name"]
    assert "stats.json" in catalog.errors["config"]


def test_reload_sees_an_edit_at_once_and_keeps_the_game_if_it_fails(tmp_path):
    catalog = Catalog([write_game(tmp_path / "quick")])
    write_game(tmp_path / "quick", score=2)
    assert catalog.reload("quick").material == {"score": 2}
    write_game(tmp_path / "quick", score="")
    assert catalog.reload("quick") is None
    assert catalog.games["quick"].material == {"score": 2}
    assert "numbers.py:1" in catalog.errors["quick"]


def test_an_entry_point_plugs_a_game_in(tmp_path, monkeypatch):
    write_game(tmp_path / "acme_plugged")
    metadata = tmp_path / "acme-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: acme\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[turnery.games]\nplugged = acme_plugged\nlost = no")
    monkeypatch.syspath_prepend(tmp_path)
    catalog = Catalog()
    assert catalog.games["plugged"].info.name == "Instant"
    assert "not a package" in catalog.errors["lost"]


def test_a_project_folder_leads_to_its_one_game(tmp_path):
    write_game(tmp_path / "inner")
    assert load_module(tmp_path).name == "inner"
    write_game(tmp_path / "second")
    with pytest.raises(ModuleError, match="several games"):
        load_module(tmp_path)
    with pytest.raises(ModuleError, match=r"nor an installed game .*reversi"):
        load_module("nothing")


def test_each_table_gets_a_seed_of_its_own():
    module = load_module("reversi")
    assert module.new_setup(2).seed != module.new_setup(2).seed
    with pytest.raises(ValueError, match="for 2 players, not 3"):
        module.new_setup(3)


def test_a_folder_of_projects_is_searched_and_what_is_lacking_is_logged(tmp_path, caplog):
    write_game(tmp_path / "projects" / "kites" / "kites")
    (tmp_path / "nothing").mkdir()
    assert "kites" in Catalog([tmp_path / "projects", tmp_path / "nothing"]).games
    assert f"no game in {tmp_path / 'nothing'}" in caplog.text
    assert "kites has no view.html" in caplog.text


def test_a_reloaded_package_imports_its_own_new_files_by_their_full_name(tmp_path, monkeypatch):
    rules = RULES.replace("from .numbers", "from acme_whole.numbers") + "from . import MAKER"
    (write_game(tmp_path / "acme_whole", rules) / "__init__.py").write_text("MAKER = 'Acme'")
    metadata = tmp_path / "acme-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: acme\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[turnery.games]\nwhole = acme_whole")
    monkeypatch.syspath_prepend(tmp_path)
    catalog = Catalog()
    write_game(tmp_path / "acme_whole", rules, score=2)
    assert catalog.reload("whole").material == {"score": 2}
