"""Whatever a field accepts behaves the same once loaded, or is refused by the field's name."""

import dataclasses
import random
from collections import Counter, OrderedDict, defaultdict
from dataclasses import InitVar, dataclass, field
from enum import Enum, Flag
from functools import cached_property, reduce
from operator import or_
from typing import Literal, NamedTuple

import pytest

from support import TEST_GAMES
from support.matches import reloaded, scripted, start
from turnery import Deck, Game, Piece, Player, Public, _, private
from turnery.engine.errors import GameFault
from turnery.engine.match import Rules
from turnery.engine.text import Text, to_message
from turnery.testing import Table


class Way(Enum):
    UP = (0, -1)
    DOWN = (0, 1)
    NOWHERE = None


class Edge(Flag):
    ROAD = 1
    RIVER = 2


class Spot(NamedTuple):
    row: int
    column: int


@dataclass(frozen=True)
class Card:
    n: int


@dataclass(frozen=True)
class Double(Card):
    colour: str = "red"


class Plain(Card):
    pass


@dataclass
class Gain:
    n: int


@dataclass
class Draw:
    n: int


@dataclass
class Tree:
    children: "list[Tree | Gain]"


@dataclass
class Doubled:
    n: int
    items: list[int] = field(default_factory=list)
    total: int = field(init=False, default=0)

    def __post_init__(self):
        self.n *= 2
        self.items.append(1)
        self.label = "doubled"


class Hand(Deck):
    pass


TEXTS = ["", "a", "1", "$type", "$value", "null", "é\0\ud800", _("Hi"), _("{n} up", n=[1, "a"])]


def tree(chance, depth=3):
    return Tree([tree(chance, depth - 1) for _ in range(chance.randint(0, depth))] + [Gain(1)])


def one_of(*values):
    return lambda chance, game: chance.choice(values)


HASHABLE = [
    (int, one_of(0, 1, -7, 8, 16, 24, 2**70)),
    (str, one_of(*TEXTS)),
    (bool, one_of(True, False)),
    (float, one_of(0.1, 2.0, 3, -0.0, 1e300)),
    (Literal["x", 5], one_of("x", 5)),
    (Way, one_of(*Way)),
    (Edge, one_of(Edge(0), Edge.ROAD, Edge.ROAD | Edge.RIVER)),
    (Spot, one_of(Spot(1, 2), (3, 4))),
    (tuple[int, int], one_of(Spot(1, 2), (3, 4))),
    (Card, one_of(Card(1), Double(1), Plain(1))),
    (Player, lambda chance, game: chance.choice(game.players)),
]
LEAVES = [
    *HASHABLE,
    (Gain, lambda chance, game: Gain(chance.randint(0, 2))),
    (Draw, lambda chance, game: Draw(chance.randint(0, 2))),
    (Tree, lambda chance, game: tree(chance)),
    (Doubled, lambda chance, game: Doubled(3)),
]


def generated(chance, depth):
    """An annotation, and a function that makes values for it."""
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(LEAVES)
    (hint, make), (key_hint, key) = generated(chance, depth - 1), chance.choice(HASHABLE)

    def many(chance, game, make=make):
        items = [make(chance, game) for _ in range(chance.randint(0, 4))]
        return items + items[: chance.randint(0, 1)]  # at times one object is there twice

    def mapping(chance, game):
        pairs = {key(chance, game): each for each in many(chance, game)}
        return chance.choice([dict, OrderedDict, Counter, lambda d: defaultdict(list, d)])(pairs)

    members = [(hint, make), generated(chance, depth - 1), (type(None), one_of(None))]
    members = members[: chance.randint(2, 3)]
    return chance.choice(
        [
            (list[hint], lambda c, g: c.choice([list, Deck])(many(c, g))),
            (Deck[hint], lambda c, g: c.choice([Deck, Hand])(many(c, g))),
            (tuple[hint, ...], lambda c, g: tuple(many(c, g))),
            (tuple[hint, key_hint], lambda c, g: (make(c, g), key(c, g))),
            (set[key_hint], lambda c, g: set(many(c, g, key))),
            (dict[key_hint, hint], mapping),
            (Piece[hint], lambda c, g: Piece(make(c, g), c.random() < 0.5)),
            (reduce(or_, (h for h, _m in members)), lambda c, g: c.choice(members)[1](c, g)),
        ]
    )


def behaviour(value, met):
    """All that the rules could tell of a value: classes, order, contents and what is shared."""
    if isinstance(value, Player):
        return value.seat
    if isinstance(value, Text):
        return str(value), to_message(value)
    if isinstance(value, list | dict | set | Piece | Gain | Draw | Tree | Doubled):
        if id(value) in met:
            return "again", met[id(value)]
        met[id(value)] = len(met)
    if isinstance(value, dict):
        inside = [getattr(value, "default_factory", None), *(p for i in value.items() for p in i)]
    elif isinstance(value, list | tuple | set):
        inside = list(value)
    elif isinstance(value, Piece):
        inside = [value.face, value.face_up, value.id]
    elif dataclasses.is_dataclass(value):
        names = sorted({*vars(value), *(each.name for each in dataclasses.fields(value))})
        inside = [*names, *(getattr(value, name) for name in names)]
    else:
        return type(value), repr(value)
    return type(value), [behaviour(part, met) for part in inside]


def holding(hints, fill):
    kind = type("Holder", (Game,), {"__annotations__": hints, "arrange": fill})
    return start(scripted(lambda game, player: fill(game), kind))


def same_once_loaded(match, *names):
    live, loaded = match.position.game, reloaded(match).position.game
    told = [behaviour([getattr(game, name) for name in names], {}) for game in (live, loaded)]
    assert told[0] == told[1]
    assert reloaded(match).view(1) == match.view(1)
    return loaded


@pytest.mark.parametrize("batch", range(6))
def test_generated_fields_behave_the_same_once_loaded(batch):
    for seed in range(batch * 100, batch * 100 + 100):
        chance = random.Random(seed)
        hint, make = generated(chance, 3)

        def fill(game, chance=chance, make=make):
            game.one = make(chance, game)
            game.other = game.one if chance.random() < 0.3 else make(chance, game)

        match = holding({"one": Public[hint], "other": Public[hint]}, fill)
        match.act(1, "go", {})
        same_once_loaded(match, "one", "other")


def test_a_subclass_scores_the_same_after_a_restart():
    table = Table(TEST_GAMES / "faults" / "subclass")
    table.play(2)
    table._match = reloaded(table._match)
    table.play()
    assert table.scores == [20, 20]


def test_a_recursive_dataclass_loads():
    assert Table(TEST_GAMES / "faults" / "recursive").finished


def test_a_view_names_the_class_only_where_another_could_stand():
    @dataclass
    class Tile:
        n: int

    class Corner(Tile):
        pass

    def fill(game):
        game.tiles, game.effects = [Tile(1), Corner(2)], [Gain(1), Draw(1)]

    hints = {"tiles": Public[list[Tile]], "effects": Public[list[Gain | Draw]]}
    view = holding(hints, fill).view(1)
    assert view["tiles"] == [{"n": 1}, {"n": 2, "$type": "Corner"}]
    assert [effect["$type"] for effect in view["effects"]] == ["Gain", "Draw"]


def test_a_stored_text_keeps_its_translation_and_its_secrets():
    def fill(game):
        game.note = _("Code {c}", c=private(8153, game.players[0], otherwise="?"))

    match = reloaded(holding({"note": Public[str]}, fill))
    assert [match.view(seat)["note"] for seat in (1, 2)] == ["Code 8153", "Code ?"]
    assert to_message(match.view(2)["note"]) == {"$text": "Code {c}", "args": {"c": "?"}}


@dataclass
class Measured:
    sides: list[int]
    scale: InitVar[int] = 1

    def __post_init__(self, scale):
        self.sides = [side * scale for side in self.sides]

    @cached_property
    def length(self):
        return sum(self.sides)


def test_a_cached_property_is_worked_out_again_as_it_would_be_after_a_restart():
    def fill(game):
        game.shape = Measured([1], 5)
        assert game.shape.length == 5
        game.shape.sides.append(2)

    match = holding({"shape": Measured}, fill)
    match.act(1, "go", {})
    assert same_once_loaded(match, "shape").shape.length == match.position.game.shape.length == 7


def with_attribute(value):
    value.extra = 1
    return value


def ring():
    root = Tree([])
    root.children.append(root)
    return root


@pytest.mark.parametrize(
    ("hint", "make", "words"),
    [
        (Gain, lambda: with_attribute(Gain(1)), "Gain.extra to be declared"),
        (Deck[int], lambda: with_attribute(Hand()), "no attributes of its own"),
        (Tree, ring, "no Tree inside itself"),
        (dict[int, int], lambda: defaultdict(lambda: 3), "a defaultdict of one of"),
        (Gain | Draw, lambda: Card(1), "expected Gain or Draw"),
    ],
)
def test_what_would_change_is_refused_by_the_fields_name(hint, make, words):
    with pytest.raises(GameFault, match=f"Scripted.thing: .*{words}"):
        holding({"thing": hint}, lambda game: setattr(game, "thing", make()))


def test_tables_do_not_share_a_list_from_the_games_module():
    constant = [1]

    class Careless(Game[Player]):
        items: list[int]

        def arrange(self):
            self.items = constant

    start(scripted(lambda game, player: game.items.append(2), Careless)).act(1, "go", {})
    assert constant == [1]


def test_the_order_of_players_cannot_be_changed_in_passing():
    match = start(scripted(lambda game, p: setattr(game, "players", game.players[::-1]), Game))
    with pytest.raises(GameFault, match=r"game\.players cannot be changed"):
        match.act(1, "go", {})


def test_fields_that_would_be_dropped_are_named_at_any_depth():
    def fill(game):
        game.points, game.cards = 3, [Card(1)]

    match = holding({"points": int, "cards": list[Card]}, fill)
    match.state["game"]["cards"][0]["suit"] = "cups"
    renamed = type("Renamed", (Game,), {"__annotations__": {"cards": list[Card]}})
    assert reloaded(match).dropped_fields() == ["Card.suit"]
    later = reloaded(match, Rules(scripted(None, renamed)))
    assert later.dropped_fields() == ["Scripted.points", "Card.suit"]
