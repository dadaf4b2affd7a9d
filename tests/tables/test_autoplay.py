"""Bots and stand-ins."""

import time

import pytest

from support.table_services import ANN, BOB, FAR, TROUBLE, advance, scores, started, until
from turnery.tables import autoplay
from turnery.tables.bots import pool

MANNER = 100
SOUND, CRASHES, HANGS, CHEATS = range(4)


def vote_to_the_end(service, table_id):
    for _round in range(3):
        until(lambda: 1 in service.cache.get(table_id).active)
        service.play.act(table_id, ANN, "vote", {"points": 1})
    return until(lambda: service.cache.get(table_id).result)


def test_a_games_own_bot_plays_its_seats(service):
    result = vote_to_the_end(service, started(service, "ballot", users=(ANN,), bots=3))
    assert [line["score"] for line in result] == [3, 21, 21, 21]
    assert service.failures.newest() == []


def test_a_reloaded_bot_replaces_the_old_one(club, service):
    vote_to_the_end(service, started(service, "ballot", users=(ANN,), bots=1))
    club.edit_game("ballot/bot.py", "else 7", "else 2")
    service.catalog.reload("ballot")
    assert vote_to_the_end(service, started(service, "ballot", (ANN,), bots=1))[1]["score"] == 6


@pytest.mark.parametrize(("manner", "trace"), [(CRASHES, "undecided"), (HANGS, "took over")])
def test_a_failing_bot_is_recorded_and_plays_at_random(service, monkeypatch, manner, trace):
    monkeypatch.setattr(pool, "THINKING_SECONDS", 0.3 if manner == HANGS else 30)
    table_id = started(service, "ballot", users=(ANN,), bots=1, options={MANNER: manner})
    until(lambda: service.cache.get(table_id).active == (1,))
    assert trace in service.failures.newest()[0].traceback


def test_a_bots_illegal_choice_gives_way_to_a_legal_one(service):
    table_id = started(service, "ballot", users=(ANN,), bots=1, options={MANNER: CHEATS})
    assert vote_to_the_end(service, table_id)[1]["score"] <= 27


def test_a_thinking_bot_holds_up_nobody_and_its_move_survives_a_restart(club, service, monkeypatch):
    monkeypatch.setattr(pool, "THINKING_SECONDS", 600)
    table_id = started(service, "ballot", users=(ANN,), bots=1, options={MANNER: HANGS})
    assert advance(service, started(service), ANN) == 2
    assert service.play.act(table_id, ANN, "vote", {"points": 1}) == 2
    service.close()

    club.edit_game("ballot/bot.py", "manner == 2", "False")
    restarted = [club.worker(), club.worker()]
    for worker in restarted:
        worker.open()
    until(lambda: restarted[0].cache.get(table_id).version == 4)
    for worker in restarted:
        worker.close()
    table = restarted[0].cache.get(table_id)
    assert (table.version, table.active, scores(table)) == (4, (1,), [1, 14])


def test_a_bot_tries_other_moves_when_one_crashes(service):
    table_id = started(service, users=(ANN,), bots=1, options=FAR)
    for _turn in range(15):
        advance(service, table_id, ANN)
        until(lambda: service.cache.get(table_id).active == (1,))
    assert service.cache.get(table_id).version == 31


def test_a_bot_that_cannot_move_ends_the_table(service):
    table_id = service.lobby.create(ANN, "race", 2, {TROUBLE: 2}).id
    service.lobby.join(table_id, BOB)
    service.departures.leave(table_id, ANN)
    service.lobby.add_bot(table_id, BOB)
    service.lobby.start(table_id, BOB)
    until(lambda: service.cache.get(table_id).end_reason == "fault")


def test_a_game_that_automatic_players_never_finish_is_ended(club, monkeypatch):
    monkeypatch.setattr(autoplay, "LONGEST_RUN", 10)
    club.edit_game("race/game.py", "self.game.active_next_player()", "pass")
    service = club.worker()
    table_id = started(service, options=FAR)
    service.departures.leave(table_id, ANN)
    until(lambda: service.cache.get(table_id).end_reason == "fault")
    assert "10 moves in a row" in service.failures.newest()[0].traceback


def test_a_bot_leaves_time_to_undo(club, monkeypatch):
    monkeypatch.setattr(autoplay, "BOT_PAUSE", (0, 0))
    monkeypatch.setattr(autoplay, "UNDO_PAUSE", 600)
    service = club.worker(limits=True)
    table_id = started(service, users=(ANN,), bots=1, options=FAR)
    chosen = []
    monkeypatch.setattr(service.autoplay._thinking, "choose", lambda *_: chosen.append(True))
    version = advance(service, table_id, ANN)
    until(lambda: chosen)
    time.sleep(0.2)  # a bot that did not wait would have moved by now
    assert service.play.undo(table_id, ANN) == version + 1
