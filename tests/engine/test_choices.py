"""Free text, equal cards, and what mypy makes of a move."""

import itertools
import random
import subprocess
import sys

import pytest

from support.matches import log_of, start
from turnery import ActivePlayerState, FreeText, Game, Pick, Player, Public, _, move
from turnery.engine.errors import Refusal, RulesError


class Words(Game[Player]):
    clue: Public[str] = ""

    def setup_new_game(self):
        return Clue


class Clue(ActivePlayerState[Words]):
    def possible_moves(self, player):
        yield move(self.act_clue, text=FreeText(12, examples=["moon", "lamp"]))

    def act_clue(self, player, text: str):
        self.game.clue = text
        self.notify.all("clue", _("{player}: {clue}"), player=player, clue=text)
        return Clue


@pytest.mark.parametrize("text", ["蛾の光", "ضوء", "👩‍🚀", "<b>{player}", "$text", "x" * 12])
def test_any_line_of_text_stays_text(text):
    match = start(Words)
    assert log_of(match.act(1, "clue", {"text": text}), None) == [f"Player 1: {text}"]
    assert match.view(2)["clue"] == text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x" * 13, "too long: it has 13 characters, and the limit is 12"),
        (" ", "Type something"),
        *((f"a{odd}b", "single line") for odd in "\n\r\0\u2028\ud800"),
        (5, "must be: str"),
    ],
    ids=ascii,
)
def test_other_text_is_refused_with_the_reason(text, words):
    with pytest.raises(Refusal, match=words):
        start(Words).act(1, "clue", {"text": text})


def test_lists_and_stand_ins_use_the_examples():
    match = start(Words)
    assert [each["args"]["text"] for each in match.moves(1)] == ["moon", "lamp"]
    assert match.offers(1) == [{"action": "clue", "args": {"text": {"$free_text": 12}}}]
    assert match.stand_in(1).args["text"] in ("moon", "lamp")
    with pytest.raises(RulesError, match="would refuse its example"):
        FreeText(2, examples=["moon"])


@pytest.mark.parametrize("ordered", [False, True])
def test_a_pick_over_equal_cards_lists_each_move_once(ordered):
    chance, tidy = random.Random(1), tuple if ordered else lambda cards: tuple(sorted(cards))
    for _round in range(50):
        hand = chance.choices("abc", k=chance.randint(0, 5))
        every = {tidy(each) for size in range(4) for each in itertools.permutations(hand, size)}
        assert sorted(map(tidy, Pick(hand, 0, 3, ordered=ordered))) == sorted(every)


TYPED = """
from turnery import *

class Buy(ActivePlayerState[Game[Player]]):
    limit: Public[int]

    def possible_moves(self, player: Player) -> Moves:
        yield move(self.act_buy, card=OneOf(["a"]), coins=Pick([1], 1))
        yield move(self.act_buy, card=FreeText(5), coins=[])
        yield move(self.act_buy, crad="a", coins=[])  # wrong
        yield move(self.act_buy, card=1, coins=[])  # wrong
        yield move(self.act_buy, card="a")  # wrong
        yield move(self.act_buy, card=OneOf(range(3)), coins=[])  # wrong
        yield move(self.act_buy, card="a", coins=Pick(["a"], 1))  # wrong

    def act_buy(self, player: Player, card: str, coins: list[int]) -> Next:
        if coins:
            return Buy(limit="4")  # wrong
        return [Buy(limit=4), [Buy], Done]
"""


def test_mypy_catches_a_wrong_argument(tmp_path):
    pytest.importorskip("mypy")
    (path := tmp_path / "typed.py").write_text(TYPED)
    # In this process it would raise the recursion limit for all later tests.
    command = [sys.executable, "-m", "mypy", path, "--strict", "--config-file="]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    found = {int(line.split(":")[1]) for line in output.splitlines() if ": error" in line}
    assert found == {n for n, line in enumerate(TYPED.splitlines(), 1) if "# wrong" in line}, output
