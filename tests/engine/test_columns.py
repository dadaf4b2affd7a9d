"""Large collections are converted together. That must give what converting one by one gives."""

import json
import random
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, NamedTuple

import pytest

from turnery import Game, Hex, Piece, Square, _, private
from turnery.engine import columns
from turnery.engine.codec import Loading, Mismatch, Saving, codec_for, containers
from turnery.engine.visibility import Sight


class Soil(Enum):
    CLAY = "clay"
    SAND = 1


class Perch(NamedTuple):
    cell: Square
    height: int


@dataclass(frozen=True)
class Slab:
    name: str
    soil: Soil
    side: Literal[0, 1]
    edges: tuple[int, ...]
    owner: int | None = None


@dataclass(frozen=True)
class Tower(Slab):
    floors: int = 2


@dataclass(frozen=True, slots=True)
class Pennant:
    spot: Perch
    cell: Hex


@dataclass(frozen=True)
class Keyworded:
    first: int = field(kw_only=True)
    second: int


@dataclass
class Heap:
    stones: list[int]


def tile(n):
    return Slab(str(n), [*Soil][n % 2], n % 2, (n,) * (n % 3), n % 4 or None)


KINDS = {
    Slab: (tile, [Tower("", Soil.CLAY, 0, ()), Slab(_("a"), Soil.SAND, 1, ())]),
    Pennant: (lambda n: Pennant(Perch(Square(n, 1), n), Hex(-n, n)), []),
    Perch: (lambda n: Perch(Square(0, n), n), []),
    Keyworded: (lambda n: Keyworded(n + 1, first=n), []),
    Heap: (lambda n: Heap([n]), []),
    Soil: (lambda n: [*Soil][n % 2], []),
    Hex | None: (lambda n: Hex(n, n), [None]),
    tuple[str, bool]: (lambda n: ("a", n > 3), []),
}


def conversions(hint, value):
    codec = codec_for(hint)
    stored = json.dumps(codec.encode(value, Saving(Game)))
    loaded = codec.decode(json.loads(stored), Loading([], Game, is_stored=True))
    assert loaded == value
    return stored, repr(loaded), repr(Sight(1).of(value))


@pytest.mark.parametrize("kind", KINDS, ids=str)
@pytest.mark.parametrize("seed", range(4))
def test_together_is_the_same_as_one_by_one(kind, seed, monkeypatch):
    make, odd = KINDS[kind]
    chance = random.Random(seed)
    items = [make(chance.randrange(50)) for _n in range(20)] + odd[seed : seed + 1]
    values = {
        list[kind]: items,
        dict[Hex, kind]: {Hex(n, -n): item for n, item in enumerate(items)},
        dict[str, kind]: {f"{n}": item for n, item in enumerate(items)},
        dict[int, kind]: dict(enumerate(items)),
    }
    together = [conversions(*pair) for pair in values.items()]
    for module in (columns, containers):
        monkeypatch.setattr(module, "MANY", 1000)
    assert together == [conversions(*pair) for pair in values.items()]


def test_a_map_of_frozen_tiles_is_taken_together():
    tiles = [*map(tile, range(20))]
    batch = codec_for(Slab).batch
    assert batch.decode(batch.encode(tiles)) == tiles
    assert columns.shown_whole({Hex(n, 0): each for n, each in enumerate(tiles)})


def test_one_wrong_value_among_many_is_refused():
    marked = tile(1)
    object.__setattr__(marked, "note", 1)
    for wrong in (marked, Slab("", Soil.CLAY, True, ()), Slab("", "clay", 0, ()), Hex(0, 0)):
        with pytest.raises(Mismatch):
            codec_for(list[Slab]).encode([*map(tile, range(20)), wrong], Saving(Game))


def test_secrets_among_many_values_stay_hidden():
    codec_for(Slab)
    for secret in (lambda: Piece("secret"), lambda: private("secret")):
        for wrap in (lambda x: x, lambda x: (x,), lambda x: Slab(x, Soil.CLAY, 0, ())):
            assert "secret" not in repr(Sight(1).of([wrap(secret()) for _n in range(20)]))
