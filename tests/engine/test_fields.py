from dataclasses import dataclass, replace
from enum import Enum
from typing import Literal, NamedTuple

import pytest

from support.matches import reloaded, scripted, start
from turnery import Deck, Game, Piece, Player, Private, Public
from turnery.engine.errors import GameFault, RulesError
from turnery.engine.match import Rules


class Suit(Enum):
    CUPS = "cups"


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int = 1


class Spot(NamedTuple):
    row: int
    column: int


class Rich(Game[Player]):
    cards: Public[Deck[Card]]
    owners: Public[dict[Spot, Player | None]]
    by_number: Public[dict[int, set[str]]]
    pair: Public[tuple[int, str]] = (1, "a")
    many: Public[tuple[float, ...]]
    mood: Public[Literal["calm", "wild"]] = "calm"
    shared_default: list[int] = [1]

    def arrange(self):
        self.cards = Deck([Card(Suit.CUPS, 3)])
        self.owners = {Spot(0, 1): self.players[1], Spot(2, 2): None}
        self.by_number = {7: {"b", "a"}}
        self.many = (0.5, 2)
        self.shared_default.append(2)


def nothing(game, player):
    pass


def test_every_supported_type_survives_storage():
    match = start(scripted(nothing, Rich))
    again = reloaded(match)
    game = again.position.game
    assert game.cards == [Card(Suit.CUPS, 3)] and type(game.cards) is Deck
    assert game.owners[Spot(0, 1)] is game.players[1]
    assert (game.by_number, game.pair, game.many) == ({7: {"a", "b"}}, (1, "a"), (0.5, 2))
    assert again.view(None) == match.view(None)
    assert again.view(None)["cards"] == {"count": 1, "cards": [{"suit": "cups", "rank": 3}]}
    assert again.view(None)["owners"] == {"[0, 1]": 2, "[2, 2]": None}


def test_games_do_not_share_a_default():
    game = scripted(nothing, Rich)
    assert [start(game).position.game.shared_default for _ in range(2)] == [[1, 2], [1, 2]]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("pair", [1, "a"], "Scripted.pair: expected a tuple of 2"),
        ("mood", "odd", "one of 'calm', 'wild'"),
        ("cards", [], "expected Deck"),
        ("many", (float("nan"),), "expected float"),
        ("typo", 1, "Scripted.typo would not be saved"),
    ],
)
def test_a_value_that_would_not_be_saved_names_its_field(name, value, words):
    match = start(scripted(lambda game, player: setattr(game, name, value), Rich))
    with pytest.raises(GameFault, match=words):
        match.act(1, "go", {})


@pytest.mark.parametrize(
    ("name", "annotation", "words"),
    [
        ("thing", list, "say what a container holds"),
        ("thing", object, "cannot be saved"),
        ("thing", list[Private[int]], "round a whole field"),
        ("thing", Private[int], "needs an owner"),
        ("thing", Card | complex, "cannot be saved"),
        ("state", int, "the framework uses this name"),
    ],
)
def test_a_bad_declaration_fails_when_the_game_loads(name, annotation, words):
    with pytest.raises(RulesError, match=f"Bad.{name}: .*{words}"):
        Rules(type("Bad", (Game,), {"__annotations__": {name: annotation}}))


def test_a_field_without_a_value_is_named():
    class Unset(Game[Player]):
        trump: Piece[int]

    with pytest.raises(GameFault, match="trump has no value"):
        start(scripted(nothing, Unset))


class First(Game[Player]):
    coins: Public[int] = 3


def test_an_added_field_takes_its_default():
    class Second(First):
        gems: Public[int] = 5

    match = reloaded(start(scripted(nothing, First)), Rules(scripted(nothing, Second)))
    assert (match.view(1)["coins"], match.view(1)["gems"]) == (3, 5)


def test_a_changed_field_needs_migrate():
    class Careless(Game[Player]):
        coins: Public[list[int]]

    class Careful(Careless):
        version = 2

        @classmethod
        def migrate(cls, saved, from_version):
            saved["game"]["coins"] = [from_version] * saved["game"]["coins"]

    old = start(scripted(nothing, First))
    with pytest.raises(GameFault, match="convert it in `migrate`"):
        reloaded(old, Rules(scripted(nothing, Careless)))
    new = reloaded(old, replace(old.rules, game=scripted(nothing, Careful)))
    assert new.view(1)["coins"] == [1, 1, 1]
    new.act(1, "go", {})
    assert reloaded(new).view(1)["coins"] == [1, 1, 1]
    with pytest.raises(GameFault, match="stored by version 2"):
        reloaded(new, old.rules)
