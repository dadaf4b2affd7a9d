"""The bot of Fenwright."""

import pytest

from turnery.testing import Table
from turnery_games.fenwright.bot import choose_dice


def test_the_bot_beats_random_play():
    wins = 0
    for seed in range(8):
        table, seat = Table("fenwright", 2, {100: 1}, seed=seed), seed % 2 + 1
        table.play(bots=[seat])
        wins += table.ranks[2 - seat] == 2
    assert wins >= 7


@pytest.mark.parametrize(
    ("dice", "again"),
    [("perch pike", None), ("pike boot", [1]), ("eel eel eel eel perch boot", [4, 5])],
)
def test_the_bot_rolls_again_what_it_expects_to_better(dice, again):
    assert choose_dice(dice.split())["args"].get("which") == again
