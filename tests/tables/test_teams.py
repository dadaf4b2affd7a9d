"""Choosing sides, keeping them in a rematch, and leaving a team."""

import shutil

import pytest

from support import TEST_GAMES
from support.table_services import ANN, BOB, CY, DEE, EVE, USERS, at_once, refused, started
from turnery.tables.sides import sides_of

DRAWN, ENDS_DRAWN, ALONE = ({100: value} for value in (1, 2, 3))
FOUR = (ANN, BOB, CY, DEE)


@pytest.fixture
def service(club):
    shutil.copytree(TEST_GAMES / "api" / "tug", club.games / "tug")
    return club.worker()


def seating(table):
    return {seat.number: seat.user for seat in table.seats}


def sides(table):
    return [{seating(table)[number] for number in team} for team in table.teams.seats]


def test_a_trial_finds_the_sides_for_the_tables_count_and_options(service):
    def found(players, options=None):
        return sides_of(service.lobby.create(ANN, "tug", players, options))

    assert found(5).teams.seats == ((1, 3, 5), (2, 4))
    assert [name["$text"] for name in found(4).teams.names] == ["Otters", "Herons"]
    assert found(4, DRAWN) == (None, True)
    assert found(4, ALONE) == (None, False)
    unnamed = found(4, ENDS_DRAWN).teams
    assert unnamed.seats == ((1, 3), (2, 4))
    assert unnamed.names[0]["$text"] == "Team {n}"


def test_a_set_up_that_crashes_shows_no_sides(club, service):
    club.edit_game("tug/game.py", "return Pull", "return 1 / 0")
    assert sides_of(club.worker().lobby.create(ANN, "tug", 4)) == (None, False)


def test_people_and_bots_take_the_sides_asked_for(service):
    lobby = service.lobby
    table = lobby.create(ANN, "tug", 4).id
    assert seating(lobby.join(table, BOB, 1)) == {1: ANN, 3: BOB}
    with refused("full"):
        lobby.join(table, CY, 1)
    assert seating(lobby.join(table, ANN, 2)) == {2: ANN, 3: BOB}
    assert lobby.join(table, ANN, 2).revision == lobby.join(table, ANN).revision
    lobby.add_bot(table, ANN, 2)
    with refused("full"):
        lobby.join(table, BOB, 2)
    assert seating(lobby.join(table, CY)) == {1: CY, 2: ANN, 3: BOB, 4: None}
    lobby.swap(table, ANN, 1, 4)
    assert sides(lobby.start(table, ANN)) == [{None, BOB}, {ANN, CY}]
    for change in (
        lambda: lobby.join(table, BOB, 2),
        lambda: lobby.swap(table, ANN, 1, 2),
        lambda: lobby.shuffle(table, ANN),
    ):
        with refused("started"):
            change()


def test_sides_that_do_not_exist_and_guests_who_arrange_are_refused(service):
    lobby = service.lobby
    for options, team in ((None, 0), (None, 3), (None, -1), (DRAWN, 1), (ALONE, 1)):
        table = lobby.create(ANN, "tug", 4, options).id
        with refused("malformed"):
            lobby.join(table, BOB, team)
    lobby.join(table, BOB)
    for seat in (5, 0, None, True, "2"):
        with refused("malformed"):
            lobby.swap(table, ANN, 1, seat)
    with refused("not_host"):
        lobby.swap(table, BOB, 1, 2)
    with refused("not_host"):
        lobby.shuffle(table, BOB)
    assert seating(service.cache.get(table)) == {1: ANN, 2: BOB}


def test_one_of_those_who_race_for_a_seat_gets_it(club, service):
    other = club.worker()
    table = service.lobby.create(ANN, "tug", 4).id
    for user in (BOB, CY):
        other.lobby.join(table, user)
    answers = at_once(
        lambda: service.lobby.join(table, ANN, 2), lambda: other.lobby.join(table, CY, 2)
    )
    assert answers.count("full") == 1
    assert seating(club.worker().cache.get(table)) in (
        {2: BOB, 3: CY, 4: ANN},
        {1: ANN, 2: BOB, 4: CY},
    )


def test_a_draw_can_give_any_partner(service):
    table = service.lobby.create(ANN, "tug", 4).id
    for user in FOUR:
        service.lobby.join(table, user)
    partners = set()
    for _draw in range(80):
        drawn = service.lobby.shuffle(table, ANN)
        assert sorted(seating(drawn)) == sorted(seating(drawn).values()) == [1, 2, 3, 4]
        partners.add(seating(drawn)[(drawn.seat_of(ANN) + 1) % 4 + 1])
        if len(partners) == 3:
            break
    assert partners == {BOB, CY, DEE}


def test_a_rematch_keeps_uneven_sides(service):
    table = started(service, "tug", USERS)
    service.departures.end(table)
    for user in (DEE, ANN, EVE, BOB, CY):
        rematch = service.lobby.rematch(table, user)
    assert sides(rematch) == [{ANN, CY, EVE}, {BOB, DEE}]
    assert seating(rematch) == {1: CY, 2: DEE, 3: EVE, 4: BOB, 5: ANN}


@pytest.mark.parametrize("way", ["leave", "resign"])
def test_a_game_goes_on_until_a_whole_team_has_left(club, service, way):
    table, depart = started(service, "tug", FOUR), getattr(service.departures, way)
    service.play.act(table, ANN, "pull", {"force": 9})
    assert depart(table, ANN).status == depart(table, BOB).status == "playing"
    depart(table, CY)
    ended = club.worker().cache.get(table)
    assert (ended.status, ended.end_reason) == ("finished", "resigned")
    assert "one team" in ended.end_message
    assert [(each["rank"], each["won"]) for each in ended.result] == [(3, False)] * 3 + [(1, True)]
