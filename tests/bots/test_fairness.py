"""A bot's mask holds nothing that its seat may not know."""

import copy
import random
from dataclasses import replace

import pytest
from click.testing import CliRunner

from support.bot_games import BUILDER, DRAW, EVENTS, KEY, KEY_HOOK, SEALED
from support.matches import start, starting_with
from turnery import (
    Deck,
    Game,
    MultipleActiveState,
    Piece,
    Player,
    Private,
    PrivateState,
    Public,
    _,
    move,
    private,
)
from turnery.bots.mask import mask_of
from turnery.bots.slots import Unseen
from turnery.bots.worlds import Imagination
from turnery.cli import main
from turnery.engine.match import Match
from turnery.modules import Catalog
from turnery.testing import Table

BUNDLED = {name: m for name, m in Catalog().games.items() if m.bots.hooks.may_search}


def audit_of(module, players=2):
    return module.bots.audit(players, module.new_setup(players).options)


def worlds_of(module, match, seat, count=20, state_at=None):
    mask, chance = mask_of(match, seat, state_at), random.Random(0)
    imagination = Imagination(module.rules, module.bots.hooks, mask, {}, chance)
    return [imagination.new_world() for _ in range(count)]


@pytest.mark.slow
@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_game_can_be_imagined_and_its_twins_give_the_same_bytes(name):
    module, chance = BUNDLED[name], random.Random(name)
    players = min(count for count in module.info.players if count > 1)
    assert audit_of(module, players).problem is None
    table = Table(module, players)
    for _moment in range(8):
        table.play(chance.randint(1, 5))
        match = table._match
        for seat in match.active:
            twin = Match.load(match.rules, replace(match.setup, seed="other"), match.state, 999)
            slots = Unseen(twin.position, seat).slots
            for pool in {slot.pool for slot in slots}:
                own = [slot for slot in slots if slot.pool == pool]
                cards = [slot.card for slot in own]
                for slot, card in zip(own, chance.sample(cards, len(cards)), strict=True):
                    slot.put(card)
            twin.state = twin.position.save() | {"random": 5, "stats": [{}] * (players + 1)}
            assert mask_of(twin, seat) == mask_of(match, seat)


class Spy(Player):
    hand: Private[Deck[Piece[str]]]
    plan: Private[str] = ""


class Spies(Game[Spy]):
    pile: Deck[str]
    row: Public[list[Piece[str]]]
    note: Public[str] = ""
    code: int = 0


class Own(PrivateState[Spies]):
    card: Public[str]

    def possible_moves(self, player):
        yield move(self.act_go)

    def act_go(self, player):
        return None


class All(MultipleActiveState[Spies]):
    initial_private = (Own(card="one"), Own(card="two"))
    trap: str = ""


def spies():
    def first(game):
        game.pile, game.row = Deck("ab"), [Piece("c"), Piece("d")]
        game.players[1].hand = Deck([Piece("e")])
        game.note = _("Code {c}", c=private("MINE", game.players[1]))
        return [All, All(trap=game.random.choice("xy"))]

    return start(starting_with(Spies, first), stat_keys={"table": {"best": (10, "int")}})


def swap_hand_and_row(state):
    row, hand = state["game"]["row"][0], state["players"][1]["hand"][0]
    row[0], hand[0] = hand[0], row[0]


SECRETS = {
    "the order of a pile": lambda state: state["game"]["pile"].reverse(),
    "which card is where": swap_hand_and_row,
    "another's peek": lambda state: state["game"]["row"][0][2].append(2),
    "the id of a piece in a hand": lambda state: state["players"][1]["hand"][0].__setitem__(3, "z"),
    "a secret field": lambda state: state["game"].update(code=7),
    "a pending choice": lambda state: state["players"][1].update(plan="attack"),
    "a statistic": lambda state: state["stats"][0].update({"10": 3}),
    "the count of chance": lambda state: state.update(random=99),
    "a private state's field": lambda state: state["own"][1][1]["fields"].update(card="ace"),
    "another's own stack": lambda state: state["own"][1][1].pop("stack"),
    "a waiting state's field": lambda state: state["stack"][0]["fields"].update(trap="z"),
    "another's standing answer": lambda state: state.update(standing=[[2, {"All": "never"}]]),
    "a private word": lambda state: state["game"]["note"]["args"]["c"].update({"$private": "X"}),
}


@pytest.mark.parametrize("change", SECRETS.values(), ids=SECRETS)
def test_positions_that_look_the_same_give_the_same_bytes(change):
    match = spies()
    change(state := copy.deepcopy(match.state))
    twin = Match.load(match.rules, replace(match.setup, seed="other"), state, match.version)
    assert state != match.state and twin.view(1) == match.view(1)
    assert mask_of(twin, 1) == mask_of(match, 1)


def test_what_the_seat_sees_stays_and_the_rest_is_dealt_afresh(game_from):
    module = game_from(DRAW)
    match = Table(module)._match
    worlds = worlds_of(module, match, 1)
    assert {tuple(w.game.players[0].hand) for w in worlds} == {
        tuple(match.position.game.players[0].hand)
    }
    assert len({tuple(world.game.players[1].hand) for world in worlds}) > 15
    assert audit_of(module).problem is None


@pytest.mark.parametrize(
    "line", ["self.burnt.put(self.pile.draw())", "game.burnt.put(game.pile.draw())"]
)
def test_cards_that_are_thrown_away_unseen_are_reported_and_no_mask_is_made(game_from, line):
    module = game_from(DRAW.replace(line, line.split("put")[1]))
    assert "which cards are unseen is itself a secret" in audit_of(module).problem
    assert module.bots.ask("search", Table(module)._match, 1).mask is None
    checked = CliRunner().invoke(main, ["check", str(module.folder), "--games-per-setup=1"])
    assert checked.exit_code == 0
    assert "plays at random" in checked.output and "in a hidden Deck" in checked.output


def test_owned_decks_are_dealt_within_their_owner_and_the_lack_of_the_mark_is_reported(game_from):
    module = game_from(BUILDER)
    for world in worlds_of(module, Table(module)._match, 1):
        assert set(world.game.players[0].deck) <= set("abc")
    assert (audit_of(module).problem, audit_of(module).advice) == (None, None)
    unmarked = game_from(BUILDER.replace("Owned[Deck[str]]", "Deck[str]"))
    assert "Owned[Deck[str]]" in audit_of(unmarked).advice


def test_a_dealt_hand_that_is_marked_owned_is_reported(game_from):
    module = game_from(DRAW.replace("Private[Deck[int]]", "Private[Owned[Deck[int]]]"))
    assert "which cards are unseen" in audit_of(module).problem


def test_a_secret_that_is_no_card_needs_a_hook_which_never_gets_the_real_one(game_from):
    assert "G.key is a secret that is not a card" in audit_of(game_from(KEY)).problem
    module = game_from(KEY, KEY_HOOK + "    assert not game.tried or game.key != game.tried[0]\n")
    assert audit_of(module).problem is None
    assert {w.game.key for w in worlds_of(module, Table(module)._match, 1, 60)} == {*range(1, 7)}
    idle = game_from(KEY, "def imagine(game, player, random):\n    pass\n")
    assert {world.game.key for world in worlds_of(idle, Table(idle)._match, 1)} == {0}


def test_a_secret_order_of_waiting_states_is_reported(game_from):
    assert "which states wait on the stack" in audit_of(game_from(EVENTS)).problem


def test_a_pending_choice_is_dropped_and_asked_for_again(game_from):
    module, masks = game_from(SEALED), set()
    for card in (1, 5):
        table = Table(module)
        table.act(2, "bid", card=card)
        state_at = {1: table._steps[0].state}.get
        masks.add(mask_of(table._match, 1, state_at))
        [world] = worlds_of(module, table._match, 1, 1, state_at)
        assert (world.active, len(world.game.players[1].hand)) == ([1, 2], 5)
    assert len(masks) == 1
    assert audit_of(module).problem is None


def test_a_game_can_opt_out(game_from):
    module = game_from(DRAW, "SEARCH = False\n")
    assert module.bots.ask("search", Table(module)._match, 1).mask is None
