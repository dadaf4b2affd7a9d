"""The notices that tables raise and void."""

import re

import pytest
import sqlalchemy as sa

from support.databases import database, database_url  # noqa: F401
from support.table_services import (  # noqa: F401
    ANN,
    BOB,
    CY,
    FAR,
    SPEED,
    advance,
    at_once,
    club,
    finish,
    service,
    started,
)
from turnery.storage import inbox
from turnery.storage.notices import Kind, add_notice
from turnery.tables.speeds import DAY, HOUR

DAILY = FAR | {SPEED: 10}


def kinds(service, user):
    service.notices.catch_up()
    with service.database.read() as conn:
        return sorted(notice.kind for notice in inbox.newest(conn, user, 100))


def test_a_turn_is_told_once_and_goes_when_it_is_played_or_the_game_ends(club, service):
    table = started(service, options=DAILY)
    assert (kinds(service, ANN), kinds(service, BOB)) == (["started", "turn"], ["started"])
    advance(service, table, ANN)
    # Neither worker made the move, as after a crash.
    at_once(club.worker().notices.catch_up, club.worker().notices.catch_up)
    assert (kinds(service, ANN), kinds(service, BOB)) == ([], ["started", "turn"])

    assert kinds(club.worker_later(17 * HOUR), BOB) == ["started", "turn"]
    assert kinds(club.worker_later(2 * HOUR), BOB) == ["started", "time_low", "turn"]
    service.departures.resign(table, ANN)
    at_once(club.worker().notices.catch_up, club.worker().notices.catch_up)
    assert kinds(service, ANN) == kinds(service, BOB) == ["ended"]


def test_no_real_time_move_touches_notices_not_even_the_last(service):
    table, statements = started(service), []
    sa.event.listen(
        service.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2])
    )
    advance(service, table, ANN)
    assert [statement.split()[:3] for statement in statements] == [["INSERT", "INTO", "moves"]]
    finish(service, table)
    assert not [statement for statement in statements if re.search("notices|notified", statement)]
    assert kinds(service, BOB) == ["ended"]


def test_a_real_time_turn_is_told_only_once_it_drags_on(club, service):
    table = started(service, options=FAR)
    advance(service, table, ANN)
    assert kinds(service, BOB) == ["started"]
    assert kinds(club.worker_later(40), BOB) == ["started", "turn"]
    later = club.worker_later(200)
    assert kinds(later, BOB) == ["started", "time_low", "turn"]
    advance(later, table, BOB)
    assert kinds(later, BOB) == kinds(later, ANN) == []


def test_a_player_who_was_replaced_hears_of_it(club, service):
    table = started(service, users=(ANN, BOB, CY), options=DAILY)
    later = club.worker_later(2 * DAY)
    assert "time_low" in kinds(later, ANN)
    later.departures.replace_late(table, BOB, 1)
    assert kinds(later, ANN) == ["replaced"]


def test_what_concerns_an_open_table_goes_with_it(service):
    table = service.lobby.create(ANN, "race", 2).id
    with service.database.write() as conn:
        add_notice(conn, Kind.INVITATION, [CY], table=table, sender=ANN)
        add_notice(conn, Kind.INVITATION, [CY], table=table, sender=ANN)
    service.lobby.join(table, BOB)
    assert (kinds(service, ANN), kinds(service, CY)) == (["full"], ["invitation"])
    service.departures.leave(table, BOB)
    assert kinds(service, ANN) == []
    service.departures.end(table)
    assert (kinds(service, ANN), kinds(service, CY)) == (["ended"], [])


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_my_tables_come_by_deadline(service):
    leisurely, endless, daily = (started(service, options={SPEED: speed}) for speed in (11, 9, 10))
    waiting = started(service, users=(BOB, ANN))
    order = [table.id for table in service.lists.my_tables(ANN)]
    assert order == [daily, leisurely, endless, waiting]
