"""The free bot needs no code for the game. Its clock here counts calls, so it is repeatable."""

import itertools
import random

import pytest

from support.bot_games import DRAW, KEY, KEY_HOOK, NIM, SEALED
from turnery.bots.worlds import World
from turnery.modules import ModuleError, load_module
from turnery.testing import Table


def searched(table, seat, ticks=1500, seed=0):
    bots = table._module.bots
    question = bots.ask("search", table._match, seat, lambda n: table._steps[n - 1].state)
    clock = itertools.count().__next__
    return bots.answer("search", question, random.Random(seed), ticks, clock)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("sticks", [5, 6, 7])
def test_it_finds_the_winning_line_for_itself_or_its_partner(game_from, players, sticks):
    table = Table(game_from(NIM, 'SKIP = {"wait"}\n', players))
    table.game.sticks = sticks
    table.enter("Take")
    assert searched(table, 1) == {"action": "take", "args": {"count": sticks - 4}}


@pytest.mark.slow
def test_it_plays_with_hidden_cards_and_follows_an_evaluate(game_from):
    low = "def evaluate(game, player):\n    return -100 * player.score\n"
    for bot, best in [(None, max), (low, min)]:
        table = Table(
            game_from(DRAW.replace("> 4", "> 40").replace("else GameEnd", "else Stop") + STOP, bot)
        )
        assert searched(table, 1, 200)["args"]["card"] == best(
            table.view(1)["players"][0]["hand"]["cards"]
        )


STOP = """
class Stop(ActivePlayerState[G]):
    def possible_moves(self, player):
        yield move(self.act_stop)

    def act_stop(self, player):
        return Stop
"""


def test_it_uses_what_the_imagine_hook_knows(game_from):
    table = Table(game_from(KEY, KEY_HOOK))
    table.game.key, table.game.tried = 4, [1, 2, 3, 5, 6]
    table.enter("Guess")
    assert searched(table, 1, 300)["args"] == {"number": 4}


def test_it_plays_a_simultaneous_game_to_the_end(game_from):
    table = Table(game_from(SEALED))
    while not table.finished:
        seat = table.active[-1]
        table.act(seat, "bid", **searched(table, seat, 60)["args"])
    assert sum(table.scores) == 5


@pytest.mark.parametrize("name", ["reversi", "hearts", "junk_drawer", "nine_up"])
def test_a_world_plays_as_the_table_does(name):
    """The short cuts of a world, beside the plain way."""
    module, chance = load_module(name), random.Random(1)
    table = Table(module, max(module.info.players), seed=3)
    for _move in range(40):
        match = table._match
        world = World(module.rules, match.setup, match.state, chance).copy()
        seat, used = chance.choice(match.active), match.state["random"]
        assert world.moves(seat) == match.moves(seat)
        move = chance.choice(match.moves(seat))
        world.play(seat, move)
        table.act(seat, move["action"], **move["args"])
        if match.state["random"] == used and name != "nine_up":
            mine = world.position.save()
            assert all(mine[key] == match.state[key] for key in ("game", "players", "state"))
        assert (world.active, world.finished) == (table.active, table.finished)


LOOKS_AHEAD = """
def choose_move(view, moves, random, new_world):
    def wins(move):
        world = new_world().copy()
        world.play(view["seat"], move)
        return world.finished and world.ranks[view["seat"] - 1] == 1

    return max(moves, key=wins)
"""


def test_a_games_own_bot_can_ask_for_worlds(game_from):
    table = Table(game_from(NIM, LOOKS_AHEAD))
    table.game.sticks = 3
    table.enter("Take")
    table.play(1, bots=[1])
    assert table.scores == [1, 0]


def test_a_released_bot_keeps_its_own_helpers_and_an_empty_one_is_an_error(game_from):
    old = "def evaluate(board):\n    return 0\ndef choose_move(v, m, r):\n    return m[0]\n"
    assert game_from(NIM, old).bots.hooks.evaluate is None
    for bot, words in [("x = 1", "must define"), ("def evaluate(game): pass", "write it as")]:
        with pytest.raises(ModuleError, match=words):
            game_from(NIM, bot)
