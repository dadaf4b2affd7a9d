"""The command as an author uses it."""

import os
import pty
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from turnery.commands.check import command
from turnery.modules import load_module
from turnery.modules.records import Record
from turnery.studio.check import covering_cases
from turnery.testing import replay

LEAK = {"card=private(card, player)": "card=card"}


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_the_game_in_the_current_folder_is_checked(plant, monkeypatch):
    monkeypatch.chdir(plant({}))
    result = run()
    assert (result.exit_code, result.output) == (0, "auction: nothing found in 8 games\n")


def test_a_finding_says_where_why_and_how_and_its_command_repeats_it(plant, monkeypatch):
    monkeypatch.chdir(plant(LEAK))
    result = run("--games-per-setup", 1)
    finding = result.output.partition("\n\n")[0]
    assert result.exit_code == 1
    assert finding.startswith("game.py:")
    assert "  why    " in finding
    assert "private(value, player)" in finding
    _, _, *arguments = shlex.split(finding.rpartition("again")[2])
    assert run(*arguments).output.partition("\n\n")[0] == finding


def test_the_game_behind_a_finding_is_saved_as_a_record(plant, tmp_path):
    game = plant(LEAK)
    result = run(game, "--players=3", "--option=100=2", "--seed=5", "--save", tmp_path / "found")
    [path] = (tmp_path / "found").iterdir()
    setup = Record.read(path).setup
    assert (setup.players, setup.options[100], setup.seed) == (3, 2, "5")
    assert replay(path, game).finished
    assert str(path) in result.output


def test_a_game_that_does_not_load_fails_and_the_next_is_still_checked(plant):
    result = run("no_such_game", plant({}), "--seed=1")
    assert result.exit_code == 1
    assert "no_such_game does not load" in result.output
    assert "auction: nothing found in 1 game" in result.output


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("--players=9", "for 2, 3 players"),
        ("--option=100=9", "not a value of option 100"),
        ("--option=100", "ID=VALUE"),
        ("--games-per-setup=0", "range"),
    ],
)
def test_bad_arguments_are_explained(plant, argument, cause):
    result = run(plant({}), argument)
    assert result.exit_code == 2
    assert cause in result.output


def test_a_terminal_gets_a_progress_bar(plant):
    ours, theirs = pty.openpty()
    line = [sys.executable, "-m", "turnery", "check", plant({}), "--seed=1"]
    try:
        subprocess.run(line, stderr=theirs, stdout=subprocess.DEVNULL, check=True, timeout=120)
        assert b"auction  [" in os.read(ours, 4096)
    finally:
        os.close(ours)
        os.close(theirs)


def test_setups_cover_each_count_and_value_but_not_their_product(plant):
    solo = (
        '"101": {"name": "Level", "values": {"1": {"name": "A"}, "2": {"name": "B"}, '
        '"3": {"name": "C"}}, "displaycondition": [{"type": "maxplayers", "value": 2}]},'
    )
    module = load_module(plant({'"100": {"name": "Rounds"': solo + '"100": {"name": "Rounds"'}))
    cases = covering_cases(module, 1)
    assert {case.players for case in cases} == {2, 3}
    assert {case.options.get(100, 4) for case in cases} == {2, 4}
    assert {case.options.get(101, 1) for case in cases if case.players == 2} == {1, 2, 3}
    assert len(cases) == 4
    assert len({case.seed for case in covering_cases(module, 3)}) == 12
