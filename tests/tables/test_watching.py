"""Watchers hear of every version in order, whichever worker made it and whatever was lost."""

import pytest

from support.relay import Relay
from support.table_services import ANN, BOB, FAR, advance, finish, started, until
from turnery.tables import cache, upkeep
from turnery.tables.bus import RESYNC
from turnery.tables.bus.redis_bus import RedisBus


def watch(service, table_id):
    heard = []

    def watcher(table, step):
        assert table.match is None or table.match.version == table.version
        heard.append((table.version, table.status, step and step.kind))

    return heard, service.cache.watch(table_id, watcher)[1]


def test_a_watcher_hears_each_change_until_it_stops(service):
    table_id = service.lobby.create(ANN, "race", 2).id
    heard, stop = watch(service, table_id)
    service.lobby.join(table_id, BOB)
    service.lobby.start(table_id, ANN)
    advance(service, table_id, ANN)
    stop()
    stop()
    advance(service, table_id, BOB)
    assert heard == [(0, "open", None), (1, "playing", "start"), (2, "playing", "act")]


def test_a_faulty_watcher_harms_neither_the_move_nor_other_watchers(service):
    table_id = started(service)
    service.cache.watch(table_id, lambda table, step: 1 / 0)
    heard, _stop = watch(service, table_id)
    assert advance(service, table_id, ANN) == 2
    assert len(heard) == 1


def test_moves_reach_another_workers_watchers_through_redis(club, redis_url):
    here, there = club.worker(redis_url), club.worker(redis_url)
    table_id = started(here)
    heard, _stop = watch(there, table_id)
    finish(here, table_id)
    until(lambda: len(heard) == 5)
    assert heard == [*((n, "playing", "act") for n in range(2, 6)), (6, "finished", "act")]


def test_a_lost_message_heals(club, service, monkeypatch):
    monkeypatch.setattr(upkeep, "HEAL_SECONDS", 0.05)
    table_id, deaf = started(service), club.worker()
    heard, _stop = watch(deaf, table_id)
    advance(service, table_id, ANN)
    service.departures.end(table_id)
    deaf.open()
    until(lambda: len(heard) == 2)
    assert heard == [(2, "playing", "act"), (3, "abandoned", "end")]


@pytest.mark.parametrize("cut_off", ["sender", "listener"])
def test_watchers_catch_up_when_redis_comes_back(club, redis_url, cut_off):
    with Relay(redis_url) as relay:
        here = club.worker(relay.url if cut_off == "sender" else redis_url)
        there = club.worker(relay.url if cut_off == "listener" else redis_url)
        table_id = started(here)
        heard, _stop = watch(there, table_id)
        resyncs = []
        there.bus.subscribe(RESYNC, resyncs.append)
        relay.cut()
        assert advance(here, table_id, ANN) == 2
        until(lambda: cut_off == "listener" or here.bus._dropped)
        relay.mend()
        until(lambda: heard and resyncs)
        assert heard == [(2, "playing", "act")]


def test_a_watcher_far_behind_starts_afresh(club, service):
    table_id, other = started(service, users=(ANN,), options=FAR), club.worker()
    heard, _stop = watch(other, table_id)
    for _move in range(40):
        advance(service, table_id, ANN)
    other.cache.get(table_id)
    assert heard == [(41, "playing", None)]


def test_memory_holds_only_so_many_tables_and_no_finished_ones(service, monkeypatch):
    monkeypatch.setattr(cache, "CAPACITY", 3)
    finish(service, started(service))
    assert len(service.cache) == 0
    watched, *others = (started(service) for _ in range(2))
    heard, _stop = watch(service, watched)
    others += [started(service) for _ in range(4)]
    assert len(service.cache) == 3
    assert [advance(service, table_id, ANN) for table_id in (watched, *others)] == [2] * 6
    assert heard == [(2, "playing", "act")]


def test_sites_that_share_a_redis_do_not_hear_each_other(redis_url, tmp_path):
    buses = [RedisBus(redis_url, lambda site=site: f"{tmp_path}:{site}") for site in "aab"]
    heard = [[], [], []]
    for bus, inbox in zip(buses, heard, strict=True):
        bus.subscribe("news", inbox.append)
    buses[2].publish("news", {"from": "b"})
    buses[2].close()
    buses[0].publish("news", {"from": "a"})
    until(lambda: heard[1])
    for bus in buses[:2]:
        bus.close()
    assert heard == [[{"from": "a"}], [{"from": "a"}], [{"from": "b"}]]


def test_memory_lets_go_of_a_table_that_nobody_uses(club, service, monkeypatch):
    watched, forgotten = started(service), started(service)
    watch(service, watched)
    finish(club.worker(), forgotten)
    monkeypatch.setattr(cache, "UNUSED_SECONDS", -1)
    service.cache.heal()
    assert len(service.cache) == 1
