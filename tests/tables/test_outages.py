"""A full disk or a dead database gives an error, never an acknowledgement."""

import pytest
import sqlalchemy as sa

from support.relay import Relay
from support.table_services import ANN, BOB, FAR, advance, scores, started, until
from turnery.storage.database import DatabaseUnavailable


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_full_disk(club, service):
    table_id, heard, acknowledged = started(service, users=(ANN,), options=FAR), [], [1]
    service.cache.watch(table_id, lambda table, step: heard.append(table.version))

    def forbid_growth(driver, _record):
        driver.execute("PRAGMA max_page_count=1")

    sa.event.listen(service.database.engine, "connect", forbid_growth)
    service.database.close()
    with pytest.raises(DatabaseUnavailable, match="disk is full"):
        for _move in range(1000):
            acknowledged.append(advance(service, table_id, ANN))
    assert heard == acknowledged[1:]
    assert (
        service.cache.cached(table_id).version
        == club.worker().cache.get(table_id).version
        == acknowledged[-1]
    )

    sa.event.remove(service.database.engine, "connect", forbid_growth)
    service.database.close()
    assert advance(service, table_id, ANN) == acknowledged[-1] + 1


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_a_dead_database(club, database_url):
    with Relay(database_url) as relay:
        service = club.worker(url=relay.url)
        table_id = started(service)
        relay.cut()
        for _again in range(2):
            with pytest.raises(DatabaseUnavailable):
                advance(service, table_id, ANN, action_id="a")
        assert scores(service.cache.cached(table_id)) == [0, 0]
        relay.mend()
        assert advance(service, table_id, ANN, action_id="a") == 2


def test_a_commit_whose_answer_was_lost_counts_once(service, monkeypatch):
    table_id, heard = started(service), []
    service.cache.watch(table_id, lambda table, step: heard.append(step.version))
    writer = service.writer._moves
    store = writer.store

    def store_and_lose_the_answer(row):
        store(row)
        raise DatabaseUnavailable("the link dropped")

    with monkeypatch.context() as patch, pytest.raises(DatabaseUnavailable):
        patch.setattr(writer, "store", store_and_lose_the_answer)
        advance(service, table_id, ANN, action_id="a")
    assert advance(service, table_id, ANN, action_id="a") == 2
    assert advance(service, table_id, BOB) == 3
    assert until(lambda: heard) == [2, 3]


def test_a_resignation_is_stored_with_its_result_or_not_at_all(club, service):
    table_id, outages = started(service), [sa.exc.OperationalError("", None, OSError("link lost"))]

    def fail_once(conn, outcome):
        if outages:
            raise outages.pop()

    service.writer.on_finish(fail_once)
    with pytest.raises(DatabaseUnavailable):
        service.departures.resign(table_id, ANN)
    assert club.worker().cache.get(table_id).version == 1
    assert service.departures.resign(table_id, ANN).end_reason == "resigned"
