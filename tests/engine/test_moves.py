import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.matches import start
from turnery import (
    ActivePlayerState,
    Game,
    OneOf,
    Pick,
    Player,
    Public,
    UserError,
    _,
    action,
    move,
    refuse,
)
from turnery.engine.errors import GameFault, Refusal
from turnery.engine.text import format_message


class Market(Game[Player]):
    sold: Public[list[int]]

    def setup_new_game(self):
        return Trade


class Trade(ActivePlayerState[Market]):
    description = _("{actplayer} may spend {purse}")
    description_my_turn = _("{you} may spend {purse}")

    def get_args(self):
        return {"purse": 12}

    def possible_moves(self, player):
        yield move(self.act_sell, goods=Pick([1, 1, *range(2, 40)], 3))
        yield move(self.act_bid, amount=OneOf(range(10**12)))
        yield move(self.act_rob, player=self.game.player_after(player))
        yield move(self.act_fail, politely=OneOf([True, False]))
        yield refuse(self.act_rob, _("You cannot rob {name}", name="yourself"), player=player)

    def act_sell(self, player, goods: list[int]):
        self.game.sold = goods
        return Trade

    @action(_("Bid {amount}"), confirm=True)
    def act_bid(self, player, amount: int):
        return Trade

    def act_rob(self, me, player: Player):
        player.score -= 1
        return Trade

    def act_fail(self, player, politely: bool):
        self.game.sold.append(self.random.randint(1, 6))
        self.stats.inc("tries")
        self.notify.all("tried")
        raise UserError(_("Not today")) if politely else ZeroDivisionError("oops")


def market():
    return start(Market, stat_keys={"table": {"tries": (10, "int")}})


@pytest.mark.parametrize(
    ("seat", "name", "args", "prompt", "code"),
    [
        (None, "bid", {"amount": 1}, None, "spectator"),
        (3, "bid", {"amount": 1}, None, "spectator"),
        (2, "bid", {"amount": 1}, None, "not_your_turn"),
        (1, "bid", {"amount": 1}, "0", "stale"),
        (1, "get_args", {}, None, "unknown_action"),
        (1, ["bid"], {}, None, "unknown_action"),
        (1, "bid", [], None, "malformed"),
        (1, "bid", {}, None, "malformed"),
        (1, "bid", {"amount": True}, None, "malformed"),
        (1, "bid", {"amount": 1.0}, None, "malformed"),
        (1, "bid", {"amount": 1, "tip": 1}, None, "malformed"),
        (1, "rob", {"player": 0}, None, "malformed"),
        (1, "bid", {"amount": -1}, None, "illegal"),
        (1, "sell", {"goods": [2, 2, 3]}, None, "illegal"),
        (1, "sell", {"goods": [2, 3]}, None, "illegal"),
        (1, "fail", {"politely": True}, None, "illegal"),
    ],
)
def test_each_refusal_has_its_code_and_changes_nothing(seat, name, args, prompt, code):
    match = market()
    before = match.state
    with pytest.raises(Refusal) as refusal:
        match.act(seat, name, args, prompt)
    assert refusal.value.code == code
    assert (match.version, match.position.save()) == (1, before)


def test_the_player_reads_the_authors_reason():
    with pytest.raises(Refusal, match="You cannot rob yourself"):
        market().act(1, "rob", {"player": 1})
    with pytest.raises(Refusal, match="Not today"):
        market().act(1, "fail", {"politely": True})


def test_a_crash_rolls_back_state_statistics_chance_and_notifications():
    match = market()
    before = match.state
    with pytest.raises(GameFault, match="Trade: ZeroDivisionError") as fault:
        match.act(1, "fail", {"politely": False})
    assert isinstance(fault.value.__cause__, ZeroDivisionError)
    assert match.position.save() == before
    step = match.act(1, "rob", {"player": 2}, match.prompt(1))
    assert (step.version, step.notifications, step.args) == (2, [], {"player": 2})
    assert match.view(None)["players"][1]["score"] == -1


def test_lazy_choices_are_checked_without_being_listed():
    match = market()
    match.act(1, "sell", {"goods": [39, 1, 1]})
    match.act(1, "bid", {"amount": 10**12 - 1})
    assert match.view(None)["sold"] == [39, 1, 1]
    assert match.offers(1)[1]["args"] == {"amount": {"$range": [0, 10**12, 1]}}
    assert match.offers(1)[0]["args"]["goods"]["max"] == 3


def test_a_long_list_of_moves_is_cut_but_keeps_every_action():
    moves = market().moves(1)
    assert len(moves) == 1000
    assert {move["action"] for move in moves} == {"sell", "bid", "rob", "fail"}
    assert market().moves(2) == market().moves(None) == []


def test_random_moves_are_legal():
    match, chance, seen = market(), random.Random(0), set()
    for _turn in range(40):
        name, args = match.random_move(1, chance)
        if name != "fail":
            seen.add(match.act(1, name, args).action)
    assert seen == {"sell", "bid", "rob"}


def test_an_ordered_pick_lists_each_order():
    assert len(list(Pick("abcdef", 4, ordered=True))) == 360
    assert list(Pick("ab", 0, 5)) == [[], ["a"], ["b"], ["a", "b"]]
    assert not Pick("ab", 3)


def test_the_status_bar_and_buttons():
    match = market()
    assert format_message(match.description(1)) == "You may spend 12"
    assert format_message(match.description(None)) == "Player 1 may spend 12"
    assert match.actions(1)["bid"] == {
        "params": ["amount"],
        "label": {"$text": "Bid {amount}"},
        "confirm": True,
        "players": [],
        "value_labels": {},
    }
    assert match.actions(1)["rob"]["players"] == ["player"]


def test_a_fork_leaves_the_original_alone():
    match = market()
    match.fork().act(1, "sell", {"goods": [2, 3, 4]})
    assert (match.version, match.view(1)["sold"]) == (1, [])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["goods", "amount"]), inner),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(["sell", "bid", "rob"]), JSON)
def test_any_json_is_played_or_refused(name, args):
    match = market()
    try:
        assert match.act(1, name, args).version == 2
    except Refusal as refusal:
        assert refusal.code in ("malformed", "illegal")
