"""A state's fields are kept, and kept secret, as those of the game are."""

from collections import defaultdict
from dataclasses import dataclass, field

import pytest

from support.matches import play, reloaded, start
from turnery import (
    ActivePlayerState,
    Deck,
    Done,
    Game,
    GameEnd,
    GameState,
    MultipleActiveState,
    Piece,
    Player,
    PrivateState,
    Public,
    move,
    reveal,
)
from turnery.bots.mask import mask_of
from turnery.engine.errors import GameFault


def game_with(first, **settings):
    """A game, and a base for states whose one action, `go`, returns `go(player)`."""

    class Small(Game[Player], **settings):
        pile: Deck[int]
        row: Public[list[Piece[int]]]
        taken: Public[list[int]]
        count: int = 0

        def setup_new_game(self):
            self.pile, self.row = Deck([1, 2]), [Piece(1), Piece(2)]
            return first()

    return Small


class Going:
    def possible_moves(self, player):
        yield move(self.act_go)

    def act_go(self, player):
        return self.go(player)


def test_a_constructor_that_takes_the_game_runs_beside_annotations():
    Small = game_with(lambda: Count)

    class Count(Going, ActivePlayerState[Small]):
        step: int
        LIMIT: int = 9

        def __init__(self, game):
            super().__init__(game)
            vars(self).update(step=len(game.players), last=game.players[-1])

        def go(self, player):
            self.last.score += self.step
            return Count

    match = play(start(Small), (1, "go"), (1, "go"))
    assert match.view(1)["players"][1]["score"] == 4
    assert "fields" not in match.state


def test_a_state_that_could_not_be_loaded_is_not_stored():
    Small = game_with(lambda: First)

    class First(Going, ActivePlayerState[Small]):
        def go(self, player):
            return Roll

    class Roll(Going, ActivePlayerState[Small]):
        dice: int
        kept: int

        def on_entering_state(self):
            self.dice = 3

    match = start(Small)
    with pytest.raises(GameFault, match=r"Roll\.kept has no value"):
        match.act(1, "go", {})
    assert reloaded(match).state_name() == "First"


def test_a_given_value_is_kept_even_if_it_equals_the_default():
    Small = game_with(lambda: First)

    class First(Going, ActivePlayerState[Small]):
        def go(self, player):
            return Sort(piles=defaultdict(list), into=self.game.taken)

    class Sort(Going, ActivePlayerState[Small]):
        piles: dict[str, list[int]] = {}
        into: list[int] = []

        def go(self, player):
            self.piles["a"].append(1)
            self.into.append(7)
            return self

    assert play(start(Small), (1, "go"), (1, "go")).view(1)["taken"] == [7]


@pytest.mark.parametrize("decorate", [lambda kind: kind, dataclass], ids=["plain", "dataclass"])
def test_a_default_can_be_written_as_in_a_dataclass(decorate):
    Small = game_with(lambda: Collect)

    @decorate
    class Collect(Going, ActivePlayerState[Small]):
        seen: Public[list[int]] = field(default_factory=list)
        limit: Public[int] = field(default=2)

        def go(self, player):
            self.seen.append(self.limit)
            return self if len(self.seen) < 2 else Collect()

    match = play(start(Small), (1, "go"))
    assert match.view(2)["args"] == {"seen": [2], "limit": 2}
    assert play(match, (1, "go")).view(2)["args"] == {"seen": [], "limit": 2}


@pytest.mark.parametrize(
    ("look", "veto"),
    [
        (lambda state: state.tile.face == 2, "a hidden face in Guess.tile"),
        (lambda state: state.cards[0] == 1, "the cards of Guess.cards"),
        (lambda state: len(state.cards), None),
    ],
)
@pytest.mark.parametrize("waits", [False, True])
def test_a_secret_that_was_moved_into_a_state_unseen_is_still_one(look, veto, waits):
    Small = game_with(lambda: Take, restart_turn=True)

    class Take(Going, ActivePlayerState[Small]):
        def go(self, player):
            cards, self.game.pile = self.game.pile, Deck()
            guess = Guess(tile=self.game.row.pop(), cards=cards)
            return [Wait, guess] if waits else guess

    class Wait(Going, ActivePlayerState[Small]):
        def go(self, player):
            return Done

    class Guess(Going, ActivePlayerState[Small]):
        tile: Public[Piece[int]]
        cards: Deck[int]

        def on_entering_state(self):
            return self.go(self.game.active_player) if waits else None

        def go(self, player):
            player.score = int(look(self))
            return Take

    match = play(start(Small), (1, "go"))
    assert match.can_restart(1)
    match.act(1, "go", {})
    assert match.can_restart(1) == (veto is None)
    assert veto is None or veto in match.undo_veto


@pytest.mark.parametrize("nest", [lambda state: [[state]], lambda state: [reveal(state)]])
def test_a_new_round_of_a_simultaneous_state_may_be_nested(nest):
    Small = game_with(lambda: Vote(round=1))

    class Vote(Going, MultipleActiveState[Small]):
        round: Public[int]

        def go(self, player):
            return nest(Vote(round=2))

    assert play(start(Small), (1, "go")).view(None)["args"] == {"round": 2}


def test_a_revealed_list_can_lead_a_player_back_to_the_tables_state():
    Small = game_with(lambda: Vote(round=1))

    class Think(Going, PrivateState[Small]):
        def go(self, player):
            return Done

    class Vote(Going, MultipleActiveState[Small]):
        round: Public[int]

        def go(self, player):
            return reveal([Think, Vote])

    match = play(start(Small), (1, "go"), (1, "go"))
    assert (match.state_name(1), match.active) == ("Vote", (1, 2))


def test_a_mask_does_not_tell_whether_a_secret_field_was_given():
    Small = game_with(lambda: Plot)

    class Plot(Going, ActivePlayerState[Small]):
        def go(self, player):
            self.game.active_next_player()
            return [Plot, Hit(power=5) if self.game.pile[0] == 1 else Hit()]

    class Hit(GameState[Small]):
        power: int = 1

        def on_entering_state(self):
            return GameEnd

    one, other = start(Small), start(Small)
    other.edit(lambda game: game.pile.reverse())
    assert mask_of(play(one, (1, "go")), 2) == mask_of(play(other, (1, "go")), 2)


def test_a_games_default_can_be_written_as_in_a_dataclass():
    class Listing(game_with(lambda: Add)):
        names: Public[list[str]] = field(default_factory=lambda: ["a"])

    class Add(Going, ActivePlayerState[Listing]):
        def go(self, player):
            self.game.names.append("b")
            return Add

    assert play(start(Listing), (1, "go")).view(1)["names"] == ["a", "b"]
    assert start(Listing).view(1)["names"] == ["a"]


@pytest.mark.parametrize("how", ["shown by the next state", "put in a field", "turned up"])
def test_uncovering_what_a_waiting_state_held_is_final(how):
    Small = game_with(lambda: Take, restart_turn=True)

    class Take(Going, ActivePlayerState[Small]):
        def go(self, player):
            cards, self.game.pile = self.game.pile, Deck()
            return [Wait, Look(cards=cards, tile=self.game.row.pop())]

    class Wait(Going, ActivePlayerState[Small]):
        def go(self, player):
            return Done

    class Look(Going, ActivePlayerState[Small]):
        cards: Public[Deck[int]]
        tile: Public[Piece[int]]

        def on_entering_state(self):
            if how == "put in a field":
                self.game.taken = self.cards
            elif how == "turned up":
                self.tile.face_up = True
                self.game.row.append(self.tile)
            return None if how == "shown by the next state" else Take

    match = play(start(Small), (1, "go"))
    assert match.can_undo(1)
    match.act(1, "go", {})
    assert "got to see what was hidden in" in (match.undo_veto or "")
