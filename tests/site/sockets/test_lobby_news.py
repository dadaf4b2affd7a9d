"""A crowded lobby hears its news in turns."""

from types import SimpleNamespace

import pytest

from turnery.site.sockets import lobby
from turnery.site.sockets.visitor import Visitor
from turnery.site.table.access import Caller
from turnery.tables.bus import Bus, turn_topic

CROWD = 2 * lobby.TOLD_AT_ONCE + 5


@pytest.fixture
def crowd(monkeypatch):
    """The bus, and a function that lets one pause pass and gives the users who were told."""
    bus, timers, told = Bus(), [], []
    monkeypatch.setattr(lobby.gevent, "spawn_later", lambda seconds, work: timers.append(work))
    news = lobby.LobbyNews(bus)
    for user in range(CROWD):
        connection = SimpleNamespace(deliver=lambda event, user=user: told.append(user))
        news.subscribe(
            Visitor("", connection, Caller(SimpleNamespace(id=user), "", "en"), None), {}
        )

    def after_a_pause():
        told.clear()
        if timers:
            timers.pop()()
        return sorted(told)

    return bus, after_a_pause


def test_one_change_reaches_everyone_once(crowd):
    bus, after_a_pause = crowd
    bus.publish("lobby", {})
    turns = [after_a_pause() for _ in range(4)]
    assert list(map(len, turns)) == [lobby.TOLD_AT_ONCE, lobby.TOLD_AT_ONCE, 5, 0]
    assert [user for turn in turns for user in turn] == list(range(CROWD))


def test_endless_changes_leave_nobody_out(crowd):
    bus, after_a_pause = crowd
    told = set()
    for _ in range(3):
        bus.publish("lobby", {})
        told.update(after_a_pause())
    assert len(told) == CROWD


def test_a_player_whose_turn_begins_does_not_wait_in_line(crowd):
    bus, after_a_pause = crowd
    bus.publish("lobby", {})
    bus.publish(turn_topic(CROWD - 1), {})
    assert CROWD - 1 in after_a_pause()
