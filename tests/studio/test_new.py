"""`turnery new`."""

import json
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from turnery.cli import main
from turnery.modules import load_module
from turnery.testing import Table
from turnery.views.assets.files import game_assets
from turnery.views.i18n.extraction import site_texts


@pytest.fixture
def new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name: CliRunner().invoke(main, ["new", name])


def run(folder, *command):
    return subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True, timeout=300
    )


def test_the_game_is_complete(new, tmp_path):
    assert "cd kite_festival" in new("kite_festival").output
    module = load_module(tmp_path / "kite_festival")
    assets = game_assets(module)
    assert (module.name, module.info.name) == ("kite_festival", "Kite Festival")
    assert assets.box and assets.stylesheet and len(assets.sprites) == 4
    assert not assets.problems and not module.warnings
    assert module.stats.table and module.stats.player
    assert (module.folder / "help.md").is_file()


def test_the_game_passes_the_check_from_outside_its_folder(new, tmp_path):
    new("kites")
    done = run(tmp_path, "turnery", "check", "kites")
    assert done.returncode == 0, done.stdout + done.stderr


def test_its_tests_pass_and_replay_every_record(new, tmp_path):
    new("kites")
    project = tmp_path / "kites"
    done = run(project, "pytest")
    assert done.returncode == 0, done.stdout

    table = Table(project, players=3)
    table.play()
    records = project / "tests" / "records"
    table.save(records / "sound.json")
    altered = json.loads((records / "sound.json").read_text())
    altered["result"][0]["score"] += 1
    (records / "altered.json").write_text(json.dumps(altered))
    output = run(project, "pytest", "tests/test_records.py").stdout
    assert "1 failed, 1 passed" in output
    assert "[altered]" in output


def test_installing_it_fetches_nothing_named_turnery(new, tmp_path):
    new("kites_")
    settings = tomllib.loads((tmp_path / "kites_" / "pyproject.toml").read_text())
    assert settings["project"]["dependencies"] == []
    assert settings["build-system"]["requires"] == ["hatchling"]
    assert settings["project"]["name"] == "turnery-game-kites"


@pytest.mark.parametrize("name", ["game", "turn", "deck", "collector", "x"])
def test_a_name_may_be_a_word_that_the_rules_use(new, tmp_path, name):
    assert new(name).exit_code == 0
    table = Table(tmp_path / name)
    table.play()
    assert table.finished


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Kites", "lower-case"),
        ("kite-festival", "underscores"),
        ("../kites", "cannot name a game"),
        ("7wonders", "starting with a letter"),
        ("", "cannot name a game"),
        ("k" * 41, "up to 40"),
        ("class", "keyword"),
        ("random", "Python module"),
        ("winreg", "Python module"),
        ("flask", "Python module"),
        ("turnery", "Python module"),
        ("tests", "the game's tests"),
        ("reversi", "installed game"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(new, tmp_path, name, reason):
    result = new(name)
    assert result.exit_code == 1
    assert reason in result.output
    assert not list(tmp_path.iterdir())


def test_an_existing_folder_is_left_alone(new, tmp_path):
    (tmp_path / "kites").mkdir()
    assert "kites already exists" in new("kites").output
    assert not list((tmp_path / "kites").iterdir())


def test_the_studios_words_stay_out_of_the_sites_catalogue():
    files = {file for files in site_texts().values() for file in files}
    assert "templates/base.html" in files
    assert [file for file in files if "studio/" in file] == []
