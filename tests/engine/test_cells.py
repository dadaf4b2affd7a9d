import itertools
import json

import pytest

from turnery import Game, Hex, Square, connected
from turnery.engine.codec import Loading, Mismatch, Saving, codec_for
from turnery.engine.visibility import Sight, export

KINDS = pytest.mark.parametrize(("kind", "sides"), [(Square, 4), (Hex, 6)])


@KINDS
def test_directions_go_clockwise_from_the_right(kind, sides):
    centre = kind(3, -2)
    around = centre.neighbours()
    assert around[:2] == [kind(4, -2), kind(3, -1)]
    assert around == [centre.neighbour(d + sides) for d in range(sides)]
    assert around == [around[0].turned(d, around=centre) for d in range(sides)]
    assert {cell.neighbour(d + sides // 2) for d, cell in enumerate(around)} == {centre}
    assert {type(cell) for cell in around} == {kind}


@KINDS
def test_turning_and_flipping_keep_distances(kind, sides):
    for a, b in itertools.combinations(kind(1, 1).within(2), 2):
        assert a.turned().distance(b.turned()) == a.flipped().distance(b.flipped()) == a.distance(b)
        assert a.turned(-1).turned(sides + 1) == a.flipped().flipped() == a
    assert kind(1, 0).flipped() == kind(-1, 0)


def test_areas_by_distance():
    assert [len(Hex(5, 5).within(n)) for n in range(4)] == [1, 7, 19, 37]
    assert Square(0, 0).within(1) == [(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)]
    assert len(set(Square(0, 0).neighbours(diagonal=True))) == 8


def test_lines():
    assert Square(0, 0).line_to(Square(-2, 2)) == [(0, 0), (-1, 1), (-2, 2)]
    assert Square(0, 0).line_to(Square(3, 1)) == [(0, 0), (1, 0), (2, 1), (3, 1)]
    assert Hex(0, 0).line_to(Hex(2, 1)) == [(0, 0), (1, 0), (1, 1), (2, 1)]
    start = Hex(2, -1)
    for end in start.within(5):
        line = start.line_to(end)
        assert (line[0], line[-1], len(line)) == (start, end, start.distance(end) + 1)
        assert all(a.distance(b) == 1 for a, b in itertools.pairwise(line))


def test_connected_areas():
    pairs = [(0, 0), (1, 1), (1, -1), (2, 1)]
    assert connected(Hex(*p) for p in pairs) == [[(0, 0), (1, -1)], [(1, 1), (2, 1)]]
    assert connected(Square(*p) for p in pairs) == [[(0, 0)], [(1, 1), (2, 1)], [(1, -1)]]
    assert connected([1, 5, 2], lambda n: [n - 1, n + 1]) == [[1, 2], [5]]


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (dict[Hex, list[Square]], {Hex(2, -1): [Square(0, 3)]}),
        (set[Hex], {Hex(0, 1), Hex(-1, 0)}),
        (dict[tuple[Hex, int], int], {(Hex(0, 1), 2): 3}),
        (list[Hex | Square | str | None], [Hex(1, 2), Square(1, 2), "1,2", None]),
    ],
)
def test_cells_are_stored(hint, value):
    codec = codec_for(hint)
    data = json.loads(json.dumps(codec.encode(value, Saving(Game))))
    loaded = codec.decode(data, Loading([], Game, is_stored=True))
    assert loaded == value
    assert sorted(map(repr, loaded)) == sorted(map(repr, value))


@pytest.mark.parametrize("value", [(1, 2), Square(1, 2), Hex(1.5, 2), "1,2"])
def test_a_field_takes_only_its_own_kind(value):
    with pytest.raises(Mismatch, match="a Hex of whole numbers"):
        codec_for(Hex).encode(value, Saving(Game))


@pytest.mark.parametrize(
    "sent", ["1", "1,2,3", "1, 2", "01,2", "a,b", "9" * 99 + ",1", [1, 2], None]
)
def test_a_badly_written_cell_is_refused(sent):
    with pytest.raises(Mismatch, match="a cell such as"):
        codec_for(Hex).decode(sent, Loading([]))


def test_a_cell_is_the_same_text_wherever_it_is_shown():
    value = {"tiles": {Hex(2, -1): 7}, "last": Hex(2, -1), "lit": {Hex(2, -1)}}
    shown = {"tiles": {"2,-1": 7}, "last": "2,-1", "lit": ["2,-1"]}
    assert Sight(1).of(value) == export(value) == shown
    assert Hex.parse("2,-1") == Hex(2, -1)
