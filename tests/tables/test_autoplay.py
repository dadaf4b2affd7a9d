"""Bots and stand-ins."""

import pytest

from support.halls import ANN, BOB, FAR, TROUBLE, advance, scores, started, until
from turnery.tables import autoplay, bots

MANNER = 100
SOUND, CRASHES, HANGS, CHEATS = range(4)


def vote_to_the_end(hall, table_id):
    for _round in range(3):
        until(lambda: 1 in hall.get(table_id).active)
        hall.act(table_id, ANN, "vote", {"points": 1})
    return until(lambda: hall.get(table_id).result)


def test_a_games_own_bot_plays_its_seats(hall):
    result = vote_to_the_end(hall, started(hall, "ballot", users=(ANN,), bots=3))
    assert [line["score"] for line in result] == [3, 21, 21, 21]
    assert hall.failures() == []


def test_a_reloaded_bot_replaces_the_old_one(club, hall):
    vote_to_the_end(hall, started(hall, "ballot", users=(ANN,), bots=1))
    club.edit_game("ballot/bot.py", "else 7", "else 2")
    hall.catalog.reload("ballot")
    assert vote_to_the_end(hall, started(hall, "ballot", (ANN,), bots=1))[1]["score"] == 6


@pytest.mark.parametrize(("manner", "trace"), [(CRASHES, "undecided"), (HANGS, "took over")])
def test_a_failing_bot_is_recorded_and_plays_at_random(hall, monkeypatch, manner, trace):
    monkeypatch.setattr(bots, "THINKING_SECONDS", 0.3 if manner == HANGS else 30)
    table_id = started(hall, "ballot", users=(ANN,), bots=1, options={MANNER: manner})
    until(lambda: hall.get(table_id).active == (1,))
    assert trace in hall.failures()[0].traceback


def test_a_bots_illegal_choice_gives_way_to_a_legal_one(hall):
    table_id = started(hall, "ballot", users=(ANN,), bots=1, options={MANNER: CHEATS})
    assert vote_to_the_end(hall, table_id)[1]["score"] <= 27


def test_a_thinking_bot_holds_up_nobody_and_its_move_survives_a_restart(club, hall, monkeypatch):
    monkeypatch.setattr(bots, "THINKING_SECONDS", 600)
    table_id = started(hall, "ballot", users=(ANN,), bots=1, options={MANNER: HANGS})
    assert advance(hall, started(hall), ANN) == 2
    assert hall.act(table_id, ANN, "vote", {"points": 1}) == 2
    hall.close()

    club.edit_game("ballot/bot.py", "manner == 2", "False")
    restarted = [club.worker(), club.worker()]
    for worker in restarted:
        worker.open()
    until(lambda: restarted[0].get(table_id).version == 4)
    for worker in restarted:
        worker.close()
    table = restarted[0].get(table_id)
    assert (table.version, table.active, scores(table)) == (4, (1,), [1, 14])


def test_a_bot_tries_other_moves_when_one_crashes(hall):
    table_id = started(hall, users=(ANN,), bots=1, options=FAR)
    for _turn in range(15):
        advance(hall, table_id, ANN)
        until(lambda: hall.get(table_id).active == (1,))
    assert hall.get(table_id).version == 31


def test_a_bot_that_cannot_move_ends_the_table(hall):
    table_id = hall.create(ANN, "race", 2, {TROUBLE: 2}).id
    hall.join(table_id, BOB)
    hall.leave(table_id, ANN)
    hall.add_bot(table_id, BOB)
    hall.start(table_id, BOB)
    until(lambda: hall.get(table_id).end_reason == "fault")


def test_a_game_that_automatic_players_never_finish_is_ended(club, monkeypatch):
    monkeypatch.setattr(autoplay, "LONGEST_RUN", 10)
    club.edit_game("race/game.py", "self.game.active_next_player()", "pass")
    hall = club.worker()
    table_id = started(hall, options=FAR)
    hall.leave(table_id, ANN)
    until(lambda: hall.get(table_id).end_reason == "fault")
    assert "10 moves in a row" in hall.failures()[0].traceback
