from collections import Counter

import pytest

from turnery import Deck, Random
from turnery.engine.errors import RulesError


def test_a_seed_gives_the_same_numbers_in_every_release():
    # Records are replayed from their seed, so these values may never change.
    random = Random("turnery")
    assert [random.randint(1, 100) for _ in range(5)] == [47, 52, 95, 35, 70]
    assert Random("other").randint(1, 10**9) != Random("turnery").randint(1, 10**9)


def test_shuffles_are_even():
    random, orders = Random("even"), Counter()
    for _ in range(6000):
        cards = [1, 2, 3]
        random.shuffle(cards)
        orders[tuple(cards)] += 1
    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())


def test_weights_and_samples():
    random = Random("weights")
    picks = Counter(random.choice("abc", [0, 1, 3]) for _ in range(2000))
    assert picks["a"] == 0 and 420 < picks["b"] < 580
    assert {random.choice("ab", [0, 0]) for _ in range(30)} == {"a", "b"}
    assert sorted(random.sample(range(5), 5)) == [0, 1, 2, 3, 4]


def test_cards_move_between_locations():
    pile, north, south, discards = Deck(range(1, 9)), Deck(), Deck(), Deck()
    pile.deal(2, north, south)
    assert (north, south, pile.draw(), pile.draw_many(2)) == ([1, 3], [2, 4], 5, [6, 7])
    north.move(3, discards)
    south.move_all(discards)
    discards.put(9)
    assert (north, south, discards) == ([1], [], [9, 2, 4, 3])
    pile.reshuffle(discards, Random("x"), keep=1)
    assert (discards, pile[0], sorted(pile[1:])) == ([9], 8, [2, 3, 4])


@pytest.mark.parametrize(
    "mistake",
    [Deck.draw, lambda deck: deck.draw_many(1), lambda deck: deck.move(1, [])],
)
def test_taking_what_is_not_there_is_an_error(mistake):
    with pytest.raises(RulesError, match="cannot"):
        mistake(Deck())
