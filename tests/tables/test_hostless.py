"""A table can be made, started, finished and rated with neither Flask nor a host."""

import subprocess
import sys

import pytest

from support.table_services import ANN, BOB, TROUBLE, finish, refused, until
from turnery.engine.errors import GameFault
from turnery.storage.ratings import RatingStore
from turnery.storage.schema.accounts import users


def test_a_table_is_started_finished_and_rated(club, service):
    with club.database.write() as conn:
        conn.execute(users.update().values(is_guest=False))
    table = service.lobby.start_new("race", [BOB, ANN])
    assert (table.status, table.active) == ("playing", (1,))
    assert [seat.user for seat in table.seats] == [BOB, ANN]
    assert finish(club.worker(), table.id).status == "finished"
    winner, loser = (RatingStore(club.database).of_user(user)["race"] for user in (BOB, ANN))
    assert (winner.rated, winner.won, loser.won) == (1, 1, 0)
    assert winner.rating > loser.rating


def test_a_bot_in_the_first_seat_opens_the_game(service):
    table = service.lobby.start_new("race", [None, ANN])
    until(lambda: service.cache.get(table.id).active == (2,))


def test_a_table_that_cannot_start_is_not_stored(service):
    for seats, code in (([], "malformed"), ([ANN, ANN], "malformed"), ([ANN, 99], "forbidden")):
        with refused(code):
            service.lobby.start_new("race", seats)
    with pytest.raises(GameFault):
        service.lobby.start_new("race", [ANN, BOB], {TROUBLE: 3})
    assert service.lists.my_tables(ANN) == []


def test_tables_need_no_flask():
    code = "import sys, turnery.tables; sys.exit('flask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
