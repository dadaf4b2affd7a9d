"""The operator's commands: backup, move-database, preflight and export."""

import json
import shutil
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from support.table_services import ANN, BOB, FAR, advance, finish, scores, started
from turnery.cli import main
from turnery.modules.records import Record
from turnery.storage.accounts import AccountStore
from turnery.storage.database import Database
from turnery.storage.schema import full_metadata

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def turnery(*arguments, fails=False):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def contents(database):
    with database.read() as conn:
        return {
            table.name: sorted(conn.execute(table.select()).all(), key=repr)
            for table in full_metadata().sorted_tables
        }


@on_sqlite
def test_a_backup_of_a_busy_site_restores_and_plays_on(club, service, tmp_path):
    table_id, stop = started(service, users=(ANN,), options=FAR), threading.Event()
    before = advance(service, table_id, ANN)

    def keep_playing():
        while not stop.wait(0.01):
            advance(service, table_id, ANN)

    player = threading.Thread(target=keep_playing)
    player.start()
    try:
        turnery("backup", tmp_path / "copy", "--data", tmp_path)
    finally:
        stop.set()
        player.join()
    assert (tmp_path / "copy").stat().st_mode & 0o077 == 0

    (tmp_path / "restored").mkdir()
    file = shutil.copy(tmp_path / "copy", tmp_path / "restored" / "turnery.sqlite3")
    restored = club.worker(url=f"sqlite:///{file}")
    version = advance(restored, table_id, ANN)
    assert version > before
    assert scores(restored.cache.get(table_id)) == [version - 1]


@on_sqlite
def test_backup_says_why_it_cannot(database, tmp_path):
    made = turnery("backup", tmp_path, "--data", tmp_path).strip()
    assert "exists already" in turnery("backup", made, "--data", tmp_path, fails=True)
    assert "cannot write" in turnery("backup", tmp_path / "a/b", "--data", tmp_path, fails=True)
    assert "no site" in turnery("backup", "--data", tmp_path / "typo", fails=True)
    assert "pg_dump" in turnery("backup", "--database", "postgresql:///site", fails=True)


@on_sqlite
def test_a_site_moves_to_postgresql_whole(club, service, tmp_path, postgres_url):
    finish(service, started(service))
    running = started(service)
    advance(service, running, ANN, action_id="a")
    service.chat.say(running, ANN, "déjà vu")
    move = ("move-database", "--data", tmp_path, "--database", postgres_url)
    turnery(*move)

    moved = club.worker(url=postgres_url)
    assert contents(moved.database) == contents(club.database)
    assert advance(moved, running, ANN, action_id="a") == 2
    assert advance(moved, running, BOB) == 3
    assert moved.chat.say(running, BOB, "hello").id == 2
    assert AccountStore(moved.database).add_user("Flo").id == 6
    assert "already holds a site" in turnery(*move, fails=True)
    assert moved.cache.get(running).version == 3


@on_sqlite
@pytest.mark.parametrize(
    ("file", "old", "new", "stage"),
    [
        ("game.py", "class Race", "clas Race", "load"),
        ("game.py", "class Run(", "class Dash(", "render"),
        ("game.py", "steps: Public[int] = 0", "steps: Public[list[str]]", "load"),
        ("view.html", "view.steps", "view.laps", "render"),
        ("game.py", "player.score += by", "player.score += 1 // (2 - by)", "move"),
    ],
)
@pytest.mark.slow
def test_preflight_names_the_tables_that_new_code_breaks(club, tmp_path, file, old, new, stage):
    club.edit_game("race/game.py", "yield move(self.act_crash)", "pass")
    service = club.worker()
    race, ballot = started(service), started(service, "ballot")
    finish(service, started(service))
    preflight = ("preflight", "--data", tmp_path, "--games", club.games)
    assert "Running tables: 2. Would fail: 0." in turnery(*preflight)

    before = contents(club.database)
    club.edit_game(f"race/{file}", old, new)
    report = turnery(*preflight, fails=True)
    assert f"{race} (race, move 1) would fail to {stage}: " in report
    assert ballot not in report
    assert contents(club.database) == before


@on_sqlite
def test_preflight_names_a_dropped_field_and_a_game_that_cannot_start(club, tmp_path):
    race = started(club.worker())
    club.edit_game("race/game.py", "steps: Public[int] = 0", "laps: Public[int] = 0")
    club.edit_game("race/game.py", "        for player in", "        1 / 0\n        for player in")
    report = turnery("preflight", "--data", tmp_path, "--games", club.games, fails=True)
    assert f"{race} (race, move 1) would fail to keep its data" in report
    assert "Race.steps would be dropped" in report
    assert "would fail to start: game.py:15: " in report


def test_an_export_is_a_whole_record_without_names(service, database_url, tmp_path):
    table = finish(service, started(service))
    service.chat.say(table.id, ANN, "well played")
    turnery("export", table.id, "--database", database_url, "-o", tmp_path / "game.json")
    text = (tmp_path / "game.json").read_text()
    assert json.loads(text) == service.export(table.id)
    assert not any(word in text for word in ("Ann", "Bob", "well played"))
    record = Record.read(tmp_path / "game.json")
    assert (record.game, record.result) == ("race", table.result)
    assert record.match_at(table.module.rules, table.version).finished

    waiting = service.lobby.create(ANN, "race", 2).id
    assert "not started" in turnery("export", waiting, "--database", database_url, fails=True)
    assert "no such table" in turnery("export", "x'y", "--database", database_url, fails=True)


@pytest.mark.slow
def test_looking_at_a_site_does_not_migrate_it(tmp_path):
    with closing(Database.open(tmp_path)) as older:
        with older.write() as conn:
            conn.execute(sa.text("CREATE TABLE alembic_version (version_num TEXT)"))
        assert "Running tables: 0." in turnery("preflight", "--data", tmp_path)
        assert sa.inspect(older.engine).get_table_names() == ["alembic_version"]


def test_a_file_that_is_no_database_is_named_as_such(tmp_path):
    (tmp_path / "turnery.sqlite3").write_text("nonsense " * 100)
    for command in (
        ["preflight"],
        ["backup", tmp_path / "copy"],
        ["move-database", "--database=x"],
    ):
        assert "not a database" in turnery(*command, "--data", tmp_path, fails=True)
