"""The state machine, as read from a game and drawn."""

import html
import re

import pytest

from turnery.modules import Catalog
from turnery.studio.dev.machine import observed_edges

RULES = """
import turnery
from turnery import ActivePlayerState, GameEnd, GameState, MultipleActiveState, PrivateState, move


class Maze(turnery.Game[turnery.Player]):
    def setup_new_game(self):
        return Hall

    def way_on(self):
        return Cellar if self.players[0].score else Together


def by_name(name):
    return globals()[name]


class Hall(ActivePlayerState[Maze]):
    def possible_moves(self, player):
        yield from map(move, (self.act_wait, self.act_go, self.act_vanish))

    @turnery.action()
    def act_wait(self, player):
        target = Hall
        return target

    def act_go(self, player):
        return self.game.way_on()

    def act_vanish(self, player):
        return by_name("Attic")


class Cellar(GameState[Maze]):
    def on_entering_state(self):
        return DOORS[0]


class Alone(PrivateState[Maze]):
    def possible_moves(self, player):
        yield move(self.act_finish)

    def act_finish(self, player):
        return None


class Together(MultipleActiveState[Maze]):
    initial_private = Alone

    def on_all_done(self):
        return turnery.GameEnd


class Attic(Hall):
    pass


DOORS = [Hall, GameEnd]
"""


@pytest.fixture
def maze(game, open_desk):
    (game / "game.py").write_text(RULES)
    (game / "view.html").write_text("")
    return open_desk(game)


def arrows(desk):
    return {html.unescape(text) for text in re.findall("<title>(.*?)<", desk.snapshot()["html"])}


def current(desk):
    return re.findall(r's-state is-current"[^>]* data-state="(\w+)"', desk.snapshot()["html"])


def test_edges_are_read_through_variables_helpers_and_tables(maze):
    assert arrows(maze) == {
        "Start → Hall: setup_new_game",
        "Hall → Hall: wait",
        "Hall → Cellar: go",
        "Hall → Together: go",
        "Cellar → Hall: on_entering_state",
        "Cellar → GameEnd: on_entering_state",
        "Together → Alone: initial_private",
        "Together → GameEnd: on_all_done",
        "Attic → Hall: wait",
        "Attic → Cellar: go",
        "Attic → Together: go",
    }


def test_an_edge_that_the_code_hides_is_added_once_it_is_played(maze):
    written = arrows(maze)
    maze.order("act", seat=1, action="vanish", args={})
    assert arrows(maze) - written == {"Hall → Attic: vanish (seen in play)"}


def test_the_current_states_are_marked(maze):
    written = arrows(maze)
    assert current(maze) == ["Hall"]
    maze.order("act", seat=1, action="go", args={})
    assert current(maze) == ["Together", "Alone"]
    maze.order("play")
    assert current(maze) == ["GameEnd"]
    assert arrows(maze) == written


@pytest.mark.slow
def test_the_code_of_the_bundled_games_explains_all_their_moves(open_desk):
    for module in Catalog().games.values():
        desk = open_desk(module.folder)
        desk.order("play", moves=150)
        assert observed_edges(desk.bench.game.edges, desk.bench.table.steps) == []
        assert desk.places == [] and current(desk)
