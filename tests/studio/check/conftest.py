"""Plants faults in copies of healthy games."""

import shutil
from pathlib import Path

import pytest

from support import TEST_GAMES
from turnery.modules import load_module
from turnery.studio.check import Case, check_game, repeatable

AUCTION = TEST_GAMES / "check" / "auction"


@pytest.fixture
def plant(tmp_path):
    """Copies a game and edits it: `{old: new}`, where `old` is a file's name or occurs once."""

    def copy_with(edits, game=AUCTION):
        folder = shutil.copytree(game, tmp_path / game.name, ignore=shutil.ignore_patterns("__py*"))
        files = [path for path in folder.glob("*.*") if path.suffix != ".md"]
        for old, new in edits.items():
            if old in ("bot.py", "game.js"):
                (folder / old).write_text(new)
                continue
            [path] = [path for path in files if old in path.read_text()]
            assert path.read_text().count(old) == 1
            path.write_text(path.read_text().replace(old, new))
        return folder

    return copy_with


@pytest.fixture
def finds(plant, monkeypatch):
    """Asserts that the edits bring a finding of one kind only, on a line with the text `at`."""

    def check(edits, kind, at, why="", game=AUCTION, cases=None, also=()):
        if kind != "chance":  # spare each test the start of a second process
            monkeypatch.setattr(repeatable, "plays_the_same_elsewhere", lambda *_: [])
        findings = check_game(load_module(plant(edits, game)), cases or [Case(3)])
        assert {finding.kind for finding in findings} - set(also) == {kind}, findings
        matching = [each for each in findings if each.kind == kind and at in line_at(each.where)]
        assert any(why in finding.why for finding in matching), findings
        return matching[0]

    return check


@pytest.fixture
def findings_in(plant):
    return lambda edits: check_game(load_module(plant(edits)), [Case(3), Case(2, {100: 2}, 2)])


def line_at(where):
    """The text of the line, or the file's name if there is no line."""
    file, _, number = where.partition(":")
    return Path(file).read_text().splitlines()[int(number) - 1] if number else Path(file).name
