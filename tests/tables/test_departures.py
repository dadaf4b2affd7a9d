"""Leaving, resigning, abandoning, and tables whose game no longer loads."""

from functools import partial

import pytest

from support.table_services import (
    ANN,
    BOB,
    CY,
    TROUBLE,
    advance,
    at_once,
    finish,
    refused,
    scores,
    started,
    until,
)


def ranks(table):
    return [line["rank"] for line in table.result]


def test_a_stand_in_plays_for_a_leaver_who_ranks_last(service):
    table_id = started(service)
    service.departures.leave(table_id, ANN)
    with refused("seat_left"):
        service.departures.leave(table_id, ANN)
    assert service.lists.my_tables(ANN) == []
    while (table := until(lambda: settled(service, table_id))).active:
        advance(service, table_id, BOB)
    assert (scores(table), ranks(table)) == ([6, 5], [2, 1])
    assert table.end_reason is None


def settled(service, table_id):
    table = service.cache.get(table_id)
    return table.active != (1,) and table


def test_resigning_against_one_opponent_ends_the_game(service):
    outcomes = []
    service.writer.on_finish(lambda conn, outcome: outcomes.append(outcome))
    table_id = started(service)
    advance(service, table_id, ANN, 2)
    table = service.departures.resign(table_id, ANN)
    assert (table.status, table.end_reason, ranks(table)) == ("finished", "resigned", [2, 1])
    assert [seat.left for seat in outcomes[0].seats] == [True, False]


def test_resigning_among_several_leaves_a_stand_in(service):
    table_id = started(service, users=(ANN, BOB, CY))
    assert service.departures.resign(table_id, CY).status == "playing"
    assert ranks(service.departures.resign(table_id, BOB))[0] == 1


def test_resigning_a_cooperative_game_gives_nobody_the_win(club):
    club.edit_game("race/gameinfos.json", '"players"', '"is_coop": true, "players"')
    service = club.worker()
    assert service.departures.resign(started(service), BOB).status == "playing"


def test_a_table_that_everyone_left_is_abandoned(service):
    table = service.departures.leave(started(service, "ballot", users=(ANN,), bots=3), ANN)
    assert (table.status, table.end_reason, table.result) == ("abandoned", "deserted", None)


def test_abandoning_takes_every_player(club, service):
    outcomes = []
    service.writer.on_finish(lambda conn, outcome: outcomes.append(outcome))
    table_id = started(service, users=(ANN, BOB, CY))
    service.departures.vote_abandon(table_id, ANN)
    service.departures.vote_abandon(table_id, BOB)
    service.departures.vote_abandon(table_id, ANN, agree=False)
    table = service.departures.vote_abandon(table_id, CY)
    assert [seat.wants_abandon for seat in table.seats] == [False, True, True]
    table = service.departures.vote_abandon(table_id, ANN)
    assert (table.status, table.end_reason, table.active) == ("abandoned", "agreed", ())
    assert (table.moves(1), table.result, outcomes) == ([], None, [])


def test_votes_at_two_workers_both_count(club, service):
    table_id, other = started(service), club.worker()
    at_once(
        partial(service.departures.vote_abandon, table_id, ANN),
        partial(other.departures.vote_abandon, table_id, BOB),
    )
    assert service.cache.get(table_id).end_reason == "agreed"


def test_the_last_objector_leaving_settles_the_vote(service):
    table_id = started(service, users=(ANN, BOB, CY))
    service.departures.vote_abandon(table_id, ANN)
    service.departures.vote_abandon(table_id, BOB)
    assert service.departures.leave(table_id, CY).end_reason == "agreed"


def test_a_player_left_alone_need_not_play_it_out(service):
    table_id = started(service)
    service.departures.leave(table_id, BOB)
    assert ranks(service.departures.vote_abandon(table_id, ANN)) == [1, 2]


def test_no_move_follows_an_admins_end_even_at_a_worker_that_missed_it(club, service):
    table_id = started(service)
    assert club.worker().departures.end(table_id).end_reason == "admin"
    with refused("finished"):
        advance(service, table_id, ANN)
    with refused("finished"):
        service.departures.end(table_id)


@pytest.mark.parametrize(
    ("old", "new"),
    [("steps: Public[int] = 0", "steps: Public[list[str]]"), ("class Race", "clas Race")],
    ids=["state", "code"],
)
def test_a_table_that_no_longer_loads_can_still_be_ended(club, service, old, new):
    by_admin, by_leaving, by_vote = (started(service) for _ in range(3))
    club.edit_game("race/game.py", old, new)
    deployed = club.worker()
    assert deployed.cache.get(by_admin).broken
    assert deployed.failures.newest()[0].action == "load"
    with refused("broken"):
        advance(deployed, by_admin, ANN)
    deployed.departures.vote_abandon(by_vote, ANN)
    ended = (
        deployed.departures.end(by_admin),
        deployed.departures.leave(by_leaving, ANN),
        deployed.departures.vote_abandon(by_vote, BOB),
    )
    assert [table.end_reason for table in ended] == ["admin", "fault", "agreed"]
    assert len(deployed.export(by_admin)["steps"]) == 2
    assert service.cache.get(by_admin).moves(1) == service.lists.my_tables(BOB) == []


def test_a_reloaded_game_takes_over_running_tables(club, service):
    table_id = started(service)
    club.edit_game("race/game.py", "player.score += by", "player.score += by + 1")
    service.catalog.reload("race")
    advance(service, table_id, ANN)
    assert scores(service.cache.get(table_id)) == [2, 0]


def test_a_removed_user_leaves_everywhere_and_history_stays(service):
    over, running = finish(service, started(service)).id, started(service)
    waiting = service.lobby.create(BOB, "race", 3).id
    service.lobby.join(waiting, ANN)
    service.departures.remove_user(BOB)
    assert service.lists.my_tables(BOB) == []
    assert (service.cache.get(running).status, service.cache.get(running).seats[1].left) == (
        "playing",
        True,
    )
    assert service.cache.get(waiting).host == ANN
    assert (ranks(service.cache.get(over)), service.cache.get(over).seats[1].left) == (
        [1, 2],
        False,
    )


def test_a_random_move_takes_over_from_a_crashing_stand_in(club):
    club.edit_game("race/game.py", "yield move(self.act_crash)", "pass")
    service = club.worker()
    table_id = started(service, options={TROUBLE: 1})
    service.departures.leave(table_id, ANN)
    until(lambda: service.cache.get(table_id).active == (2,))
    assert "no stand-in" in service.failures.newest()[0].traceback


def test_leaving_a_waiting_room_too_late_does_not_give_the_game_away(service):
    table_id = started(service)
    with refused("started"):
        service.departures.leave(table_id, BOB, only_open=True)


def test_a_stand_in_that_cannot_move_ends_the_table(service):
    table_id = started(service, options={TROUBLE: 2})
    service.departures.leave(table_id, ANN)
    until(lambda: service.cache.get(table_id).end_reason == "fault")
    assert any("stumbled" in failure.traceback for failure in service.failures.newest())
