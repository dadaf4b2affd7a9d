"""Nothing costs more as history grows. Work is counted in SQLite's own instructions."""

import pytest
import sqlalchemy as sa

from support.table_services import ANN, BOB, FAR, advance, finish, started
from turnery.storage.packing import CHAIN
from turnery.storage.schema.tables import seats, tables

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def work_of(service, operation):
    instructions = []

    def count(driver, *_details):
        driver.set_progress_handler(lambda: instructions.append(1), 1)

    service.database.close()
    sa.event.listen(service.database.engine, "checkout", count)
    operation()
    sa.event.remove(service.database.engine, "checkout", count)
    service.database.close()
    assert instructions
    return len(instructions)


def add_copies(database, table_id, numbers):
    with database.write() as conn:
        for table, key in ((tables, "id"), (seats, "table_id")):
            rows = conn.execute(table.select().where(table.c[key] == table_id)).mappings().all()
            copies = [{**row, key: f"copy{n}", "ended_at": n} for n in numbers for row in rows]
            conn.execute(table.insert(), copies)


def test_lists_and_chores_do_not_read_the_finished_tables(service):
    over = finish(service, started(service)).id
    started(service)
    service.lobby.create(ANN, "race", 2)

    def look_around():
        assert len(service.lists.my_tables(ANN)) == 2
        assert len(service.lists.open_tables()) == len(service.lists.running_tables()) == 1
        assert len(service.lists.finished_tables(BOB, viewer=ANN)) == 20
        service.upkeep.tidy()
        service.upkeep.adopt_orphans(0)

    add_copies(service.database, over, range(50))
    with_few = work_of(service, look_around)
    add_copies(service.database, over, range(50, 2000))
    assert work_of(service, look_around) < with_few * 1.1


def test_loading_and_moving_do_not_read_the_earlier_moves(club, service):
    table_id = started(service, users=(ANN,), options=FAR)

    def work_after(moves):
        for number in range(moves):
            advance(service, table_id, ANN, action_id=f"{moves}-{number}")
        fresh = club.worker()

        def arrive_and_play():
            fresh.archive.log(fresh.cache.get(table_id), 1, limit=10)
            for _repeat in range(2):
                advance(fresh, table_id, ANN, action_id=f"after {moves}")

        return work_of(fresh, arrive_and_play)

    early = work_after(15)
    assert work_after(5 * CHAIN - 1) < early * 1.1  # the same place in a later chain
