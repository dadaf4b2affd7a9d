"""The studio says what saved files would break on a site, and its records keep what crashed."""

import json

import pytest

from turnery.testing import GameFault, replay

SCORING = "player.score += gem.value"


def test_a_field_that_would_be_dropped_is_named(desk):
    desk.order("play", moves=2)
    desk.save(
        "game.py", "    row: Public[list[Gem]]", "    row: Public[list[Gem]]\n    luck: int = 3"
    )
    desk.order("play", moves=1)
    desk.save("game.py", "luck: int", "fortune: int")
    assert "the stored KitesGame.luck would be dropped" in desk.text
    desk.save("game.py", "fortune: int", "luck: int")
    assert not desk.places


def test_a_set_up_that_would_fail_shows_in_mid_game(desk):
    desk.order("play", moves=2)
    line = desk.save("game.py", "self.pile.shuffle", "self.pile.shake")
    assert desk.places == [f"game.py:{line}"] and "A new table cannot be set up" in desk.text


@pytest.mark.parametrize(
    ("old", "new", "command"),
    [
        (SCORING, "player.score += 1 // 0", {"order": "play", "moves": 1}),
        ("self.pile.shuffle", "self.pile.shake", {"order": "start", "players": 2, "seed": "7"}),
    ],
)
def test_a_saved_crash_fails_until_it_is_fixed(desk, tmp_path, old, new, command):
    desk.order("play", moves=2)
    line = desk.save("game.py", old, new)
    desk.error(command["order"], **command)
    desk.order("save", name="bug")
    path = desk.folder.parent / "tests" / "records" / "bug.json"
    assert json.loads(path.read_text()) == desk.record()
    with pytest.raises(GameFault):
        replay(path, desk.folder)
    assert desk.error("open", name="bug").startswith(f"game.py:{line}: ")
    desk.save("game.py", new, old)
    assert not replay(path, desk.folder).finished


def test_the_veto_on_undo_is_named(desk):
    rules = desk.folder / "game.py"
    undoable = '    @__import__("turnery").action(undo=True)\n    def act_take('
    rules.write_text(rules.read_text().replace("    def act_take(", undoable))
    desk.save("game.py", SCORING, "player.score += self.random.randint(1, 6)")
    assert "No undo" not in desk.text
    desk.order("play", moves=1)
    assert "No undo for this move: chance was used." in desk.text
