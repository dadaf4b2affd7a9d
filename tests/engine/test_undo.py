import copy

import pytest

from support import TEST_GAMES
from support.matches import log_of, reloaded, scripted, start
from turnery import (
    ActivePlayerState,
    Deck,
    Game,
    GameEnd,
    Piece,
    Player,
    Private,
    Public,
    move,
    private,
)
from turnery.engine.errors import Refusal
from turnery.testing import Table


class Holder(Player):
    hand: Private[Deck[str]]
    plan: Private[str]


class Secrets(Game[Holder]):
    pile: Deck[str]
    code: str = "swordfish"
    shown: Public[list[str]]
    row: Public[list[Piece[str]]]
    letters_told: Public[int] = 0

    @property
    def hint(self) -> Public[str]:
        return self.code[: self.letters_told]

    guess: Public[str] = ""

    @property
    def is_guessed(self) -> Public[bool]:
        return self.code == self.guess

    def arrange(self):
        self.pile = Deck(["pile-a", "pile-b"])
        self.row = [Piece("row-a"), Piece("row-b")]
        for player in self.players:
            player.hand = Deck([f"hand-{player.seat}"])


def swap(game, me):
    me.hand, game.pile = game.pile, me.hand


HARMLESS = {
    "a public change": lambda game, me: game.shown.append("x"),
    "counting a hidden deck": lambda game, me: game.shown.append(str(len(game.pile))),
    "a choice that stays private": lambda game, me: setattr(me, "plan", me.hand.draw()),
    "moving face-down pieces": lambda game, me: game.row.reverse(),
    "burying one's own card": lambda game, me: game.pile.append(me.hand.draw()),
}
FINAL = {
    "chance": lambda game, me: game.random.randint(1, 6),
    "a draw": lambda game, me: me.hand.append(game.pile.draw()),
    "a look at the pile": lambda game, me: game.notify.player(me, "top", card=game.pile[0]),
    "a secret field": lambda game, me: game.shown.append(game.code),
    "another's hand": lambda game, me: setattr(me, "plan", max(game.players[1].hand)),
    "playing a card": lambda game, me: game.shown.append(me.hand.draw()),
    "giving a card": lambda game, me: me.hand.move_all(game.players[1].hand),
    "naming a card": lambda game, me: game.notify.all("boast", card=me.hand[0]),
    "a peek": lambda game, me: game.row[0].show_to(me),
    "a guess at a piece": lambda game, me: setattr(me, "score", int(game.row[0].face == "row-b")),
    "a property that tells more": lambda game, me: setattr(game, "letters_told", 1),
    "turning a piece up": lambda game, me: setattr(game.row[0], "face_up", True),
    "swapping with a deck": lambda game, me: swap(game, me),
    "copying a deck from the left": lambda game, me: setattr(game, "shown", game.shown + game.pile),
    "comparing decks": lambda game, me: setattr(me, "score", int(me.hand != game.pile)),
    "printing a deck": lambda game, me: game.shown.append(f"{game.pile}"),
    "going round the fields": lambda game, me: game.shown.append(vars(game)["code"]),
    "list's own pop": lambda game, me: me.hand.append(list.pop(game.pile)),
    "a wrong guess": lambda game, me: setattr(game, "guess", "halibut"),
    "a pause": lambda game, me: game.notify.pause(),
    "keeping a copy": lambda game, me: setattr(me, "hand", copy.copy(game.pile)),
    "a savepoint": lambda game, me: game.undo_savepoint(),
    "the end": lambda game, me: GameEnd,
}


@pytest.mark.parametrize("script", HARMLESS.values(), ids=HARMLESS)
def test_a_move_that_revealed_nothing_is_restored_as_a_new_version(script):
    match = start(scripted(script, Secrets, undo=True))
    states, before, prompt = {1: match.state}, match.view(1), match.prompt(1)
    match.act(1, "go", {})
    assert type(match.position.game.pile) is Deck
    match = reloaded(match)
    assert (match.can_undo(1), match.can_undo(2)) == (True, False)
    step = match.undo(1, states.get)
    assert (step.version, match.view(1), match.can_undo(1)) == (3, before, False)
    assert match.prompt(1) != prompt
    assert log_of(step, None) == ["Player 1 takes back a move"]


@pytest.mark.parametrize("script", FINAL.values(), ids=FINAL)
def test_the_engine_vetoes(script):
    match = start(scripted(script, Secrets, undo=True))
    match.act(1, "go", {})
    assert not match.can_undo(1)
    assert match.undo_veto
    with pytest.raises(Refusal):
        match.undo(1, None)


@pytest.mark.parametrize(
    ("shown", "may_undo"),
    [
        (lambda game: len(game.pile), True),
        (lambda game: private(game.players[0].hand[0], game.players[0]), True),
        (lambda game: private(game.pile[0], game.players[0]), False),
        (lambda game: game.row[0].face, False),
        (lambda game: game.players[0].hand[0], False),
    ],
)
def test_what_the_next_states_arguments_show_counts_too(shown, may_undo):
    game = scripted(lambda game, me: Look, Secrets, undo=True)

    class Look(ActivePlayerState[game]):
        def get_args(self):
            return {"shown": shown(self.game)}

        def possible_moves(self, player):
            yield move(self.act_done)

        def act_done(self, player):
            return GameEnd

    match = start(game)
    match.act(1, "go", {})
    assert match.can_undo(1) == may_undo


@pytest.mark.parametrize("are_equal", [False, True])
def test_a_swap_with_a_hidden_deck_is_final_and_the_veto_is_named(are_equal):
    table = Table(TEST_GAMES / "faults" / "widow")
    if are_equal:
        table.game.widow = Deck(table.player(1).hand)
    table.act(1, "swap")
    assert "got to see what was hidden in" in table.undo_veto
    with pytest.raises(Refusal):
        table.undo(1)


def test_undo_is_opt_in():
    match = start(scripted(HARMLESS["a public change"], Secrets))
    match.act(1, "go", {})
    assert not match.can_undo(1)


def test_another_players_move_ends_the_chance():
    match = start(scripted(HARMLESS["a public change"], Secrets, undo=True))
    match.act(1, "go", {})
    match.act(2, "go", {})
    assert (match.can_undo(1), match.can_undo(2)) == (False, True)


def test_a_reply_that_is_taken_back_does_not_bring_the_chance_back():
    match = start(scripted(HARMLESS["a public change"], Secrets, undo=True))
    states = {1: match.state, 2: match.act(1, "go", {}).state}
    match.act(2, "go", {})
    match.undo(2, states.get)
    assert (match.can_undo(1), match.can_undo(2)) == (False, False)
    with pytest.raises(Refusal):
        match.undo(1, states.get)


def test_several_own_moves_are_undone_in_turn():
    match = start(scripted(HARMLESS["a public change"], Secrets, undo=True), players=1)
    states = {1: match.state, 2: match.act(1, "go", {}).state}
    match.act(1, "go", {})
    match.undo(1, states.get)
    assert match.view(1)["shown"] == ["x"]
    match.undo(1, states.get)
    assert match.view(1)["shown"] == []
