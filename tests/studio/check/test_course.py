"""A secret that steers the game's visible course is found, unless it is marked as meant."""

import pytest

from support import TEST_GAMES
from turnery.modules import load_module
from turnery.studio.check import Case, check_game, covering_cases, repeatable

AMBUSH, VILLAGE, CARAVAN = (
    TEST_GAMES / "check" / each for each in ("ambush", "village", "caravan")
)
CASES = {
    AMBUSH: [Case(3), Case(3, seed=2)],
    VILLAGE: [Case(4), Case(4, seed=2)],
    CARAVAN: [Case(3), Case(3, seed=2)],
}
DUG, LAID = "return NextTurn  # dug", "return NextTurn  # laid"
TALKED = "game.active_next_player()"


def lines(*code):
    return "\n        ".join(code)


# The game, the text to replace, the leak with «…» around what to mark, its line and its words.
STEERED = {
    "only holders are asked": (
        AMBUSH,
        "return self.game.players",
        'return «[p for p in self.game.players if "wall" in p.hand] or self.game.players[:1]»',
        "def active_players",
        "which seats are asked in Cheer",
    ),
    "the question is skipped, and its outcome comes at once": (
        AMBUSH,
        "return Defend  # always",
        lines(
            'if «"wall" in game.active_player.hand»:',
            "    return Defend",
            "game.active_player.score -= 1",
            "return Cheer",
        ),
        "return Defend",
        "which state comes next",
    ),
    "a drawn card picks the state": (
        AMBUSH,
        DUG,
        'return «Cheer» if top == "storm" else NextTurn',
        'top == "storm"',
        "which state comes next",
    ),
    "a drawn card ends the game, which is then scored": (
        AMBUSH,
        DUG,
        'return End if «top == "storm" and self.game.turn > 4» else NextTurn',
        'top == "storm"',
        "whether the game ends",
    ),
    "a card laid face down skips a player": (
        AMBUSH,
        LAID,
        lines('if «card < "q"»:', "    self.game.active_next_player()", "return NextTurn"),
        "active_next_player",
        "which seats are asked in Turn",
    ),
    "a hand gives its player another go": (
        AMBUSH,
        "return None  # done",
        'return Cheer if «"wall" in player.hand» and self.random.randint(0, 1) else None',
        "return Cheer if",
        "which seats are asked",
    ),
    "a card gives time": (
        AMBUSH,
        DUG,
        lines('if «top < "q"»:', "    self.game.give_extra_time(player, 30)", "return NextTurn"),
        "@action",
        "the time that is added",
    ),
    "a card makes a pause before the table changes": (
        AMBUSH,
        DUG,
        lines('if «top < "q"»:', "    self.notify.pause(1)", "return NextTurn"),
        "pause(1)",
        "the pauses",
    ),
    "a card makes an event": (
        AMBUSH,
        DUG,
        lines('if top < "q":', '    self.notify.all(«"gasp"»)', "return NextTurn"),
        '"gasp"',
        "a notification of the type 'gasp'",
    ),
    "a card stolen at random picks the state": (
        AMBUSH,
        DUG,
        lines(
            "loot = self.random.choice(self.game.pile)",
            "self.game.pile.move(loot, player.hand)",
            'return Cheer if «loot < "q"» else NextTurn',
        ),
        "loot <",
        "which state comes next",
    ),
    "a refusal tells of another hand": (
        AMBUSH,
        "game = self.game\n",
        lines(
            "game = self.game",
            "from turnery import UserError",
            'if «"wall" in game.player_after(player).hand»:',
            '    raise UserError(_("No"))\n',
        ),
        '_("No")',
        "the answer to",
    ),
    "an offer tells of another hand": (
        AMBUSH,
        "yield move(self.act_attack)",
        lines(
            'if «"wall" not in self.game.player_after(player).hand»:',
            "    yield move(self.act_attack)",
        ),
        "def possible_moves",
        "moves[",
    ),
    "the wolf starts": (
        VILLAGE,
        "self.game.night += 1",
        lines(
            "self.game.night += 1",
            'self.game.active_player = «max(self.game.players, key=lambda p: p.role == "wolf")»',
        ),
        "active_player =",
        "which seats are asked in Day",
    ),
    "one's own next step depends on another's role": (
        VILLAGE,
        "return Sleep",
        'return Suspect if «self.game.players[seat - 1].role == "wolf"» else Sleep',
        "return Suspect if",
        "which state comes next",
    ),
    "a number drawn at the start ends the game": (
        VILLAGE,
        "game.night == 4",
        "«game.night == game.doom»",
        "game.doom",
        "changing doom",
    ),
    "an earlier choice shows only by the length of a list": (
        VILLAGE,
        TALKED,
        lines(
            TALKED, "if «bool(game.players[0].charms)» and game.night < 4:", "    return GameEnd"
        ),
        "return GameEnd",
        "at the earlier seat 1's sleep",
    ),
    "the progression tells the number": (
        VILLAGE,
        "    def setup_new_game",
        "    def get_game_progression(self):\n"
        "        return 50 if «self.doom < 6» else 0\n\n    def setup_new_game",
        "def get_game_progression",
        "changing doom",
    ),
    "an unmarked counter that a hidden card has changed": (
        CARAVAN,
        'self.notify.all("redrawn", mode=mode)',
        "player.steps += 1 if «player.hand[0] % 2 == 0» else 0",
        "",
        "which seats are asked",
    ),
}


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr(repeatable, "plays_the_same_elsewhere", lambda *_: [])


@pytest.mark.parametrize("name", STEERED)
def test_a_secret_that_steers_is_found(finds, name):
    game, old, new, line, why = STEERED[name]
    edits = {old: new.replace("«", "(").replace("»", ")")}
    finding = finds(edits, "leak", line, why, game=game, cases=CASES[game], also=["unreached"])
    assert "reveal(" in finding.fix


@pytest.mark.parametrize("name", STEERED)
def test_reveal_says_that_it_is_meant(plant, name):
    game, old, new, _line, _why = STEERED[name]
    folder = plant({old: new.replace("«", "reveal(").replace("»", ")")}, game)
    assert check_game(load_module(folder), CASES[game][:1], all_setups=False) == []


HEALTHY = [TEST_GAMES / "faults" / each for each in ("shuffle_alarm", "recursive", "subclass")]


@pytest.mark.parametrize("game", [*CASES, *HEALTHY], ids=lambda folder: folder.name)
def test_a_course_that_follows_from_what_all_see_is_no_leak(game):
    module = load_module(game)
    assert check_game(module, covering_cases(module, 3)) == []


def test_the_finding_names_the_secret_the_state_and_what_to_write():
    module = load_module(TEST_GAMES / "faults" / "active_leak")
    findings = check_game(module, covering_cases(module))
    [finding] = [each for each in findings if "are asked in React" in each.why]
    assert "hand[" in finding.why and "'wall'" in finding.why
    assert "`return reveal(players)` in React.active_players" in finding.fix
