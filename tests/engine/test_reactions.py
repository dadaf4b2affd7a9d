"""Nobody can tell who could have reacted."""

import pytest

from support.matches import play, reloaded, start, starting_with
from turnery import (
    ActivePlayerState,
    Deck,
    Game,
    Player,
    Private,
    Public,
    ReactionState,
    action,
    move,
)
from turnery.engine.errors import Refusal


class Knight(Player):
    hand: Private[Deck[str]]
    is_safe: Public[bool] = False


class Siege(Game[Knight]):
    pass


class Attack(ActivePlayerState[Siege]):
    def possible_moves(self, player):
        yield move(self.act_attack)

    @action(undo=True)
    def act_attack(self, player):
        return [Defend, Attack]


class Defend(ReactionState[Siege]):
    def possible_moves(self, player):
        if "wall" in player.hand:
            yield move(self.act_wall)

    def act_wall(self, player):
        player.is_safe = True


def siege(*hands):
    def first(game):
        for player, card in zip(game.players, hands, strict=True):
            player.hand = Deck([card])
        return Attack

    return start(starting_with(Siege, first), len(hands))


@pytest.mark.parametrize("answer", ["ask", "never"])
def test_the_others_see_the_same_whoever_could_react(answer):
    def seen(match):
        match.set_standing(2, "Defend", answer)
        steps = [match.act(1, "attack", {})]
        views = [match.view(seat) for seat in (1, None)]
        steps += [match.act(seat, "pass", {}) for seat in match.active]
        return views, match.can_undo(1), [(s.extra_time, s.notifications) for s in steps]

    assert seen(siege("a", "wall", "b")) == seen(siege("a", "b", "wall")) == seen(siege(*"abc"))


def test_everyone_may_pass_and_a_holder_may_react():
    match = play(siege("a", "wall", "b"), (1, "attack"))
    assert [[m["action"] for m in match.moves(s)] for s in (2, 3)] == [["wall", "pass"], ["pass"]]
    assert match.actions(3)["pass"]["after"] == 4
    match = play(match, (2, "wall"), (3, "pass"))
    assert (match.active, match.view(1)["players"][1]["is_safe"]) == ((1,), True)


def test_standing_answers_spare_every_click_and_stay_private():
    match = siege("a", "wall", "b")
    before, prompt = match.view(1), match.prompt(1)
    for seat in (2, 3):
        assert match.set_standing(seat, "Defend", "always").notifications == []
    assert (match.view(1), match.prompt(1)) == (before, prompt)
    match = reloaded(match)
    assert [match.standing_answers(s)[0]["answer"] for s in (1, 2)] == ["ask", "always"]
    match.act(1, "attack", {})
    assert (match.active, match.undo_veto) == ((1,), "others were asked to react")
    assert [player["is_safe"] for player in match.view(1)["players"]] == [False, True, False]


def test_a_standing_answer_also_answers_what_is_asked_now():
    match = play(siege("a", "wall"), (1, "attack"))
    match.set_standing(2, "Defend", "always")
    assert (match.active, match.view(1)["players"][1]["is_safe"]) == ((1,), True)
    for state, answer in [("Attack", "ask"), ("Defend", "maybe"), ([], {})]:
        with pytest.raises(Refusal):
            match.set_standing(2, state, answer)


def test_a_stand_in_passes():
    match = play(siege("a", "wall"), (1, "attack"))
    match.leave(2)
    assert match.stand_in(2).action == "pass"
