"""States with fields, and the stacks on which states wait."""

from dataclasses import dataclass

import pytest

from support.matches import play, reloaded, start, starting_with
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
    PlayerState,
    Private,
    PrivateState,
    Public,
    _,
    move,
)
from turnery.engine.errors import GameFault, RulesError
from turnery.engine.match import Rules
from turnery.engine.text import format_message


class Fair(Game[Player]):
    trail: Public[list[str]]
    table: Public[list[Piece[str]]]


class Note(GameState[Fair]):
    word: str

    def on_entering_state(self):
        self.game.trail.append(self.word)
        return Done


class Twice(GameState[Fair]):
    depth: int

    def on_entering_state(self):
        return [Twice(depth=self.depth - 1) if self.depth else Gain(limit=2)] * 2


class Gain(ActivePlayerState[Fair]):
    description_my_turn = _("Gain up to {limit}")
    limit: Public[int]
    hint: Private[str] = "mine"
    trap: str = "hidden"
    taken: Public[list[int]] = []

    def possible_moves(self, player):
        yield move(self.act_gain)
        yield move(self.act_more)

    def act_gain(self, player):
        self.game.trail.append(f"gain {self.limit}")
        return Done

    def act_more(self, player):
        self.taken.append(self.limit)
        self.limit += 1
        return self


class Give(PlayerState[Fair]):
    cards: Private[Deck[str]]

    def possible_moves(self, player):
        yield move(self.act_give)

    def act_give(self, player):
        self.game.trail.append(f"{player.seat} gives")
        return Done


class Own(PrivateState[Fair]):
    n: Public[int]

    def possible_moves(self, player):
        yield move(self.act_go)

    def act_go(self, player):
        self.game.trail.append(f"{player.seat}:{self.n}")
        return [Own(n=10), Own(n=11)] if self.n == 1 else Done


class Together(MultipleActiveState[Fair]):
    initial_private = (Own(n=1), Own(n=2))


class Loop(GameState[Fair]):
    def on_entering_state(self):
        return [Loop, Loop]


def begin(first, players=2):
    return start(starting_with(Fair, first), players)


def test_effects_nest_in_order_across_restarts():
    match = begin(lambda game: [Note(word="a"), Twice(depth=1), Note(word="z"), GameEnd])
    match = play(match, *[(1, "gain")] * 4)
    assert match.view(None)["trail"] == ["a", *["gain 2"] * 4, "z"]
    assert match.finished


def test_a_states_fields_are_secret_unless_marked_and_what_waits_is_secret():
    match = reloaded(begin(lambda game: [Gain(limit=4, trap="SECRET"), Note(word="SECRET")]))
    assert match.view(1)["args"] == {"limit": 4, "hint": "mine", "taken": []}
    assert match.view(2)["args"] == match.view(None)["args"] == {"limit": 4, "taken": []}
    assert format_message(match.description(1)) == "Gain up to 4"
    assert not any(word in repr(match.view(1)) for word in ("SECRET", "Note"))


def test_a_state_that_returns_itself_keeps_its_changed_fields_and_its_default():
    match = play(begin(lambda game: [Gain(limit=1), Gain(limit=7)]), (1, "more"), (1, "more"))
    assert match.view(2)["args"] == {"limit": 3, "taken": [1, 2]}
    assert play(match, (1, "gain")).view(2)["args"] == {"limit": 7, "taken": []}


def test_a_state_waits_for_another_player_without_changing_whose_turn_it_is():
    match = begin(lambda game: [Give(player=game.players[1], cards=Deck("ab")), Gain(limit=1)])
    assert (match.active, match.state["active_player"]) == ((2,), 1)
    assert match.view(2)["args"]["cards"]["cards"] == ["a", "b"]
    assert match.view(1)["args"] == {"player": 2}
    assert play(match, (2, "give")).active == (1,)


def test_an_eliminated_player_is_skipped_and_a_stand_in_answers_for_a_leaver():
    def first(game):
        game.eliminate(game.players[1])
        return [[Give(player=player, cards=Deck()) for player in game.players[1:]], Gain(limit=1)]

    match = begin(first, players=3)
    match.leave(3)
    match.stand_in(match.due_stand_in)
    assert (match.view(1)["trail"], match.active) == (["3 gives"], (1,))


def test_each_player_works_through_a_stack_of_their_own():
    match = play(begin(lambda game: [Together, Gain(limit=1)]), (1, "go"), (2, "go"), (1, "go"))
    assert [match.view(seat)["args"] for seat in (1, 2, None)] == [{"n": 11}, {"n": 10}, {}]
    match = play(match, (1, "go"), (1, "go"))
    assert match.active == (2,)
    match = play(match, *[(2, "go")] * 3)
    assert match.view(1)["trail"] == ["1:1", "2:1", "1:10", "1:11", "1:2", "2:10", "2:11", "2:2"]
    assert match.state_name() == "Gain"


@pytest.mark.parametrize(
    ("first", "words"),
    [
        (lambda game: Note(word="a"), "Note returned Done, but no state is waiting"),
        (lambda game: Loop, "Loop .*the stack grows for ever"),
        (lambda game: Gain, "Gain.limit has no value"),
        (lambda game: Gain(), "Gain.limit has no value"),
        (lambda game: Gain(4), "by name"),
        (lambda game: Gain(limit=4, limt=1), "Gain.limt would not be saved"),
        (lambda game: Gain(limit="4"), "Gain.limit: expected int"),
        (lambda game: [Gain(limit=4), "Note"], "must return the next state's class"),
        (lambda game: [Own(n=1)], "Own is private"),
    ],
)
def test_a_mistake_names_the_state(first, words):
    with pytest.raises(GameFault, match=words):
        begin(first)


def test_a_piece_in_a_waiting_state_stays_the_one_on_the_table():
    class Board(Fair):
        pass

    class Flip(GameState[Board]):
        piece: Piece[str]

        def on_entering_state(self):
            self.piece.face_up = True
            return GameEnd

    def first(game):
        game.table = [Piece("ace")]
        return [Gain(limit=1), Flip(piece=game.table[0])]

    match = start(starting_with(Board, first))
    [before] = match.view(None)["table"]
    [after] = play(match, (1, "more"), (1, "gain")).view(None)["table"]
    assert (after["id"], after["face"]) == (before["id"], "ace")


def test_migrate_converts_what_waits_and_dropped_fields_are_named():
    match = begin(lambda game: [Gain(limit=1), Note(word="old"), GameEnd])
    match.state["stack"][0]["fields"] = {"text": "old", "word": "old"}
    assert reloaded(match).dropped_fields() == ["Note.text"]

    class Later(Fair):
        version = 2

        @classmethod
        def migrate(cls, saved, from_version):
            saved["stack"][0]["fields"] = {"word": saved["stack"][0]["fields"]["text"].upper()}

    assert play(reloaded(match, Rules(Later)), (1, "gain")).view(1)["trail"][-1] == "OLD"


def test_a_pause_carries_values_for_the_template():
    def first(game):
        game.notify.pause(seconds=1, who=game.players[1], word=_("Road"), cells=[(1, 2)])
        return Gain(limit=1)

    match = begin(first)
    [frame] = match.edit(lambda game: first(game)).frames
    match.state = frame["state"]
    assert reloaded(match).view(1)["args"] == {"who": 2, "word": "Road", "cells": [[1, 2]]}


def test_a_released_game_keeps_its_own_names_and_annotated_constants():
    class Mate(Player):
        team: Public[int] = 7

    class Old(Game[Mate]):
        stack: Public[list[int]] = [1]
        history: Public[list[int]]
        teams: Public[int] = 2
        team_of: Public[int]

        def setup_new_game(self):
            return Done

    class Done(ActivePlayerState[Old]):
        description: str = "Waiting"
        ORDER: list[int] = [1, 2]
        helper: "NotImported" = None  # noqa: F821
        bonus: int

        def __init__(self, game):
            super().__init__(game)

        def player(self):
            return self.game.active_player

        def possible_moves(self, player):
            yield move(self.act_go)

        def act_go(self, player):
            self.game.history += Done(self.game).ORDER
            return Done

    match = play(start(Old), (1, "go"))
    view = match.view(1)
    assert (view["state"], view["history"], view["team_of"]) == ("Done", [1, 2], 0)
    assert (view["teams"], view["players"][0]["team"]) == (2, 7)
    assert not {"fields", "stack"} & match.state.keys()


def test_a_state_may_be_a_dataclass_and_a_private_field_needs_an_owner():
    class Other(Fair):
        pass

    @dataclass
    class Say(GameState[Other]):
        word: str

        def on_entering_state(self):
            self.game.trail.append(self.word)
            return GameEnd

    assert start(starting_with(Other, lambda game: Say("hi"))).view(1)["trail"] == ["hi"]

    class All(MultipleActiveState[Other]):
        mine: Private[int]

    with pytest.raises(RulesError, match=r"All\.mine: Private needs an owner"):
        Rules(Other)
