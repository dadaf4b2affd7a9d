"""Old replays, expired logins and unused guests go, and nothing else does."""

import re
import time

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from support.clients import wait_until
from support.databases import database, database_url
from support.members import Member
from support.server import Server
from support.table_services import ANN, BOB, advance, club, finish, refused, service, started
from turnery.commands.serve import command as serve
from turnery.storage import retention
from turnery.storage.accounts import AccountStore
from turnery.storage.retention import DAY, Retention, references_to_users
from turnery.storage.schema.accounts import logins, users
from turnery.storage.schema.tables import moves, tables

__all__ = ["club", "database", "database_url", "service"]


def ended_days_ago(database, table_id, days):
    with database.write() as conn:
        ago = tables.update().values(ended_at=time.time() - days * DAY)
        conn.execute(ago.where(tables.c.id == table_id))


def column(database, column, *where):
    with database.read() as conn:
        return sorted(conn.scalars(sa.select(column).where(*where)))


def test_only_replays_past_their_time_are_removed_and_only_when_asked(club, service):
    old, recent, running = (started(service) for _ in range(3))
    advance(service, running, ANN)
    was = finish(service, old)
    finish(service, recent)
    ended_days_ago(club.database, old, 31)
    ended_days_ago(club.database, recent, 29)
    rows, statistics = column(club.database, moves.c.table_id), service.archive.statistics(was)
    Retention(club.database).remove_some()
    assert column(club.database, moves.c.table_id) == rows

    Retention(club.database, 30).remove_some()
    left = column(club.database, moves.c.table_id)
    assert left == sorted([old, *(row for row in rows if row != old)])
    table = club.worker().cache.get(old)
    assert (table.version, table.result) == (was.version, was.result)
    assert table.view(1) == was.view(1)
    assert service.archive.statistics(table) == statistics
    for snapshot, version in (table, 1), (table, table.version), (was, 1):
        with refused("replay_removed"):
            service.archive.history(snapshot, version)
    with refused("replay_removed"):
        service.export(old)


def test_a_worker_that_missed_the_end_cannot_move_into_a_removed_replay(club, service):
    table_id = started(service)
    other = club.worker()
    last = finish(other, table_id).version
    ended_days_ago(club.database, table_id, 2)
    Retention(club.database, 1).remove_some()
    with refused("finished"):
        advance(service, table_id, ANN)
    assert column(club.database, moves.c.number) == [last]


def test_expired_logins_and_unused_guests_go_in_batches(club, service, monkeypatch):
    monkeypatch.setattr(retention, "_ROWS_PER_BATCH", 3)
    accounts = AccountStore(club.database)
    started(service)
    member = accounts.add_user("Member", "hash").id
    idle = accounts.add_user("Idle").id
    accounts.add_login(idle, "idle", "guest", "", None)
    accounts.set_preference(idle, "race", 100, 1)
    with club.database.write() as conn:
        conn.execute(users.update().values(created_at=time.time() - 31 * DAY))
    young, newest = accounts.add_user("Young").id, accounts.add_user("Newest").id
    for number, lifetime in enumerate([None, 60, 60, 60, 60, 60, 60]):
        accounts.add_login(member, str(number), "browser", "", lifetime)
    with club.database.write() as conn:
        conn.execute(
            logins.update().where(logins.c.token_hash.between("2", "9")), {"expires_at": 1}
        )

    upkeep = Retention(club.database)
    assert upkeep.remove_some()
    assert len(column(club.database, logins.c.id, logins.c.expires_at == 1)) == 2
    while upkeep.remove_some():
        pass
    assert column(club.database, logins.c.token_hash) == ["0", "1"]
    assert column(club.database, users.c.id) == [ANN, BOB, member, young, newest]


def test_deleting_a_user_reads_no_whole_table():
    for reference in references_to_users():
        keys = [reference.table.primary_key, *reference.table.indexes]
        assert any(next(iter(key.columns)) is reference for key in keys), f"index {reference}"


@pytest.mark.parametrize("days", ["0", "-1", "soon", "nan", "1.2.3"])
def test_a_time_that_is_no_number_of_days_is_refused(days):
    answer = CliRunner().invoke(serve, env={"TURNERY_KEEP_REPLAYS": days})
    assert (answer.exit_code, "number of days" in answer.output) == (2, True)


def test_a_site_says_that_a_replay_was_removed_and_shows_the_rest(tmp_path):
    with Server(tmp_path, flags=["--keep-replays", "30"]) as server:
        ann, bob = (Member(server, "/register", name, "a long password") for name in ("Ann", "Bob"))
        table = server.seat([ann.client, bob.client], "reversi", 2, {100: 2})
        before = table.finish()
        server.sql("UPDATE tables SET ended_at = ended_at - :age", age=31 * DAY)
        standings = ann.read("/leaderboards/reversi")
        server.restart()
        wait_until(lambda: server.sql("SELECT count(*) FROM moves") == [(1,)])

        after = table.picture()
        for part in ("status", "version", "result", "statistics", "view"):
            assert after[part] == before[part]
        rating = re.compile(r">\d{3,4}<")
        assert rating.findall(ann.read("/leaderboards/reversi")) == rating.findall(standings) != []
        page = f"/tables/{table.id}"
        assert f"{page}/replay" not in ann.read(page)
        for path in (f"{page}/result", f"/players/{before['seats'][0]['user']}"):
            assert "Replay removed" in ann.read(path)
        for path in (f"{page}/replay", f"{page}/replay/2", f"{table.api}/history/2"):
            answer = ann.client.get(path)
            assert (answer.status_code, "replay was removed" in answer.text) == (410, True)
        ann.client.ok(f"{table.api}/rematch")
        assert not server.sql("SELECT traceback FROM failures")
