"""Legal cards and points, compared with OpenSpiel's Hearts over random hands."""

import itertools
import random

import pyspiel
import pytest

from turnery.testing import Table
from turnery_games.hearts.cards import CARDS

HANDS = 25  # for each of the 16 combinations of options
NO_PASS, PASS_LEFT = 0, 1


def random_deal(chance):
    """Every other deal is lopsided, since fair ones seldom test the bans' exceptions."""
    cards = chance.sample(CARDS, len(CARDS))
    if chance.random() < 0.5:
        cards.sort(key=lambda card: "CDSH".index(card[1]) + chance.gauss(0, 0.4))
        hands = chance.sample([cards[start : start + 13] for start in range(0, 52, 13)], 4)
        cards = [card for each_round in zip(*hands, strict=True) for card in each_round]
    return cards


def compare_hand(options, chance):
    deal, passing = random_deal(chance), options[101] == 1
    table = Table("hearts", options={100: 3, **options}, stack=deal)
    parameters = {
        "no_pts_on_first_trick": options[102] == 1,
        "qs_breaks_hearts": options[103] == 2,
        "jd_bonus": options[104] == 2,
    }
    reference = pyspiel.load_game("hearts", parameters).new_initial_state()
    reference.apply_action(PASS_LEFT if passing else NO_PASS)
    for card in deal:
        reference.apply_action(CARDS.index(card))

    for seat in (1, 2, 3, 4) if passing else ():
        cards = chance.sample(deal[seat - 1 :: 4], 3)
        table.act(seat, "pass_cards", cards=cards)
        for card in cards:
            reference.apply_action(CARDS.index(card))
    while not reference.is_terminal():
        seat = reference.current_player() + 1
        expected = [CARDS[action] for action in reference.legal_actions()]
        assert [move["args"]["card"] for move in table.moves(seat)] == expected, str(reference)
        card = chance.choice(expected)
        table.act(seat, "play", card=card)
        reference.apply_action(CARDS.index(card))
    assert table.finished
    assert [26 + score for score in table.scores] == reference.returns(), str(reference)


@pytest.mark.slow
@pytest.mark.parametrize("values", list(itertools.product((1, 2), repeat=4)), ids=str)
def test_random_hands_match_open_spiel(values):
    chance = random.Random(str(values))
    for _ in range(HANDS):
        compare_hand(dict(zip((101, 102, 103, 104), values, strict=True)), chance)
