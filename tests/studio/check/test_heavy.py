"""Leaks through states' fields, stacks, reactions, teams, free text, pauses and restarts."""

import pytest

from support import TEST_GAMES
from turnery.engine.match import Match
from turnery.modules import load_module
from turnery.studio.check import Case, check_game, repeatable

LEAGUE = TEST_GAMES / "check" / "league"
CASES = [Case(4, seed=2)]
BET = "[Nod(player=rival), Guess(answer=top), NextTurn]"
TAKEN = "player.hand.append(self.answer)"
THEN = "\n        "

# The text to replace, the leak with «…» around what to mark, its line and its words.
LEAKS = {
    "a state's secret field is in its arguments": (
        "    answer: str\n",
        '    answer: str\n\n    def get_args(self):\n        return {"hint": «self.answer[0]»}\n',
        "def get_args",
        "changing Guess.answer",
    ),
    "a state's secret field is told": (
        TAKEN,
        TAKEN + THEN + 'self.notify.all("took", card=«self.answer»)',
        '"took"',
        "changing Guess.answer",
    ),
    "a state's secret field steers": (
        "return Done  # taken",
        'return Answer if «self.answer < "q"» else Done',
        "return Answer",
        "changing Guess.answer",
    ),
    "the field of a waiting state is told": (
        "    answer: str\n",
        "    answer: str\n\n    def on_entering_state(self):\n"
        '        self.notify.all("up", card=«self.answer»)\n',
        '"up"',
        "the waiting Guess.answer",
    ),
    "a secret decides what waits": (
        BET,
        '«[Nod(player=rival), Guess(answer=top), *[Answer] * (top < "q"), NextTurn]»',
        "*[Answer]",
        "at the earlier",
    ),
    "a secret decides whom a state waits for": (
        "Nod(player=rival)",
        '«Nod(player=rival if "wall" in rival.hand else player)»',
        "Nod(player=rival if",
        "which seats are asked in Nod",
    ),
    "a secret decides whom a waiting state will ask": (
        BET,
        '[Guess(answer=top), Nod(player=«rival if top < "q" else player»), NextTurn]',
        "Nod(player=",
        "which seats are asked in Nod",
    ),
    "a secret decides how much is on a player's own stack": (
        "self.game.pile.draw_many(1)",
        'self.game.pile.draw_many(1) * (2 if «"wall" in player.hand» else 1)',
        "draw_many(1)",
        "which seats are asked in Feast",
    ),
    "a private state's field is told": (
        "player.hand.append(self.dish)",
        'self.notify.all("ate", dish=«self.dish»)',
        '"ate"',
        "changing Eat.dish",
    ),
    "a reaction asks only those who can": (
        "class Answer(ReactionState[League]):\n",
        "class Answer(ReactionState[League]):\n    def active_players(self):\n"
        '        return «[each for each in self.game.players if "wall" in each.hand]»\n\n',
        "def active_players",
        "which seats are asked in Answer",
    ),
    "a team's secret is public": (
        "-> Team[int]:\n        return self.code % 10",
        "-> Public[int]:\n        return «self.code % 10»",
        "@property",
        "code",
    ),
    "a team's property shows the partner a hand": (
        "self.code % 10",
        '«self.hand.count("wall")»',
        "@property",
        "hint",
    ),
    "a team's secret goes to a rival": (
        "player.word = word",
        'self.notify.player(self.game.player_after(player), "psst", code=«player.code»)',
        '"psst"',
        "args.code",
    ),
    "a typed word is told": (
        "private(word, *self.game.team_of(player))",
        "«word»",
        '"whisper"',
        "args.word",
    ),
    "a typed word shows later": (
        "    turn: Public[int] = 0\n",
        "    turn: Public[int] = 0\n\n    @property\n    def initials(self) -> Public[list[str]]:\n"
        "        return «[player.word[:1] for player in self.players]»\n",
        "@property",
        "initials",
    ),
    "a pause carries a secret": (
        "private(player.code, player)",
        "«player.code»",
        "notify.pause",
        "a value of a pause",
    ),
}
HONEST = {
    "as it is": {},
    "a standing answer reacts by itself": {
        "class Answer(ReactionState[League]):\n": "class Answer(ReactionState[League]):\n"
        '    default_answer = "always"\n\n'
    },
    "the partner is told the team's secret": {
        "player.word = word": "player.word = word"
        + THEN
        + 'self.notify.player(self.game.player_after(player, 2), "psst", code=player.code)'
    },
}


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr(repeatable, "plays_the_same_elsewhere", lambda *_: [])


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_found_at_its_line(finds, name):
    old, new, line, why = LEAKS[name]
    cases = [Case(4), *CASES] if "whom" in name else CASES  # one game has few bets
    finds({old: new.replace("«", "(").replace("»", ")")}, "leak", line, why, LEAGUE, cases)


@pytest.mark.parametrize("name", [name for name in LEAKS if "decides" in name or "pause" in name])
def test_reveal_says_that_it_is_meant(plant, name):
    old, new, _line, _why = LEAKS[name]
    folder = plant({old: new.replace("«", "reveal(").replace("»", ")")}, LEAGUE)
    assert check_game(load_module(folder), CASES) == []


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_game_has_no_findings(plant, name):
    assert check_game(load_module(plant(HONEST[name], LEAGUE)), [Case(4), *CASES]) == []


def test_a_state_that_no_list_names_is_unreached(finds):
    finds({"Nod(player=rival), ": ""}, "unreached", "class Nod", game=LEAGUE, cases=CASES)


def test_done_with_nothing_waiting_is_a_crash(finds):
    finds({"[Answer, NextTurn]": "Answer"}, "crash", "class Answer", "Done", LEAGUE, CASES)


def test_a_look_at_the_pile_that_can_be_taken_back_is_found(finds, monkeypatch):
    monkeypatch.setattr("turnery.engine.acting.Acting._known_to", lambda acting: acting._seat)
    monkeypatch.setattr("turnery.engine.undo.UndoVeto.reason", lambda *_: None)
    peek = 'self.notify.player(player, "peek", low=reveal(self.game.pile[0] < "q"))'
    edits = {"return [Play(card=card), Play": peek + THEN + "return [Play(card=card), Play"}
    finds(edits, "undo", "def act_play", "though it shows a secret", LEAGUE, CASES)


def test_a_restart_past_a_final_move_is_found(finds, monkeypatch):
    def never_final(match, _seat, _kind):
        match.position.turn.began = match.position.turn.began or 1

    monkeypatch.setattr(Match, "_mark_turn", never_final)
    finds({}, "undo", "", "which is final", LEAGUE, CASES)
