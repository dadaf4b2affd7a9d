"""Taking back one's own cards, and a whole turn."""

import pytest

from support.matches import log_of, reloaded, start, starting_with
from turnery import (
    ActivePlayerState,
    Deck,
    Done,
    Game,
    GameState,
    Player,
    PlayerState,
    Private,
    Public,
    ReactionState,
    action,
    move,
    reveal,
)
from turnery.engine.errors import Refusal


class Builder(Player):
    hand: Private[Deck[str]]
    deck: Deck[str]
    played: Public[Deck[str]]

    @property
    def can_follow(self) -> Private[bool]:
        return "b" in self.hand


class Town(Game[Builder]):
    told: Public[str] = ""


class Act(ActivePlayerState[Town]):
    def possible_moves(self, player):
        for name in ("play", "draw", "end", "plan", "scheme", "open_scheme", "ask", "spy", "miss"):
            yield move(getattr(self, f"act_{name}"))

    @action(undo=True)
    def act_play(self, player):
        player.played.put(card := player.hand.draw())
        self.notify.all("played", card=card)
        return [Choose(card=card), Act]

    def act_draw(self, player):
        player.hand.put(player.deck.draw())
        return Act

    @action(undo=False)
    def act_plan(self, player):
        return [Choose(card="x"), Act]

    def act_scheme(self, player):
        return [Choose(card=""), Tell(card=player.deck[0]), Act]

    def act_open_scheme(self, player):
        player.hand.put(player.deck.draw())
        return reveal([Choose(card=""), Act])

    def act_ask(self, player):
        return Answer(player=self.game.player_after(player), pile="hand")

    def act_spy(self, player):
        return Answer(player=self.game.player_after(player), pile="deck")

    def act_miss(self, player):
        return [AskNobody, Act]

    @action(ends_turn=True)
    def act_end(self, player):
        self.game.active_next_player()
        return Act


class Choose(ActivePlayerState[Town]):
    card: str

    def possible_moves(self, player):
        yield move(self.act_ok)

    def act_ok(self, player):
        return Done


class Answer(PlayerState[Town]):
    pile: Public[str]

    def possible_moves(self, player):
        yield move(self.act_name, card=getattr(player, self.pile)[0])

    def act_name(self, player, card: str):
        return Act


class AskNobody(ReactionState[Town]):
    def active_players(self):
        return []


class Tell(GameState[Town]):
    card: str

    def on_entering_state(self):
        self.game.told = self.card
        return Done


class Session:
    def __init__(self, players=2, **settings):
        def first(game):
            for player in game.players:
                player.hand, player.deck = Deck("abc"), Deck("xyz")
            return Act

        self.match = start(starting_with(Town, first, **settings), players)
        self.states = {1: self.match.state}

    def do(self, *names, seat=1):
        for name in names:
            if name in ("undo", "restart"):
                self.step = getattr(self.match, name)(seat, self.states.get)
            else:
                self.step = self.match.act(seat, name, {})
            self.veto, self.states[self.step.version] = self.match.undo_veto, self.step.state
            self.match = reloaded(self.match)
        return self.match.can_undo(seat), self.match.can_restart(seat)


def test_a_card_from_the_hand_is_final_unless_the_author_says_otherwise():
    assert Session().do("play") == (False, False)
    assert Session(undo_own_cards=True).do("play") == (True, False)
    assert Session(restart_turn=True, undo_own_cards=False).do("play") == (False, False)


def test_a_turn_is_taken_back_step_by_step_or_whole():
    table = Session(restart_turn=True)
    before = table.match.view(1)
    assert table.do("play", "ok", "play", "ok") == (True, True)
    assert table.do("undo") == (True, True)
    assert table.match.state_name(1) == "Choose"
    assert table.do("restart") == (False, False)
    assert (table.match.view(1), log_of(table.step, 2)) == (
        before,
        ["Player 1 restarts their turn"],
    )
    assert table.do("play", "ok", "restart") == (False, False)
    assert table.match.view(1) == before


def test_once_something_unseen_was_seen_only_later_steps_can_be_taken_back():
    table = Session(restart_turn=True)
    assert table.do("play", "ok", "draw") == (False, False)
    assert table.do("play", "ok") == (True, False)
    with pytest.raises(Refusal):
        table.do("restart")
    table.do("end")
    assert table.do("play", seat=2) == (True, True)


def test_a_restart_stops_at_the_start_of_the_turn_even_when_playing_alone():
    table = Session(players=1, restart_turn=True)
    table.do("play", "ok", "end", "play", "restart")
    assert table.match.view(1)["players"][0]["played"]["cards"] == ["a"]
    assert table.match.actions(1)["end"]["ends_turn"]


def test_a_secret_that_waits_on_the_stack_makes_the_step_that_reaches_it_final():
    table = Session(restart_turn=True)
    assert table.do("scheme", "ok") == (False, False)
    assert "was made from what seat 1 cannot see" in table.veto
    assert Session(restart_turn=True).do("plan", "ok") == (True, False)
    assert Session(restart_turn=True).do("open_scheme", "ok") == (False, False)


def test_offering_another_player_their_own_cards_shows_nothing_unseen():
    assert Session(restart_turn=True).do("ask") == (True, True)
    table = Session(restart_turn=True)
    assert table.do("spy") == (False, False)
    assert "the cards of seat 2's deck" in table.veto


def test_a_reaction_that_asks_nobody_makes_nothing_final():
    assert Session(restart_turn=True).do("miss") == (True, True)
