"""The solo computer and the bot of Call of Katulhu."""

from collections import Counter

import pytest

from turnery import Random
from turnery.testing import Table
from turnery_games.katulhu.cats import CATS, is_attracted, score
from turnery_games.katulhu.computer import EASY, NORMAL, SMART, Computer
from turnery_games.katulhu.side import Side
from turnery_games.katulhu.toys import LINEUPS, standing

ROW = [1, 13, 25, 46, 5]


def computer(row=ROW, own=None, other=None, random=None):
    return Computer(row, own or Side(), other or Side(), random or Random("seed"))


class Watched(Random):
    """Keeps the weights of each weighted draw."""

    def __init__(self):
        super().__init__("seed")
        self.draws = []

    def choice(self, items, weights=None):
        if weights:
            self.draws.append(dict(zip(items, weights, strict=True)))
        return super().choice(items, weights)


def test_easy_weighs_a_lineup_by_its_hope_cubed():
    computer(random=(random := Watched())).lineup(EASY)
    [weights] = random.draws
    assert (weights["YMFC"], weights["YMLC"], len(weights)) == (216, 512, 360)


def test_smart_draws_eight_guesses_from_the_humans_legal_lineups():
    computer(other=Side(cats=[2], owed="YM"), random=(random := Watched())).lineup(SMART)
    assert [(len(weights), weights["YMFC"]) for weights in random.draws] == [(144, 7**4)] * 8


def test_normal_is_smart_a_third_of_the_time():
    thinker, kinds = computer(random=(random := Watched())), Counter()
    for _ in range(150):
        thinker.lineup(NORMAL)
        kinds[len(random.draws)] += 1
        random.draws.clear()
    assert kinds.keys() == {1, 8}
    assert 35 <= kinds[8] <= 65


def test_the_margin_of_the_worked_example():
    assert computer().margins(["CPYL"], ["YMFC"]) == {"CPYL": -2}


@pytest.mark.parametrize("seed", range(4))
def test_margins_agree_with_playing_the_round(seed):
    random = Random(str(seed))
    cats = random.sample(list(CATS), 13)
    row, own, other = cats[:5], cats[5:9], cats[9:]
    hopeful = [lineup for lineup in LINEUPS if any(is_attracted(cat, lineup) for cat in row)]
    guesses = random.sample(hopeful, 3)

    def margin(lineup, guess):
        mine = {cat for cat in row if is_attracted(cat, standing(lineup, guess))}
        theirs = {cat for cat in row if is_attracted(cat, standing(guess, lineup))}
        gain = score([*own, *mine - theirs]) - score(own)
        return gain - (score([*other, *theirs - mine]) - score(other))

    expected = {lineup: sum(margin(lineup, guess) for guess in guesses) for lineup in LINEUPS}
    assert computer(row, Side(own), Side(other)).margins(LINEUPS, guesses) == expected


def test_it_discards_what_the_human_would_gain_most_from():
    thinker = computer(own=Side(cats=[37]), other=Side(cats=[2, 3]))
    assert {thinker.discard() for _ in range(30)} == {1, 5}


@pytest.mark.parametrize("level", [EASY, NORMAL, SMART])
def test_it_plays_its_rested_toys(level):
    thinker = computer(own=Side(owed="LP"))
    assert all({"L", "P"} <= set(thinker.lineup(level)) for _ in range(10))


@pytest.mark.parametrize("level", [EASY, NORMAL, SMART])
def test_it_decides_in_secret_before_the_human_and_beats_random_play(level):
    table = Table("katulhu", 1, {102: level})
    decided = table.game.computer_lineup
    assert decided not in repr([table.view(1), table.notifications(1)])
    table.act(1, "confirm", lineup="PCLF")
    assert f"The computer lines up {decided}" in table.log()
    table.play()
    assert table.ranks == [2]
    assert table.stat("computer_score") > table.scores[0]


def test_the_bot_beats_random_play():
    wins = 0
    for seed in range(10):
        table, seat = Table("katulhu", 2, {100: seed // 5 + 1}, seed=seed), seed % 2 + 1
        table.play(bots=[seat])
        wins += table.ranks[2 - seat] == 2
    assert wins >= 8
