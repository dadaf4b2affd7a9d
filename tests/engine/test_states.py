import pytest

from support.matches import reloaded, scripted, start
from turnery import (
    ActivePlayerState,
    Game,
    GameEnd,
    GameState,
    MultipleActiveState,
    OneOf,
    Player,
    Private,
    PrivateState,
    Public,
    _,
    move,
    private,
)
from turnery.engine.errors import GameFault, Refusal
from turnery.engine.text import format_message


class Diner(Player):
    dish: Private[str]


class Dinner(Game[Diner]):
    served: Public[int] = 0

    def setup_new_game(self):
        return Order


class ChooseDish(PrivateState[Dinner]):
    def possible_moves(self, player):
        yield move(self.act_dish, dish=OneOf(["soup", "pie"]))

    def act_dish(self, player, dish: str):
        player.dish = dish
        return ChooseDrink


class ChooseDrink(PrivateState[Dinner]):
    description_my_turn = _("{you} must pick a drink for the {dish}")

    def get_args(self, player):
        return {"dish": player.dish}

    def possible_moves(self, player):
        yield move(self.act_water)

    def act_water(self, player):
        return None


class Order(MultipleActiveState[Dinner]):
    initial_private = ChooseDish

    def get_args(self):
        return {"bill": private(40, self.game.players[0])}

    def on_all_done(self):
        self.game.served += 1
        return Toast


class Toast(MultipleActiveState[Dinner]):
    def active_players(self):
        return self.game.players[:2]

    def possible_moves(self, player):
        yield from map(move, (self.act_sip, self.act_finish, self.act_call_time))

    def act_sip(self, player):
        return Toast

    def act_finish(self, player):
        return None

    def act_call_time(self, player):
        return GameEnd

    def on_all_done(self):
        return GameEnd


def test_each_player_steps_through_private_states_unseen():
    match = start(Dinner, 3)
    match.act(2, "dish", {"dish": "pie"})
    match = reloaded(match)
    assert [match.state_name(s) for s in (1, 2, None)] == ["ChooseDish", "ChooseDrink", "Order"]
    assert [match.view(s)["args"] for s in (1, 2, None)] == [
        {"bill": 40},
        {"bill": None, "dish": "pie"},
        {"bill": None},
    ]
    assert format_message(match.description(2)) == "You must pick a drink for the pie"
    match.act(2, "water", {})
    assert (match.active, match.state_name(2)) == ((1, 3), "Order")
    assert format_message(match.description(2)) == "Waiting for the other players"


def at_the_toast():
    match = start(Dinner, 3)
    prompts = {seat: match.prompt(seat) for seat in match.active}
    for seat, prompt in prompts.items():
        match.act(seat, "dish", {"dish": "soup"}, prompt)
        assert match.prompt(seat) != prompt
        match.act(seat, "water", {})
    return match


def test_prompts_outlast_the_moves_of_others_and_the_phase_ends_once():
    match = at_the_toast()
    assert (match.state_name(), match.active, match.view(None)["served"]) == ("Toast", (1, 2), 1)


def test_a_player_may_go_on_finish_or_move_the_whole_table():
    match = at_the_toast()
    match.act(1, "sip", {})
    assert match.active == (1, 2)
    match.act(1, "finish", {})
    assert match.active == (2,)
    match = at_the_toast()
    match.act(1, "call_time", {})
    assert (match.finished, match.active, match.view(1)["progression"]) == (True, (), 100)
    with pytest.raises(Refusal, match="over"):
        match.act(2, "sip", {})


def test_default_stand_ins_finish_a_game_and_the_leaver_cannot_act():
    match = start(Dinner, 2)
    match.leave(1)
    assert (match.left, match.due_stand_in, match.moves(1)) == ((1,), 1, [])
    with pytest.raises(Refusal, match="left"):
        match.act(1, "dish", {"dish": "pie"})
    match.leave(2)
    while seat := match.due_stand_in:
        assert match.stand_in(seat).kind == "stand_in"
    assert match.finished


class Quiz(Game[Player]):
    def setup_new_game(self):
        return Answer


class Answer(ActivePlayerState[Quiz]):
    def possible_moves(self, player):
        yield move(self.act_skip if player.zombie else self.act_answer)

    def act_answer(self, player):
        return GameEnd

    def act_skip(self, player):
        return GameEnd


def test_a_leaver_can_be_offered_other_moves_than_before():
    match = start(Quiz, 2)
    assert match.moves(1) == [{"action": "answer", "args": {}}]
    match.leave(1)
    assert match.stand_in(1).action == "skip"


class Broken(Game[Player]):
    pass


class Spin(GameState[Broken]):
    def on_entering_state(self):
        return Spin


class Forgetful(GameState[Broken]):
    def on_entering_state(self):
        return None


class Dead(ActivePlayerState[Broken]):
    def possible_moves(self, player):
        yield move(self.act_pick, number=OneOf([]))

    def act_pick(self, player, number: int):
        return Dead


class Hoarder(GameState[Broken]):
    def on_entering_state(self):
        self.count = 1


@pytest.mark.parametrize(
    ("state", "words"),
    [
        (Spin, "go round for ever, through Spin"),
        (Forgetful, "Forgetful must return the next state"),
        (Dead, "seat 2 cannot move in Dead"),
        (Hoarder, "Hoarder.count would not be saved"),
        (Toast, "has no state Toast"),
    ],
)
def test_a_broken_flow_names_the_state_and_the_table_stays(state, words):
    match = start(scripted(lambda game, player: state, Broken))
    with pytest.raises(GameFault, match=words):
        match.act(1, "go", {})
    assert (match.state_name(), match.active) == ("Go", (1,))


def test_a_turn_brings_the_usual_time_and_a_game_may_give_more():
    match = start(scripted(lambda game, player: game.give_extra_time(player, 90), Broken), 3)
    assert match.act(1, "go", {}).extra_time == {1: 90, 2: None}


def test_ending_early_keeps_the_scores():
    match = start(Dinner)
    match.leave(1)
    assert match.end().kind == "end"
    assert [entry["rank"] for entry in reloaded(match).result()] == [2, 1]
