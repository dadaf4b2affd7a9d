"""Clocks and bots give away nothing about reactions."""

import shutil
import threading
import time

import pytest

from support import TEST_GAMES
from support.parley import DAILY, NO_CLOCK, NOBODY, SPEED, WALL
from support.table_services import ANN, BOB, started, until
from turnery.tables import autoplay
from turnery.tables.bots.reactions import choose_together


@pytest.fixture
def service(club):
    shutil.copytree(TEST_GAMES / "turns/parley", club.games / "parley")
    return club.worker()


@pytest.mark.parametrize("speed", [1, NO_CLOCK, DAILY])
def test_a_standing_answer_leaves_the_clocks_alone(club, service, speed):
    table_id = started(service, "parley", options={SPEED: speed})
    before, later = service.cache.get(table_id).turn, club.worker_later(8 * 86_400)
    for user in (ANN, BOB):
        later.play.set_standing(table_id, user, "Defend", "never")
    table = club.worker().cache.get(table_id)
    assert (table.version, table.turn) == (3, before)
    assert later.clocks(table)[0]["late"]


def test_one_that_answers_a_waiting_reaction_counts_as_the_pass(service):
    table_id = started(service, "parley")
    service.play.act(table_id, ANN, "attack", {})
    service.play.set_standing(table_id, BOB, "Defend", "never")
    turn = service.cache.get(table_id).turn
    assert (turn.active, turn.decisions) == ((1,), [1, 1])


@pytest.mark.parametrize("wall", [NOBODY, 3])
def test_bots_wait_together_and_as_long_whether_or_not_they_can_react(service, monkeypatch, wall):
    waits = []

    def note(moves, _choose, seconds, _closed):
        waits.append((list(moves), seconds))
        return {}

    monkeypatch.setattr(autoplay, "choose_together", note)
    table_id = started(service, "parley", users=(ANN,), bots=2, options={WALL: wall})
    service.play.act(table_id, ANN, "attack", {})
    until(lambda: service.cache.get(table_id).active == (1,))
    assert waits == [([2, 3], 2)]


def test_the_wait_neither_ends_early_nor_outlasts_a_slow_bot():
    never = threading.Event()

    def choose(seat, moves):
        return never.wait(60) if seat == 3 else moves[0]

    began = time.monotonic()
    assert choose_together({2: ["pass"]}, choose, 0.2, threading.Event()) == {}
    assert time.monotonic() - began >= 0.19
    moves = {2: ["wall", "pass"], 3: ["wall", "pass"]}
    assert choose_together(moves, choose, 0.5, threading.Event()) == {2: "wall"}
    never.set()
