"""A newcomer's slips are named, and what is natural to write works."""

import json

import pytest

from turnery.engine.match import Match
from turnery.modules import ModuleError, load_module
from turnery.testing import GameFault, Table
from turnery.views.render.screen import Screen

RULES = """
from enum import Enum
from turnery import ActivePlayerState, Game, Player, Public, _, move

class Tool(Enum):
    ROPE = "rope"

class Diver(Player):
    tool: Public[Tool | None]

class Dive(Game[Diver]):
    material = {"names": {Tool.ROPE: _("Rope")}, "tools": [Tool.ROPE]}

    def setup_new_game(self):
        return Lend

    def get_game_progression(self):
        return 0

class Lend(ActivePlayerState[Dive]):
    description_my_turn = _("{you} must lend")

    def get_args(self):
        return {}

    def possible_moves(self, player):
        yield move(self.act_lend, tool=Tool.ROPE, to=self.game.player_after(player))

    def act_lend(self, player, tool: Tool, to: Diver):
        to.tool = tool
        self.notify.all("lent", _("{player} lends"), player=player)
        self.game.active_player = to
        return Lend
"""

SLIPS = [
    ("description_my_turn", "descriptionmyturn", "name it description_my_turn"),
    ("get_args", "getArgs", "Lend.getArgs would never be used: name it get_args"),
    ("get_game_progression", "getGameProgression", "name it get_game_progression"),
    ("Game[Diver]", "Game", "class Dive(Game[Diver])"),
    ("from enum", "import cards\nfrom enum", "from .cards import"),
    ("move(self.act_lend", 'move("lend"', "name the method itself"),
    ('all("lent", ', "all(", "starts with its type"),
    ("active_player = to", "active_player = to.seat", "one of game.players, not 2"),
    ("to.tool = tool", 'self.stats.inc("turns", 2)', "inc(key, by=2)"),
    ("to.tool = tool", "for _ in range(2): pass", "hides the function _()"),
    ("self.game.active_player = to", "for _ in range(2): pass", "hides the function _()"),
]


def write_game(tmp_path, rules=RULES):
    folder = tmp_path / "dive"
    folder.mkdir()
    (folder / "game.py").write_text(rules)
    (folder / "cards.py").touch()
    (folder / "gameinfos.json").write_text(json.dumps({"game_name": "Dive", "players": [2]}))
    return folder


@pytest.mark.parametrize(("right", "wrong", "advice"), SLIPS)
def test_the_error_says_what_to_change(tmp_path, right, wrong, advice):
    with pytest.raises((ModuleError, GameFault)) as failure:
        Table(write_game(tmp_path, RULES.replace(right, wrong))).play(1)
    assert advice in str(failure.value)


def test_enums_and_players_serve_as_arguments_and_match_the_material(tmp_path):
    module = load_module(write_game(tmp_path))
    table = Table(module)
    table.act(1, "lend", tool=module.code.Tool.ROPE, to=table.player(2))
    shown = table.view(None)["players"][1]["tool"]
    assert module.material["names"][shown] == "Rope"
    assert module.material["tools"] == [shown]


def test_a_stylesheet_under_another_name_is_warned_about(tmp_path):
    folder = write_game(tmp_path)
    (folder / "dive.css").touch()
    assert load_module(folder).warnings == ["dive.css: (file): not read: name it style.css"]
    (folder / "style.css").touch()
    assert load_module(folder).warnings == []


def test_buttons_word_an_arguments_values_in_the_readers_language(tmp_path):
    folder = write_game(tmp_path, labelled("tool"))
    (folder / "view.html").touch()
    (folder / "locale").mkdir()
    (folder / "locale" / "fr.po").write_text('msgid "Rope"\nmsgstr "Corde"\n')
    module = load_module(folder)
    match, _first = Match.start(module.rules, module.new_setup(2))
    names = {1: "Ann", 2: "Bob"}
    sent = Screen(module, 1, "fr", {}, names).full(match, [])
    assert sent["actions"]["lend"]["names"] == {"to": names, "tool": {"rope": "Corde"}}


def test_labels_for_no_argument_are_refused(tmp_path):
    with pytest.raises(ModuleError, match="value_labels names no argument: tol"):
        load_module(write_game(tmp_path, labelled("tol")))


def labelled(name):
    decorator = f'@action(value_labels={{"{name}": {{Tool.ROPE: _("Rope")}}}})'
    return RULES.replace("_, move", "_, action, move").replace(
        "def act_lend", f"{decorator}\n    def act_lend"
    )


def test_states_in_a_second_file_are_known_before_any_game_is_set_up(tmp_path):
    game, states = RULES.split("class Lend")
    late_import = "from .states import Lend\n        return Lend"
    folder = write_game(tmp_path, game.replace("return Lend", late_import))
    (folder / "states.py").write_text(
        f"from .game import *\nfrom turnery import _\nclass Lend{states}"
    )
    first, restarted = load_module(folder), load_module(folder)
    setup = first.new_setup(2)
    _match, step = Match.start(first.rules, setup)
    assert Match.load(restarted.rules, setup, step.state, 1).moves(1)[0]["action"] == "lend"
