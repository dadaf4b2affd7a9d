"""Games that cannot be played through, or that do not play the same way twice."""

import pytest

from turnery.modules import time_limit
from turnery.studio.check import Case, flow, play

ROUND = "game.round += 1"
CHEER = "self.game.cheers += 1"
STATE = "class Spare(GameState[Auction]):{}\n    pass\n\n\nclass End("


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", 1.0)
    monkeypatch.setattr(play, "MOST_MOVES", 300)
    monkeypatch.setattr(flow, "_MOVES_TO_REACH_STATES", 300)


FAULTS = {
    "an action raises": ({ROUND: "game.round += 1 // (1 - game.round)"}, "crash", "1 //", "Zero"),
    "the set-up raises": ({"range(101, 141)": "range(3)"}, "crash", ".deal(", "cannot draw"),
    "a property raises": ({"20 * self.round": "1 // (self.round - 1)"}, "crash", "1 //", "view"),
    "a field gets the wrong type": (
        {"game.shown = []": "game.shown = [None]"},
        "crash",
        "shown",
        "expected int",
    ),
    "nobody can move": (
        {"for card in player.hand:": "for card in player.hand[: 2 - self.game.round]:"},
        "deadlock",
        "class Bid(",
        "cannot move",
    ),
    "every move is refused": (
        {"player.bid = card": 'raise UserError(_("No"))'},
        "deadlock",
        "class Bid(",
        "every move on offer is refused",
    ),
    "automatic states loop": (
        {"        game = self.game\n": "        return Compare\n        game = self.game\n"},
        "deadlock",
        "class Compare(",
        "for ever",
    ),
    "the game never ends": (
        {"        return Bid\n": "        return Reward\n"}
        | {"piece.face_up = True": "piece.face_up = False", "face=piece.face": "face=0"},
        "endless",
        "class Reward(",
        "has not ended",
    ),
    "an action never returns": (
        {ROUND: "while game.round < 9: game.round *= 1"},
        "endless",
        "while game.round",
        "still running",
    ),
    "a state is never reached": (
        {"class End(": STATE.format("")},
        "unreached",
        "class Spare",
        "Spare",
    ),
    "a stand-in's move is illegal": (
        {"next(self.possible_moves(player))": "move(self.act_flip, tile=99)"},
        "stand-in",
        "def zombie",
        "refused",
    ),
    "stand-ins stall": (
        {"next(self.possible_moves(player))": "move(self.act_cheer)"}
        | {"cheers > 2 * self.game.round": "cheers < 0"},
        "stand-in",
        "def zombie",
        "has not ended",
    ),
    "the bot's move is illegal": (
        {"bot.py": "def choose_move(view, moves, random):\n    return {'action': 'x', 'args': {}}"},
        "bot",
        "def choose_move",
        "not legal",
    ),
    "Python's own chance, on a line that never runs": (
        {"ROUNDS = 100": "from random import choice as pick\nROUNDS = 100\nf = lambda: pick('a')"},
        "chance",
        "pick('a')",
        "random.choice",
    ),
    "chance that reading cannot find": (
        {"self.random.randint(1, 6)": "__import__('random').random()"},
        "chance",
        "def act_flip",
        "a second time",
    ),
    "the order of a set": (
        {'in "abcdefgh"': 'in set("abcdefgh")'},
        "chance",
        "def setup_new_game",
        "in another process",
    ),
    "state in a global": (
        {
            "ROUNDS = 100": "ROUNDS = 100\nFLIPS = []",
            "self.omen = self": "FLIPS.clear()\n        self.omen = self",
            "piece.face_up = True": "piece.face_up = True\n        FLIPS.append(tile)",
            "self.random.randint(1, 6)": "len(FLIPS)",
        },
        "saving",
        "def act_flip",
        "args.pips",
    ),
    "looking draws chance": (
        {"private(max(player.hand), player)": "self.random.randint(1, 1)"},
        "saving",
        "class Reward(",
        "merely looking",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_at_its_line(finds, name):
    finds(*FAULTS[name])


def test_what_undo_cannot_take_back_is_found(finds):
    edits = {
        "ROUNDS = 100": "ROUNDS = 100\nCHEERS = []",
        CHEER: f"{CHEER}\n        CHEERS.append(player.seat)",
        "reveal(self.pile[-1])": "len(CHEERS)",
    }
    finds(edits, "undo", "@action", "view.bottom", also=["saving"])


def test_a_fault_of_one_setup_names_that_setup(finds):
    edits = {ROUND: "game.round += 1 // (game.options[ROUNDS] - 2) or 1"}
    finding = finds(edits, "crash", "1 //", cases=[Case(2), Case(3, {100: 2}, seed=7)])
    assert finding.play.case.flags() == ["--players=3", "--option=100=2", "--seed=7"]


def test_a_rare_state_can_be_allowed(findings_in):
    assert findings_in({"class End(": STATE.format("  # check: allow unreached")}) == []


def test_a_crash_cannot_be_allowed(finds):
    finds({ROUND: "game.round += 1 // 0  # check: allow crash"}, "crash", "1 //")
