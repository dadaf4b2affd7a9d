"""One English word in two senses, on every way from the rules to a reader."""

import pytest

from support.matches import reloaded
from turnery import pgettext
from turnery.engine.match import Match
from turnery.engine.notify import visible
from turnery.engine.rules_error import RulesError
from turnery.modules import load_module
from turnery.studio.check import Case, check_game
from turnery.views.render.screen import Screen

RULES = """
from turnery import *

SENSES = [_("Draw"), pgettext("result", "Draw")]


class Duel(Game[Player]):
    word: Public[str] = SENSES[0]
    words: Public[list[str]] = []

    def setup_new_game(self):
        return Turn


class Turn(ActivePlayerState[Duel]):
    description = description_my_turn = pgettext("result", "Draw")

    def possible_moves(self, player):
        yield move(self.act_offer)

    @action(label=pgettext("result", "Draw"))
    def act_offer(self, player):
        self.game.word = SENSES[1]
        self.game.words += SENSES
        count = npgettext("result", "{n} draw", "{n} draws", 2)
        self.notify.all("offered", _("{a}/{b}/{c}", a=SENSES[0], c=count), b=SENSES[1])
        self.notify.all("drawn", pgettext("result", "Draw"))
        return Turn if len(self.game.words) < 4 else GameEnd
"""
VIEW = """
{% macro say(word) %}{{ word }}{% endmacro %}
{{ say(view.word) }}|{% for word in view.words %}{{ _(word)|upper }} {% endfor %}|
{{- pgettext("result", "Draw") }}|{{ npgettext("result", "{n} draw", "{n} draws", 1) }}
"""
FRENCH = """
msgid "Draw"
msgstr "Piocher"

msgctxt "result"
msgid "Draw"
msgstr "Nulle"

msgctxt "result"
msgid "{n} draw"
msgid_plural "{n} draws"
msgstr[0] "{n} nulle"
msgstr[1] "{n} nulles"
"""


@pytest.fixture
def module(tmp_path):
    (tmp_path / "duel/locale").mkdir(parents=True)
    info = '{"game_name": "Duel", "players": [2]}'
    files = {"game.py": RULES, "view.html": VIEW, "locale/fr.po": FRENCH, "gameinfos.json": info}
    for name, text in files.items():
        (tmp_path / "duel" / name).write_text(text)
    return load_module(tmp_path / "duel")


@pytest.mark.parametrize(
    ("language", "verb", "noun", "one", "two"),
    [
        ("fr", "Piocher", "Nulle", "1 nulle", "2 nulles"),
        ("en", "Draw", "Draw", "1 draw", "2 draws"),
    ],
)
def test_a_context_goes_wherever_its_text_does(module, language, verb, noun, one, two):
    match, _ = Match.start(module.rules, module.new_setup(2, seed=1))
    screen = Screen(module, 1, language, {}, {1: "Ann", 2: "Bob"}, strict=True)
    assert screen.scene(match, []).parts[1].strip() == f"{verb}||{noun}|{one}"
    assert screen.full(match, [])["actions"]["offer"]["label"] == noun
    step = match.act(1, "offer", {})
    for position in match, reloaded(match):
        scene = screen.scene(position, visible(step.notifications, 1))
        assert scene.parts[0] == noun
        assert scene.parts[1].strip() == f"{noun}|{verb.upper()} {noun.upper()} |{noun}|{one}"
        assert scene.lines == [f"{verb}/{noun}/{two}", noun]


@pytest.mark.slow
def test_the_check_knows_such_texts(module):
    assert check_game(module, [Case(2, {})]) == []


def test_a_context_is_a_plain_string():
    with pytest.raises(RulesError, match="plain string"):
        pgettext(3, "Draw")
