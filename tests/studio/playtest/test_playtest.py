import json
import random

import pytest
from click.testing import CliRunner

from support.accessibility import assert_accessible
from turnery.cli import main
from turnery.studio.playtest import intervals

RULES = """
from turnery import *

class Race(Game[Player]):
    def setup_new_game(self):
        self.stats.init("player", "sprints", "noise")
        return Run

class Run(ActivePlayerState[Race]):
    def possible_moves(self, player):
        yield move(self.act_walk)
        yield move(self.act_sprint)

    def act_walk(self, player):
        return self.go(player, 1)

    def act_sprint(self, player):
        self.stats.inc("sprints", player)
        return self.go(player, 3)

    def act_fly(self, player):
        pass

    def go(self, player, far):
        player.score += far
        self.stats.set("noise", self.random.randint(0, 9), player)
        self.game.active_next_player()
        return Run if player.score < 6 * self.game.options[100] else GameEnd
"""


@pytest.fixture
def race(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "race").mkdir()
    names = {"sprints": "Sprints <b>", "noise": "Noise"}
    stats = {k: {"id": 10 + n, "name": v, "type": "int"} for n, (k, v) in enumerate(names.items())}
    values = {"1": {"name": "Short"}, "2": {"name": "Long"}}
    for name, text in {
        "game.py": RULES,
        "gameinfos.json": '{"game_name": "Race", "players": [2, 3]}',
        "stats.json": json.dumps({"player": stats}),
        "gameoptions.json": json.dumps({"100": {"name": "Track", "values": values}}),
    }.items():
        (folder / name).write_text(text)
    return folder


def run(*words):
    return CliRunner().invoke(main, ["playtest", *map(str, words)])


def test_it_finds_what_was_planted_and_not_the_noise(race):
    done = run(race, "--games=400", "--bots=random", "--vary=100", "--jobs=1", "--json")
    report = json.loads(done.stdout)
    assert (report["games"], report["bots"]["random"]["wins"]) == (400, 400)
    assert report["seats"][0]["is_uneven"] and report["seats"][0]["share"]["low"] > 0.5
    clear = {row["name"] for row in report["winners"] if row["is_clear"]}
    assert "Sprints <b>" in clear and "Noise" not in clear
    assert [row["name"] for row in report["actions"] if not row["chosen"]] == ["fly"]
    changed = {row["name"] for row in report["option"]["measures"] if row["is_clear"]}
    assert "Moves in a game" in changed and "Noise (player)" not in changed
    assert not list(race.parent.glob("*.html"))


def test_bots_take_each_seat_in_turn_on_several_cores(race):
    (race / "bot.py").write_text("def choose_move(view, moves, random):\n    return moves[0]\n")
    done = run(race, "--games=8", "--bots=search,own", "--think=0.02", "--jobs=2", "--json")
    report = json.loads(done.stdout)
    assert {kind: bot["wins"] for kind, bot in report["bots"].items()} == {"search": 8, "own": 0}
    assert [seat["share"]["mean"] for seat in report["seats"]] == [0.5, 0.5]


def test_the_page_has_charts_and_keeps_names_as_text(race, new_page):
    done = run(race, "--games=40", "--bots=random", "--vary=100", "--jobs=1")
    assert "Does a seat win too often?" in done.output and "Never chosen: fly" in done.output
    page = new_page(360, 640)
    page.goto((race.parent / "playtest-race.html").as_uri())
    assert page.locator("figure svg").count() == 4
    assert page.locator("figcaption", has_text="Sprints <b>").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert_accessible(page)


def test_a_crash_is_reported_with_its_seed_and_line(race):
    (race / "game.py").write_text(RULES.replace("score += far", "score += far // (far - 1)"))
    done = run(race, "--games=3", "--bots=random", "--jobs=1")
    assert done.exit_code == 1
    assert "failed" in done.output and "game.py:" in done.output and "ZeroDivision" in done.output


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--bots=clever", "no kind of bot"),
        ("--bots=own", "no bot of its own"),
        ("--players=7", "is for 2, 3 players"),
        ("--vary=5", "It has: 100 (Track)"),
        ("--html=nowhere/page.html", "no folder"),
    ],
)
def test_a_wrong_flag_names_the_cause(race, flag, words):
    done = run(race, flag)
    assert done.exit_code == 2 and words in done.output


def test_the_intervals_hold_the_truth_95_times_in_100():
    chance, missed_share, missed_mean = random.Random(1), 0, 0
    for _trial in range(1000):
        wins = sum(chance.random() < 0.3 for _game in range(50))
        missed_share += intervals.excludes(intervals.share(wins, 50), 0.3)
        missed_mean += intervals.excludes(intervals.mean([chance.gauss() for _ in range(6)]), 0)
    assert 25 < missed_share < 75 and 25 < missed_mean < 75
