import pytest

from turnery.engine.match import Match
from turnery.modules import load_module
from turnery.testing import Refusal, Table
from turnery_games.reversi.board import square_names

NAMES = square_names(64)
EARLY_END = "e6 f4 e3 f6 g5 d6 e7 f5 c5"
DRAW = """c4 c5 e6 e3 c6 b4 a4 e7 f2 b7 e8 f7 g6 f5 f6 c3 a8 c7 d7 f4 d3 d2 d6 g8 g7 e2 f3 g5 h4 a5
h6 f8 b6 a7 g3 b5 b3 g4 c1 d1 a6 c2 g2 f1 b1 h2 g1 a3 a2 b2 e1 d8 h3 h5 h8 h1 h7 a1 c8 b8"""


def played(squares, options=None):
    table = Table("reversi", options=options)
    for square in squares.split():
        table.act(table.active[0], "play", square=square)
    return table


def legal(table, seat):
    return " ".join(move["args"]["square"] for move in table.moves(seat))


def stats(table, seat, *keys):
    return [table.stat(key, seat) for key in keys]


def test_opening():
    table = played("")
    assert legal(table, 1) == "d3 c4 f5 e6"
    assert table.refusal(1, "play", square="d4") == "That square is taken"
    for square in ("a1", "c3", "i9"):
        assert "must trap" in table.refusal(1, "play", square=square)
    assert table.refusal(2, "play", square="e3") == "It is not your turn"


def test_first_move():
    table = played("d3")
    assert table.view()["board"][NAMES.index("d4")] == 1
    assert table.scores == [4, 1]
    assert legal(table, 2) == "c3 e3 c5"
    assert table.log() == ["Player 1 plays d3 and turns 1 disc"]


def test_several_directions():
    black, white = "a4 d1 f3 g7", "d2 b3 c3 d3 b4 c4 e4 f4 g4 h4 d5 e5 f6"
    table = played("")
    table.game.board = [1 if name in black else 2 if name in white else 0 for name in NAMES]
    table.act(1, "play", square="d4")
    now_black = {name for name, seat in zip(NAMES, table.view()["board"], strict=True) if seat == 1}
    assert now_black - {"d4", *black.split()} == {"d2", "d3", "b4", "c4", "e5", "f6"}
    assert table.scores == [11, 7]


def test_forced_pass():
    table = played("d3 c3 b3 b2 f5 a3 a1 c1")
    assert table.scores == [8, 4]
    assert table.stat("passes", 1) == 1
    assert legal(table, 2) == "e3 f6"
    assert table.log()[-1] == "Player 1 cannot move and passes"


def test_early_end():
    table = played(EARLY_END)
    assert table.finished
    assert table.scores == [13, 0]
    assert stats(table, None, "moves", "result", "board_full") == [9, 1, False]
    assert stats(table, 1, "flipped", "best_move", "flips_per_move") == [11, 5, 2.2]
    assert stats(table, 2, "flipped", "passes") == [5, 0]


def test_fewest_discs():
    table = played(EARLY_END, {101: 2})
    assert (table.scores, table.ranks, table.stat("result")) == ([-13, 0], [2, 1], 2)


def test_draw():
    table = played(DRAW)
    assert (table.scores, table.ranks, table.stat("result")) == ([32, 32], [1, 1], 0)


def test_two_stand_ins():
    table = played("")
    table.leave(1, 2)
    squares = [sent["args"]["square"] for sent in table.notifications() if sent["type"] == "played"]
    assert squares[:6] == ["d3", "c3", "b3", "b2", "b1", "a1"]
    assert (table.scores, table.stat("board_full")) == ([19, 45], True)
    assert stats(table, 1, "moves", "passes", "flipped", "corners") == [28, 4, 47, 2]
    assert stats(table, 2, "moves", "passes", "flipped", "corners") == [32, 0, 58, 2]


def test_small_board():
    table = played("", {100: 2})
    assert legal(table, 1) == "c2 b3 e4 d5"
    table.leave(1, 2)
    assert (table.scores, table.stat("moves")) == ([18, 18], 32)


def perft(match, depth):
    seat = match.active[0]
    moves = match.moves(seat)
    if depth == 1:
        return len(moves)
    total = 0
    for move in moves:
        branch = match.fork()
        branch.act(seat, move["action"], move["args"])
        total += perft(branch, depth - 1)
    return total


@pytest.mark.parametrize(
    ("size", "counts"), [(1, [4, 12, 56, 244, 1396, 8200]), (2, [4, 12, 56, 244, 1364, 7604])]
)
def test_perft(size, counts):
    module = load_module("reversi")
    match, _start = Match.start(module.rules, module.new_setup(2, {100: size}))
    assert [perft(match, depth) for depth in range(1, 7)] == counts


def test_undo_only_before_the_reply():
    table = played("d3")
    table.undo(1)
    assert (table.scores, table.active, table.stat("moves")) == ([2, 2], [1], 0)
    with pytest.raises(Refusal):
        played("d3 c3").undo(1)


@pytest.mark.parametrize("goal", [1, 2])
def test_the_bot_beats_random_play(goal):
    wins = 0
    for seed in range(10):
        table = Table("reversi", options={100: 2, 101: goal}, seed=seed)
        table.play(bots=[seed % 2 + 1])
        wins += table.ranks[1 - seed % 2] == 2
    assert wins >= 8
