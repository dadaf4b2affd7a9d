"""Nothing costs more as history grows. Work is counted in SQLite's own instructions."""

import pytest
import sqlalchemy as sa

from support.halls import ANN, BOB, FAR, advance, finish, started
from turnery.storage.schema.tables import seats, tables

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def work_of(hall, operation):
    instructions = []

    def count(driver, *_details):
        driver.set_progress_handler(lambda: instructions.append(1), 1)

    hall.database.close()
    sa.event.listen(hall.database.engine, "checkout", count)
    operation()
    sa.event.remove(hall.database.engine, "checkout", count)
    hall.database.close()
    assert instructions
    return len(instructions)


def add_copies(database, table_id, numbers):
    with database.write() as conn:
        for table, key in ((tables, "id"), (seats, "table_id")):
            rows = conn.execute(table.select().where(table.c[key] == table_id)).mappings().all()
            copies = [{**row, key: f"copy{n}", "ended_at": n} for n in numbers for row in rows]
            conn.execute(table.insert(), copies)


def test_lists_and_chores_do_not_read_the_finished_tables(hall):
    over = finish(hall, started(hall)).id
    started(hall)
    hall.create(ANN, "race", 2)

    def look_around():
        assert len(hall.my_tables(ANN)) == 2
        assert len(hall.open_tables()) == len(hall.running_tables()) == 1
        assert len(hall.finished_tables(BOB, viewer=ANN)) == 20
        hall._upkeep.tidy()
        hall._upkeep.adopt_orphans(0)

    add_copies(hall.database, over, range(50))
    with_few = work_of(hall, look_around)
    add_copies(hall.database, over, range(50, 2000))
    assert work_of(hall, look_around) < with_few * 1.1


def test_loading_and_moving_do_not_read_the_earlier_moves(club, hall):
    table_id = started(hall, users=(ANN,), options=FAR)

    def work_after(moves):
        for number in range(moves):
            advance(hall, table_id, ANN, action_id=f"{moves}-{number}")
        fresh = club.worker()

        def arrive_and_play():
            fresh.log(fresh.get(table_id), 1, limit=10)
            for _repeat in range(2):
                advance(fresh, table_id, ANN, action_id=f"after {moves}")

        return work_of(fresh, arrive_and_play)

    early = work_after(15)
    assert work_after(150) < early * 1.1
