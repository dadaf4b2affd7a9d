"""The bot of Hearts."""

import pytest

from turnery.testing import Table


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {102: 2, 103: 2, 104: 2}])
def test_the_bot_takes_at_most_half_the_penalty_of_random_players(options):
    own = others = 0
    for seed in range(8):
        table, seat = Table("hearts", options={100: 2, **options}, seed=seed), seed % 4 + 1
        table.play(bots=[seat])
        own -= table.scores[seat - 1]
        others -= (sum(table.scores) - table.scores[seat - 1]) / 3
    assert own <= others / 2
