"""The bot of 9Up."""

import pytest

from turnery.testing import Table


def test_the_bot_beats_random_play():
    wins = 0
    for seed in range(10):
        table, seat = Table("nine_up", seed=seed), seed % 2 + 1
        table.play(bots=[seat])
        wins += table.ranks[2 - seat] == 2
    assert wins >= 8


@pytest.mark.parametrize("players", [2, 8])
def test_bots_end_a_round_before_the_turn_limit(players):
    table = Table("nine_up", players, {100: 1, 101: 2})
    table.play(bots=range(1, players + 1))
    assert (table.finished, table.stat("limit_hit")) == (True, False)
