"""What workers hear through Redis, and how they get over its outages."""

import shutil

import pytest
import redis

from support.databases import fresh_postgres
from support.relay import Relay
from support.table_services import ANN, BOB, FAR, advance, refused, started, until
from turnery.site.web import limits
from turnery.storage.database import Database
from turnery.storage.identity import copy_id
from turnery.tables.bus import RESYNC, open_bus, redis_bus, table_topic, turn_topic
from turnery.tables.bus.redis_bus import RedisBus

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(redis_bus, "RETRY_SECONDS", 0.002)
    monkeypatch.setattr(redis_bus, "PING_SECONDS", 0.1)
    monkeypatch.setattr(redis_bus, "REDIS_TIMEOUT", 0.5)
    monkeypatch.setattr(redis_bus, "RENAME_SECONDS", 0.05)


@pytest.fixture
def new_bus(tmp_path):
    buses = []

    def make(url, name=lambda: str(tmp_path)):
        buses.append(RedisBus(url, name))
        return buses[-1]

    yield make
    for bus in buses:
        bus.close()


def arrives(sender, listener):
    """Wait until a message gets across."""
    heard = []
    stop = listener.subscribe("probe", heard.append)
    until(lambda: sender.publish("probe", {}) or heard)
    stop()


def channels(url, bus):
    with redis.Redis.from_url(url) as client:
        names = client.pubsub_channels(bus.prefix + "*")
    return {name.decode().removeprefix(bus.prefix) for name in names}


@on_sqlite
def test_a_worker_hears_only_of_tables_and_users_that_it_watches(club, redis_url, monkeypatch):
    here, there, received = club.worker(redis_url), club.worker(redis_url), []
    unpack = there.bus._unpack
    monkeypatch.setattr(there.bus, "_unpack", lambda data: (received.append(data), unpack(data)))
    watched, other = started(here), started(here, options=FAR)
    there.cache.get(other)
    versions, turns = [], []
    _table, stop = there.cache.watch(watched, lambda table, step: versions.append(table.version))
    for user in (ANN, BOB) * 3:
        advance(here, other, user)
    here.chat.say(other, ANN, "hello")
    advance(here, watched, ANN)
    until(lambda: versions == [2])
    assert all(watched.encode() in message for message in received)

    there.bus.subscribe(turn_topic(BOB), turns.append)
    stop()
    until(lambda: channels(redis_url, there.bus) == {RESYNC, f"user:{BOB}"})
    advance(here, other, ANN)
    until(lambda: turns)


@on_sqlite
def test_an_unwatched_copy_in_memory_misleads_nobody(club, redis_url):
    here, there = club.worker(redis_url), club.worker(redis_url)
    table_id = there.lobby.create(ANN, "race", 2).id
    there.lobby.join(table_id, BOB)
    here.departures.leave(table_id, BOB)
    assert there.lobby.join(table_id, BOB).revision == 4, "seated again, not taken to be seated"
    here.lobby.start(table_id, ANN)
    with refused("started"):
        there.departures.leave(table_id, BOB, only_open=True)
    advance(here, table_id, ANN)
    assert there.departures.vote_abandon(table_id, BOB).version == 2
    here.departures.end(table_id)
    with refused("finished"):
        advance(there, table_id, BOB)


def test_a_long_outage_uses_nothing_up(redis_url, hasty, new_bus, monkeypatch):
    with Relay(redis_url) as relay:
        steady, cut_off = new_bus(redis_url), new_bus(relay.url)
        new_link, tries = cut_off._new_link, []
        monkeypatch.setattr(cut_off, "_new_link", lambda: tries.append(1) or new_link())
        relay.cut()
        until(lambda: len(tries) > 150)  # the library's pool has 100
        relay.mend()
        arrives(steady, cut_off)
        arrives(cut_off, steady)
        assert cut_off.count("uses", 2, 5)[0] == 2


@pytest.mark.parametrize("outage", [Relay.cut, Relay.silence])
def test_each_outage_ends_in_a_resync_on_both_sides(redis_url, hasty, new_bus, outage):
    with Relay(redis_url) as relay:
        steady, cut_off = new_bus(redis_url), new_bus(relay.url)
        for number in range(2):
            theirs, ours, heard = [], [], []
            arrives(cut_off, steady)
            outage(relay)
            steady.subscribe(RESYNC, theirs.append)
            cut_off.subscribe(RESYNC, ours.append)
            cut_off.publish("lost", {})
            cut_off.subscribe(table_topic(f"t{number}"), heard.append)
            relay.mend()
            until(lambda: theirs and ours)  # noqa: B023
            until(lambda: steady.publish(table_topic(f"t{number}"), {}) or heard)  # noqa: B023


@on_sqlite
def test_a_hanging_redis_holds_up_no_move(club, redis_url, monkeypatch):
    monkeypatch.setattr(redis_bus, "REDIS_TIMEOUT", 600)
    monkeypatch.setattr(limits, "_REDIS_WAIT", 600)
    with Relay(redis_url) as relay:
        service = club.worker(relay.url)
        rates, table_id = limits.Limits(True, service.bus), started(service, options=FAR)
        relay.silence()
        for user in (ANN, BOB) * limits.COMMAND.batch:
            rates.check(limits.COMMAND, user)
            advance(service, table_id, user)
        assert service.cache.get(table_id).version == 1 + 2 * limits.COMMAND.batch


def test_a_rate_is_counted_alone_while_redis_hangs(redis_url, hasty, new_bus):
    with Relay(redis_url) as relay:
        rates, rate = limits.Limits(True, new_bus(relay.url)), limits.Rate("test", 2, 600)
        rates.check(rate, ANN)
        relay.silence()
        rates.check(rate, ANN)
        with refused("rate_limited"):
            rates.check(rate, ANN)


def test_workers_follow_their_database_through_its_restart(redis_url, hasty, new_bus, tmp_path):
    name = [f"{tmp_path}:before"]
    old = new_bus(redis_url, lambda: name[0])
    name[0] = f"{tmp_path}:after"
    new = new_bus(redis_url, lambda: name[0])
    arrives(old, new)
    arrives(new, old)


def test_a_restored_sqlite_copy_keeps_apart(redis_url, tmp_path):
    live = Database.open(tmp_path / "live")
    live.upgrade()
    live.close()
    shutil.copytree(tmp_path / "live", tmp_path / "copy")
    (tmp_path / "link").symlink_to(tmp_path / "live")
    databases = [Database.open(tmp_path / name) for name in ("live", "link", "copy")]
    assert len({database.site_id() for database in databases}) == 1
    one, two, copy = buses = [open_bus(redis_url, database) for database in databases]
    heard = []
    one.subscribe("chat", heard.append)
    copy.publish("chat", {"from": "copy"})
    copy.close()
    two.publish("chat", {"from": "live"})
    until(lambda: heard)
    assert heard == [{"from": "live"}]
    assert [bus.count("uses", 1, 5)[0] for bus in buses] == [1, 2, 1]
    for each in (*buses, *databases):
        each.close()


def test_a_restored_postgres_copy_has_a_name_of_its_own(postgres_url):
    with fresh_postgres() as copy_url, Relay(postgres_url) as relay:
        live, relayed, copy = databases = [Database(u) for u in (postgres_url, relay.url, copy_url)]
        live.upgrade()
        copy.upgrade()
        with copy.write() as conn:
            conn.exec_driver_sql("UPDATE site SET id = %s", (live.site_id(),))
        assert copy_id(live) == copy_id(relayed) != copy_id(copy)
        for database in databases:
            database.close()
