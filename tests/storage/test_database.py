"""Transactions, migrations and group commit, on both databases."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from support.databases import database, database_url, fresh_postgres
from support.table_services import at_once, until
from turnery.storage import group_commit
from turnery.storage.database import Database, DatabaseError
from turnery.storage.errors import Conflict
from turnery.storage.group_commit import GroupCommit
from turnery.storage.schema import full_metadata
from turnery.storage.schema.tables import moves, site

__all__ = ["database", "database_url"]


def test_the_migrations_build_the_declared_schema(database):
    with database.read() as conn:
        context = MigrationContext.configure(conn, opts={"compare_type": True})
        assert compare_metadata(context, full_metadata()) == []


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_sqlite_keeps_no_second_copy_of_a_statistics_key(database):
    with database.read() as conn:
        indexed = conn.scalars(sa.text("SELECT tbl_name FROM sqlite_master WHERE type = 'index'"))
        names = set(indexed)
    assert "moves" in names
    assert names.isdisjoint({"statistics", "stat_totals", "variant_totals"})


@pytest.mark.slow
def test_workers_that_start_together_migrate_once(database_url):
    script = (
        "import sys; from turnery.storage.database import Database; d = Database(sys.argv[1]); "
        "print(flush=True); input(); d.upgrade(); print(d.site_id())"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", script, database_url]
    workers = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        print(file=worker.stdin, flush=True)
    site_ids = {worker.communicate(timeout=120)[0] for worker in workers}
    assert [worker.returncode for worker in workers] == [0, 0, 0]
    assert len(site_ids) == 1


def test_a_database_from_a_newer_release_is_refused(database):
    with database.write() as conn:
        conn.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(DatabaseError, match="newer release"):
        database.upgrade()


def test_a_failed_transaction_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.write() as conn:
        conn.execute(site.delete())
        raise ZeroDivisionError
    assert database.site_id()


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_sqlite_is_durable_and_checks_references(database):
    with database.read() as conn:
        pragmas = ("journal_mode", "synchronous", "foreign_keys", "fullfsync")
        assert [conn.scalar(sa.text(f"PRAGMA {name}")) for name in pragmas] == ["wal", 2, 1, 1]


@pytest.mark.parametrize(
    ("url", "cause"),
    [("nonsense", "not a URL"), ("mysql:///site", "not mysql"), ("sqlite://", "needs a file")],
)
def test_an_unusable_address_is_explained(url, cause):
    with pytest.raises(DatabaseError, match=cause):
        Database(url)


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_in_another_encoding_is_refused_at_start(encoding):
    with (
        fresh_postgres(f"ENCODING {encoding} LOCALE 'C' TEMPLATE template0") as url,
        pytest.raises(DatabaseError, match=f"encoding is {encoding}, and turnery needs UTF8"),
    ):
        Database(url).upgrade()


def test_an_old_sqlite_is_refused_at_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(DatabaseError, match=r"SQLite 3\.34\.1, and turnery needs 3\.35"):
        Database.open(tmp_path)


@pytest.mark.parametrize("exists", [False, True])
def test_only_its_owner_can_read_a_sqlite_site_in_an_open_folder(tmp_path, exists):
    tmp_path.chmod(0o755)
    if exists:
        (tmp_path / "turnery.sqlite3").touch(0o644)
    with closing(Database.open(tmp_path)) as opened:
        opened.upgrade()
        assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600] * 3


def test_any_text_and_bytes_are_stored_as_they_are(database):
    texts = ["'; SELECT 1; --", "%s %(id)s %% :id $1", "\\' \\x00 é🎲\n", "$$"]
    blank = {"table_id": "t", "kind": "", "at": 0, "uptime": 0, "automatic_next": False, "turn": {}}
    blank |= {"notifications": "", "state": bytes(range(256))}
    rows = [blank | {"number": -n, "details": text} for n, text in enumerate(texts)]
    with database.write() as conn:
        assert conn.execute(moves.insert(), rows).rowcount == len(texts)
        found = conn.execute(sa.select(*moves.c["details", "state"]).order_by(-moves.c.number))
        assert found.all() == [(text, blank["state"]) for text in texts]


def test_waiting_moves_share_a_commit_and_a_loser_fails_alone(database, monkeypatch):
    monkeypatch.setattr(group_commit, "_OVERTAKE_SECONDS", 60)
    writer, commits = GroupCommit(database), []
    blank = {"kind": "act", "at": 0, "uptime": 0, "automatic_next": False}
    blank |= {"turn": (), "state": b"", "chained_to": None}

    def store(table_id):
        try:
            return writer.store({"table_id": table_id, "number": 1, **blank})
        except Conflict:
            return "lost"

    def hold_the_first_commit(_conn):
        commits.append(1)
        if len(commits) == 1:
            until(lambda: writer._waiting.qsize() == 32)

    def once_the_writer_is_busy(table_id):
        until(lambda: commits)
        return store(table_id)

    sa.event.listen(database.engine, "commit", hold_the_first_commit)
    later = [partial(once_the_writer_is_busy, str(number)) for number in range(32)]
    answers = at_once(partial(store, "7"), *later)
    writer.close()
    assert [index for index, answer in enumerate(answers) if answer] == [8]
    assert len(commits) <= 6
    with database.read() as conn:
        assert conn.scalar(sa.select(sa.func.count()).select_from(moves)) == 32


def test_a_busy_writer_lets_a_waiting_one_have_its_turn(tmp_path):
    script = """
from gevent import monkey, spawn; monkey.patch_all()
import sys; from turnery.storage.database import Database
database, turns = Database(sys.argv[1]), []
def write(name, times):
    for _ in range(times):
        with database.write():
            turns.append(name)
for greenlet in [spawn(write, "busy", 20), spawn(write, "waiting", 1)]:
    greenlet.get()
print(turns.index("waiting"))
"""
    command = [sys.executable, "-c", script, f"sqlite:///{tmp_path / 'site.sqlite3'}"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "1\n"
