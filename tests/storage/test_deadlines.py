"""No wait for the database is endless, and one wait does not become everyone's."""

import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import psycopg
import pytest
import sqlalchemy as sa

from support.clients import action, wait_until
from support.databases import postgres_url
from support.pgbouncer import pgbouncer
from support.relay import Relay
from support.server import Server
from turnery.storage import database as database_module
from turnery.storage.database import SQLITE_FILE, Database, DatabaseUnavailable
from turnery.storage.deadlines import USUAL
from turnery.storage.group_commit import GroupCommit
from turnery.storage.schema.tables import moves, site

__all__ = ["postgres_url"]

ROW = {"number": 1, "kind": "act", "at": 0, "uptime": 0, "automatic_next": False}
ROW |= {"turn": {}, "state": b"", "chained_to": None}
TOUCH = site.update().values(beat_at=1)


def in_clear(url):
    return sa.make_url(url).update_query_dict({"sslmode": "disable"}).render_as_string(False)


@pytest.fixture
def direct(postgres_url):
    with closing(Database(postgres_url)) as database:
        database.upgrade()
        yield database


@pytest.fixture
def relayed(direct, postgres_url):
    with Relay(in_clear(postgres_url)) as relay, closing(Database(relay.url)) as database:
        database.site_id()
        yield relay, database


@pytest.mark.parametrize("call", ["statement", "commit", "rollback"])
def test_a_call_on_a_silent_link_ends_and_the_next_takes_a_new_link(relayed, call):
    relay, database = relayed
    with database.read(), database.read(), database.read():
        pass
    with pytest.raises(DatabaseUnavailable), database.write(replace(USUAL, answer=1)) as conn:
        conn.execute(sa.select(1))
        relay.silence(new_links=False)
        if call == "statement":
            conn.execute(TOUCH)
        elif call == "rollback":
            raise ZeroDivisionError
    with database.read() as one, database.read() as another:
        assert one.scalar(sa.select(1)) == another.scalar(sa.select(1)) == 1


def test_a_worker_that_vanishes_while_migrating_lets_the_next_one_start(postgres_url, monkeypatch):
    monkeypatch.setattr(database_module, "BULK", replace(database_module.BULK, idle=2))
    with (
        ThreadPoolExecutor() as pool,
        Relay(in_clear(postgres_url)) as relay,
        closing(Database(relay.url)) as vanishing,
        closing(Database(postgres_url)) as other,
    ):
        relay.silence_after(b"CREATE TABLE moves")
        pool.submit(vanishing.upgrade)
        assert relay.silenced.wait(45)
        other.upgrade()
        assert other.site_id()


def test_a_vanished_workers_hold_on_the_uptime_row_ends(direct, relayed):
    relay, vanishing = relayed

    def touch(database):
        with database.write() as conn:
            return conn.execute(TOUCH).rowcount

    with ThreadPoolExecutor() as pool:
        relay.silence_after(b"UPDATE site")
        pool.submit(touch, vanishing)
        holders = sa.text("SELECT count(*) FROM site WHERE xmax <> '0'")
        with direct.read() as conn:
            wait_until(lambda: conn.scalar(holders))
        assert touch(direct) == 1
        relay.cut()


def test_limits_hold_through_pgbouncer_and_stay_out_of_its_sessions(direct, postgres_url):
    with pgbouncer(postgres_url, size=1) as url, closing(Database(url)) as pooled:
        with pooled.read() as conn:
            assert conn.scalar(sa.text("SHOW statement_timeout")) == "8s"
        with pooled.write() as conn:
            assert conn.scalar(sa.text("SHOW lock_timeout")) == "7s"
        with psycopg.connect(url, autocommit=True) as other:
            assert other.execute("SHOW statement_timeout").fetchone() == ("0",)
        brief = replace(USUAL, statement=0.1)
        with pytest.raises(DatabaseUnavailable, match="timeout"), pooled.write(brief) as conn:
            conn.execute(sa.text("SELECT pg_sleep(20)"))
        with pytest.raises(DatabaseUnavailable), pooled.write(replace(USUAL, idle=0.1)) as conn:
            conn.execute(TOUCH)
            with direct.write() as waiting:
                waiting.execute(TOUCH)
        assert pooled.site_id()


def test_a_move_takes_two_round_trips_and_a_query_one(relayed):
    relay, database = relayed
    with closing(GroupCommit(database)) as writer:
        before = relay.requests
        writer.store(ROW | {"table_id": "a"})
        database.site_id()
    assert relay.requests - before == 3


def test_connections_that_the_server_closed_are_not_used(direct, postgres_url):
    with direct.read(), direct.read(), direct.read():
        pass
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(f"SELECT pg_terminate_backend(pid) {others}")
        wait_until(lambda: not admin.execute(f"SELECT 1 {others}").fetchone())
    assert direct.site_id()


def test_locked_rows_hold_up_no_other_table(direct, postgres_url):
    stuck = [f"stuck {number}" for number in range(20)]  # more than the pool has connections
    with closing(GroupCommit(direct)) as writer, ThreadPoolExecutor(40) as pool:
        with pytest.raises(ZeroDivisionError), direct.write(replace(USUAL, idle=60)) as holder:
            blank = ROW | {"details": "", "notifications": ""}
            holder.execute(moves.insert(), [blank | {"table_id": each} for each in stuck])
            waiting = [pool.submit(writer.store, ROW | {"table_id": each}) for each in stuck]
            list(pool.map(writer.store, (ROW | {"table_id": str(n)} for n in range(20))))
            assert not any(each.done() for each in waiting)
            raise ZeroDivisionError
        assert [each.result() for each in waiting] == [None] * 20


def test_a_group_on_a_silent_link_is_overtaken(relayed):
    relay, database = relayed
    with closing(GroupCommit(database)) as writer, ThreadPoolExecutor() as pool:
        relay.silence_after(b"INSERT INTO moves", new_links=False)
        stuck = pool.submit(writer.store, ROW | {"table_id": "a"})
        assert relay.silenced.wait(45)
        writer.store(ROW | {"table_id": "b"})
        assert not stuck.done()
        relay.cut()
        assert isinstance(stuck.exception(), DatabaseUnavailable)


def test_a_site_behind_pgbouncer_outlives_a_worker_that_vanishes_in_mid_move(
    tmp_path, postgres_url
):
    with (
        pgbouncer(postgres_url) as url,
        Relay(in_clear(url)) as relay,
        Server(tmp_path / "lost", database=relay.url) as lost,
        Server(tmp_path / "other", database=url) as other,
        ThreadPoolExecutor() as pool,
    ):
        table, beside = other.table("reversi", bots=1), other.table("reversi")
        mover, picture = table.turn()
        path, move = f"{table.api}/actions", action(picture)
        relay.silence_after(b"INSERT INTO moves")
        unanswered = pool.submit(lost.visited_by(mover).post, path, move)
        assert relay.silenced.wait(45)
        vanished = time.monotonic()

        again = pool.submit(mover.ok, path, move)
        assert beside.play(2)["version"] == 3
        assert other.anonymous().get("/healthz").ok
        assert lost.anonymous().get("/healthz").status_code == 503
        assert again.result()["version"] == picture["version"] + 1
        assert table.turn()[1]["version"] == picture["version"] + 2, "the bot has moved"
        [(uptime,)] = other.sql("SELECT uptime FROM site")
        wait_until(lambda: other.sql("SELECT uptime FROM site")[0][0] > uptime)
        assert time.monotonic() - vanished < 30

        relay.mend()
        assert unanswered.result().status_code == 503
        wait_until(lambda: lost.anonymous().get("/healthz").ok)
        assert lost.visited_by(mover).act(table.id) == picture["version"] + 3
        assert "Traceback" not in lost.log() + other.log()
        relay.cut()


def test_only_writers_wait_for_another_process_on_sqlite(tmp_path):
    with Server(tmp_path) as server, ThreadPoolExecutor() as pool:
        table = server.table("reversi")
        mover, picture = table.turn()
        with closing(sqlite3.connect(server.data / SQLITE_FILE, timeout=30)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            move = pool.submit(mover.ok, f"{table.api}/actions", action(picture))
            assert server.anonymous().get("/healthz").status_code == 503
            assert table.picture()["version"] == 1
            assert not move.done()
        assert move.result()["version"] == 2
        assert server.anonymous().get("/healthz").json() == {"status": "ok"}
        assert server.sql("SELECT count(*) FROM moves") == [(2,)]


@pytest.mark.slow
def test_a_commit_to_a_disk_that_hangs_is_given_up_and_writing_resumes(tmp_path):
    script = """
from gevent import monkey; monkey.patch_all()
import sys; from turnery.storage import database, deadlines, sqlite
site, commit = database.Database(sys.argv[1]), sqlite._try_commit
sqlite._try_commit = lambda driver: monkey.get_original("time", "sleep")(0.5) or commit(driver)
try:
    with site.write(deadlines.Deadlines(answer=0.05)) as conn:
        conn.exec_driver_sql("CREATE TABLE late (n)")
except database.DatabaseUnavailable as error:
    print(error)
with site.write() as conn:
    print(conn.exec_driver_sql("INSERT INTO late VALUES (1)").rowcount)
"""
    command = [sys.executable, "-c", script, f"sqlite:///{tmp_path / SQLITE_FILE}"]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("the disk did not answer in 0.05 s\n1\n", "")


def test_a_database_that_only_reads_is_not_healthy(direct, postgres_url):
    direct.check_health()
    with direct.write() as conn:
        name = sa.make_url(postgres_url).database
        conn.execute(sa.text(f"ALTER DATABASE {name} SET default_transaction_read_only = on"))
    direct.close()
    assert direct.site_id()
    with pytest.raises(DatabaseUnavailable, match="read-only"):
        direct.check_health()
