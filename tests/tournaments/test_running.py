"""Tournaments on real tables and databases. Nothing runs in the background: `advance_all` does."""

import shutil
import subprocess
import sys
import time
from unittest import mock

import pytest
import sqlalchemy as sa

from support import TEST_GAMES
from support.table_services import (
    ANN,
    BOB,
    CY,
    DEE,
    EVE,
    FAR,
    GOAL,
    SPEED,
    TROUBLE,
    advance,
    at_once,
    finish,
    refused,
)
from turnery.engine.errors import Refusal
from turnery.storage.accounts import AccountStore
from turnery.storage.schema.notices import notices
from turnery.storage.schema.tables import tables
from turnery.storage.schema.tournaments import tournaments
from turnery.tournaments.service import TournamentService
from turnery.tournaments.standings import standings
from turnery.tournaments.terms import MOST_ENTERED, MOST_ENTRANTS, MOST_ORGANISED, Terms

DAY = 86_400
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def worker(club, later=0, limits=False, **more):
    service = club.worker_later(later) if later else club.worker(**more)
    parts = service.database, service.catalog, service.bus, service
    found = TournamentService(*parts, limits, run=lambda draw: draw())
    found.tables = service
    return found


def opened(service, users=(), **changes):
    terms = {"name": "Cup", "game": "race", "players": 2, "format": "swiss"} | changes
    cup = service.create(EVE, Terms(**terms))
    for user in users:
        service.join(cup, user)
    return cup


def started(service, users=(ANN, BOB), **changes):
    cup = opened(service, users, **changes)
    service.start(cup, EVE)
    return cup


def running(service, cup):
    service.director.advance_all()
    return [each for each in service.get(cup).pairings if not each.decided]


def play_out(service, cup):
    while pairings := running(service, cup):
        for pairing in pairings:
            finish(service.tables, pairing.table_id)
    return service.get(cup)


def points(service, cup):
    service.director.advance_all()
    return {line.entrant.user: line.points for line in standings(service.get(cup))}


def rows(club, query):
    with club.database.write() as conn:
        result = conn.execute(query)
        return result.all() if result.returns_rows else None


def table_count(club):
    return len(rows(club, tables.select()))


def told(club, kind):
    found = rows(club, notices.select().where(notices.c.kind == kind, ~notices.c.is_void))
    return {row.user_id: (row.table_id, row.details) for row in found}


def test_a_swiss_runs_to_its_end_and_tells_its_players(club):
    service = worker(club)
    cup = started(service, (ANN, BOB, CY), rounds=3)
    table, bye = service.get(cup).pairings
    news = {"name": "Cup", "round": 1}
    assert told(club, "tournament_round") == {
        **dict.fromkeys(table.users, (table.table_id, news)),
        bye.users[0]: (None, news),
    }
    seats = service.tables.cache.get(table.table_id).seats
    assert [seat.user for seat in seats] == table.users
    ended = play_out(service, cup)
    assert (ended.status, ended.round, table_count(club)) == ("finished", 3, 3)
    assert points(service, cup) == {ANN: 2, BOB: 2, CY: 2}  # each moved first once, and so won
    assert told(club, "tournament_ended")[ANN] == (None, {"name": "Cup", "rank": 1})
    assert told(club, "tournament_round") == {}


def test_workers_that_race_start_each_round_once(club):
    workers = [worker(club) for _ in range(3)]
    cup = opened(workers[0], format="round_robin", starts_at=time.time() + DAY)
    at_once(*(lambda user=user: workers[user % 3].join(cup, user) for user in (ANN, BOB, CY, DEE)))
    workers[0].director.advance_all()
    assert workers[0].get(cup).status == "open"
    rows(club, tournaments.update().values(starts_at=time.time()))
    for number in (1, 2, 3):
        at_once(*(each.director.advance_all for each in workers))
        assert (workers[0].get(cup).rounds_begun, table_count(club)) == (number, 2 * number)
        for pairing in workers[0].get(cup).in_round(number):
            finish(workers[number % 3].tables, pairing.table_id)
    at_once(*(each.director.advance_all for each in workers))
    assert (workers[0].get(cup).status, table_count(club)) == ("finished", 6)


def test_a_round_that_a_dead_worker_half_made_is_completed(club):
    first = worker(club)
    cup, start_new = opened(first, (ANN, BOB, CY, DEE)), first.tables.lobby.start_new

    def die_at_the_second(*args, **more):
        return sys.exit() if table_count(club) else start_new(*args, **more)

    dying = mock.patch.object(first.tables.lobby, "start_new", die_at_the_second)
    with dying, pytest.raises(SystemExit):
        first.start(cup, EVE)
    half = first.get(cup)
    assert (half.round, half.rounds_begun, table_count(club)) == (1, 0, 1)
    whole = running(worker(club), cup)
    assert [each.users for each in whole] == [each.users for each in half.pairings]
    assert (first.get(cup).rounds_begun, table_count(club)) == (1, 2)


@on_sqlite
def test_a_no_show_loses_is_withdrawn_and_may_come_back(club):
    cup = started(worker(club), (ANN, BOB, CY), rounds=3)
    [pairing] = running(worker(club, later=250), cup)
    absent, present = pairing.users
    service = worker(club, later=60)
    assert (points(service, cup)[absent], points(service, cup)[present]) == (0, 1)
    assert service.get(cup).entrants[absent].withdrawn == "absent"
    assert absent not in running(service, cup)[0].users
    service.join(cup, absent)
    assert any(absent in each.users for each in play_out(service, cup).in_round(3))


@on_sqlite
def test_a_player_whose_clock_runs_out_loses_but_stays(club):
    service = worker(club)
    cup = started(service, rounds=2, options=FAR | {SPEED: 10})
    [pairing] = running(service, cup)
    for user in pairing.users:
        advance(service.tables, pairing.table_id, user)
    later = worker(club, later=DAY + 5)
    assert points(later, cup) == dict(zip(pairing.users, (0, 1), strict=True))
    assert running(later, cup)[0].users == pairing.users[::-1]


@on_sqlite
def test_if_nobody_comes_nobody_wins(club):
    cup = started(worker(club), game="ballot", format="knockout")
    service = worker(club, later=400)
    assert points(service, cup) == {ANN: 0, BOB: 0}
    assert (service.get(cup).status, service.get(cup).end_reason) == ("cancelled", "no_results")


@on_sqlite
def test_a_table_that_runs_over_goes_to_the_faster_player(club):
    cup = started(worker(club), rounds=1, options=FAR | {SPEED: 9}, round_minutes=10)
    service = worker(club, later=400)
    [pairing] = running(service, cup)
    slow, fast = pairing.users
    advance(service.tables, pairing.table_id, slow)
    service = worker(club, later=210)
    assert points(service, cup) == {slow: 0, fast: 1}
    assert service.get(cup).pairings[0].decided == "overtime"
    assert not any(each.withdrawn for each in service.get(cup).entrants.values())
    table = service.tables.cache.get(pairing.table_id)
    assert (table.status, table.end_reason) == ("abandoned", "overtime")


@on_sqlite
def test_abandoned_tables_are_ties_and_resigning_is_no_withdrawal(club):
    service = worker(club)
    cup = started(service, rounds=3)
    for user in (ANN, BOB):
        service.tables.departures.vote_abandon(service.get(cup).pairings[0].table_id, user)
    service.tables.departures.end(running(service, cup)[0].table_id)
    assert points(service, cup) == {ANN: 1, BOB: 1}
    service.tables.departures.resign(running(service, cup)[0].table_id, ANN)
    assert points(service, cup) == {ANN: 1, BOB: 2}
    assert not service.get(cup).entrants[ANN].withdrawn


def test_withdrawn_and_banned_players_forfeit_and_are_paired_no_more(club):
    service = worker(club)
    cup = started(service, (ANN, BOB, CY, DEE), format="knockout")
    (leaver, one), (banned, other) = (each.users for each in running(service, cup))
    service.leave(cup, leaver)
    AccountStore(club.database).change_user(banned, banned=True)
    service.tables.departures.remove_user(banned)
    [final] = running(worker(club), cup)
    assert (final.round, set(final.users)) == (2, {one, other})
    with refused("started"):
        service.join(cup, leaver)
    ranks = {line.entrant.user: line.rank for line in standings(play_out(service, cup))}
    assert ranks == {final.users[0]: 1, final.users[1]: 2, leaver: 3, banned: 3}


@on_sqlite
def test_the_organiser_settles_and_corrects_tables(club):
    service = worker(club)
    cup = started(service, (ANN, BOB, CY), players=3, rounds=2)
    [pairing] = running(service, cup)
    with refused("forbidden"):
        service.settle(cup, ANN, pairing.table_id, [1, 2, 3])
    for ranks in ([1, 2], [0, 1, 2], [1, 2, 4], [True, 2, 3], "123", None):
        with refused("malformed"):
            service.settle(cup, EVE, pairing.table_id, ranks)
    service.settle(cup, EVE, pairing.table_id, [2, None, 1])
    assert service.tables.cache.get(pairing.table_id).end_reason == "settled"
    assert [points(service, cup)[user] for user in pairing.users] == [0.5, 0, 1]
    assert running(service, cup)[0].round == 2
    service.settle(cup, DEE, pairing.table_id, [1, 1, 3], admin=True)
    assert [points(service, cup)[user] for user in pairing.users] == [0.75, 0.75, 0]

    knockout = started(service, (ANN, BOB, CY), format="knockout")
    table = running(service, knockout)[0].table_id
    service.settle(knockout, EVE, table, [1, 2])
    with refused("finished"):
        service.settle(knockout, EVE, table, [2, 1])
    with refused("not_found"):
        service.settle(cup, EVE, table, [1, 2, 3])


@on_sqlite
def test_a_team_wins_a_whole_point_each(club):
    shutil.copytree(TEST_GAMES / "api" / "tug", club.games / "tug")
    service = worker(club)
    cup = started(service, (ANN, BOB, CY, DEE), game="tug", players=4, format="knockout")
    [final] = running(service, cup)
    for user, force in zip(final.users, (1, 9, 2, 0), strict=True):
        service.tables.play.act(final.table_id, user, "pull", {"force": force})
    assert [points(service, cup)[user] for user in final.users] == [0, 1, 0, 1]
    assert [line.rank for line in standings(service.get(cup))] == [1, 1, 3, 3]


@on_sqlite
def test_a_game_that_cannot_start_cancels_it_and_a_missing_one_is_waited_for(club):
    service = worker(club)
    cup = started(service, options={TROUBLE: 3})
    assert (service.get(cup).status, service.get(cup).end_reason) == ("cancelled", "fault")
    assert told(club, "tournament_ended")[ANN] == (None, {"name": "Cup"})

    cup = opened(service, (ANN, BOB))
    without = worker(club)
    without.tables.catalog.games.pop("race")
    without.start(cup, EVE)
    assert (service.get(cup).status, table_count(club)) == ("playing", 0)
    assert running(service, cup)[0].table_id


@on_sqlite
def test_a_removed_game_ends_it_and_a_player_who_may_not_sit_is_passed_over(club):
    forbidden = {}

    def require_playable(game, user):
        if user in forbidden:
            raise Refusal(forbidden[user], "no")

    service = worker(club, require_playable=require_playable)
    cup = opened(service, (ANN, BOB, CY, DEE), rounds=3)
    forbidden[ANN] = "unknown_game"
    service.start(cup, EVE)
    [pairing] = running(service, cup)
    assert service.get(cup).entrants[ANN].withdrawn == "removed"
    assert sorted(points(service, cup).values()) == [0, 0, 0, 1]
    forbidden |= dict.fromkeys((BOB, CY, DEE), "game_removed")
    finish(service.tables, pairing.table_id)
    service.director.advance_all()
    assert (service.get(cup).status, service.get(cup).end_reason) == ("cancelled", "game_removed")
    assert service.get(cup).rounds_begun == 1


@on_sqlite
def test_smaller_tables_keep_to_the_sizes_that_the_options_allow(club):
    service = worker(club)
    everyone = (ANN, BOB, CY, DEE)
    free = started(service, everyone, players=3, smaller_tables=True)
    assert [len(each.users) for each in service.get(free).pairings] == [2, 2]
    bound = started(service, everyone, players=3, smaller_tables=True, options={GOAL: 4})
    assert [len(each.users) for each in service.get(bound).pairings] == [3, 1]


def test_a_guest_who_signs_in_takes_their_place_along(club):
    service = worker(club)
    cup = started(service, (ANN, EVE), rounds=1)
    service.hand_over(EVE, DEE)
    service.tables.seat_transfer.move(EVE, AccountStore(club.database).users([DEE])[DEE])
    ended = play_out(service, cup)
    assert (ended.organiser, set(ended.entrants), ended.status) == (DEE, {ANN, DEE}, "finished")


@on_sqlite
def test_it_does_not_start_without_enough_players_or_wait_for_ever(club):
    service = worker(club)
    timed, forgotten = opened(service, (ANN,), starts_at=time.time() + DAY), opened(service)
    with refused("too_few_players"):
        service.start(timed, EVE)
    rows(club, tournaments.update().values(starts_at=tournaments.c.starts_at - DAY))
    rows(club, tournaments.update().values(created_at=time.time() - 91 * DAY))
    service.director.advance_all()
    assert [service.get(cup).end_reason for cup in (timed, forgotten)] == ["too_few", "expired"]
    with refused("finished"):
        service.join(timed, BOB)


@on_sqlite
def test_bad_terms_are_refused_with_their_cause(club):
    shutil.copytree(TEST_GAMES / "pages" / "easel", club.games / "easel")
    service = worker(club)
    for changes, words in [
        ({"game": "chess"}, "no such game"),
        ({"format": "ladder"}, "swiss, round_robin, knockout"),
        ({"players": 1}, "two or more"),
        ({"players": 4}, "1, 2, 3"),
        ({"players": 3, "format": "round_robin"}, "tables of two"),
        ({"rounds": 0}, "1 to 20"),
        ({"rounds": 21}, "1 to 20"),
        ({"options": {GOAL: 4}}, "three runners"),
        ({"options": {GOAL: 5}}, "cannot start"),
        ({"starts_at": time.time() - 60}, "passed"),
        ({"starts_at": time.time() + 91 * DAY}, "within 90 days"),
        ({"round_minutes": 4}, "from 5 minutes"),
        ({"game": "easel"}, "co-operative"),
    ]:
        with pytest.raises(Refusal, match=words):
            opened(service, **changes)
    assert rows(club, sa.select(tournaments.c.id)) == []


@on_sqlite
def test_the_limits(club):
    free, limited = worker(club), worker(club, limits=True)
    cups = [opened(limited, (ANN,)) for _ in range(MOST_ORGANISED)]
    with refused("too_many_tournaments"):
        opened(limited)
    cups += [opened(free, (ANN,)) for _ in range(MOST_ENTERED - MOST_ORGANISED)]
    last = opened(free, format="round_robin")
    with refused("too_many_tournaments"):
        limited.join(last, ANN)
    limited.cancel(cups[0], EVE)
    limited.join(last, ANN)
    for number in range(MOST_ENTRANTS["round_robin"] - 1):
        free.join(last, AccountStore(club.database).add_user(f"P{number}").id)
    with refused("full"):
        free.join(last, BOB)


@pytest.mark.slow
def test_tournaments_need_neither_flask_nor_numpy_in_the_worker():
    code = "import sys, turnery.tournaments.service; assert not {'flask', 'numpy'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
