"""Every way out hides the same things, at any depth."""

import json
from dataclasses import dataclass

import pytest

from support import TEST_GAMES
from support.matches import log_of, scripted, start
from turnery import (
    ActivePlayerState,
    Deck,
    Game,
    Piece,
    Player,
    Public,
    UserError,
    _,
    move,
    private,
    refuse,
    reveal,
)
from turnery.engine.errors import GameFault, Refusal
from turnery.engine.notify import visible
from turnery.engine.text import to_message
from turnery.engine.view import SharedViews
from turnery.testing import Table


@dataclass(frozen=True)
class Box:
    inside: object

    def __str__(self):
        return f"a box of {getattr(self.inside, 'face', self.inside)}"


def peeked(player):
    piece = Piece("SECRET")
    piece.show_to(player)
    return piece


SECRETS = {
    "private": lambda player: private("SECRET", player),
    "piece": peeked,
    "private deck": lambda player: private(Deck(["SECRET"]), player, otherwise=Deck(["SECRET"])),
}
WRAPPINGS = {
    "bare": lambda value: value,
    "list": lambda value: [1, (value,)],
    "dict": lambda value: {"$private": {3: value}},
    "text": lambda value: _("On {x}", x=[_("Under {y}", y=value)]),
    "record": lambda value: _("On {x}", x=Box(value)),
    "key": lambda value: {value: 1},
    "set": lambda value: {value, 5},
}


def all_exits(make):
    """What each way out gives seats 1 and 2 and a spectator, as text."""

    class Exits(Game[Player]):
        @property
        def shown(self) -> Public[object]:
            return make(self)

        def setup_new_game(self):
            self.notify.all("told", _("{a} {b}", a=make(self)), b=make(self))
            return Look

    class Look(ActivePlayerState[Exits]):
        description = description_my_turn = _("{value}")

        def get_args(self):
            return {"value": make(self.game)}

        def possible_moves(self, player):
            yield move(self.act_fail)
            yield refuse(self.act_never, _("{x}", x=make(self.game)))

        def act_fail(self, player):
            raise UserError(_("{x}", x=make(self.game)))

        def act_never(self, player):
            pass

    def text(value):
        return json.dumps(value) + json.dumps(to_message(value) if isinstance(value, str) else 0)

    match, exits = start(Exits), {}
    told = match.edit(lambda game: game.setup_new_game()).notifications
    for seat in (1, 2, None):
        view, (sent,) = match.view(seat), visible(json.loads(json.dumps(told)), seat)
        shared = SharedViews(match.position)
        assert [shared.of(each) for each in (2, None, seat)][-1] == view
        assert text(shared.of(seat)["shown"]) == text(view["shown"])
        parts = [view["shown"], view["args"]["value"], match.description(seat), sent["message"]]
        exits[seat] = [*map(text, parts), text(sent["args"])]
    for seat in (1, 2):
        match.edit(lambda game, seat=seat: setattr(game, "active_player", game.players[seat - 1]))
        match.edit(lambda game: Look)
        for action in ("fail", "never"):
            with pytest.raises(Refusal) as refusal:
                match.act(seat, action, {})
            exits[seat].append(text(refusal.value.message))
    return exits


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_reaches_only_its_player_by_every_way_out(secret, wrapping):
    if secret == "private deck" and wrapping in ("key", "set"):
        secret = "private"  # a deck cannot be hashed
    exits = all_exits(lambda game: WRAPPINGS[wrapping](SECRETS[secret](game.players[0])))
    assert all("SECRET" in text for text in exits[1])
    assert not any("SECRET" in text for text in exits[2] + exits[None])


def test_a_text_in_state_arguments_is_worded_for_each_viewer():
    table = Table(TEST_GAMES / "faults" / "hint")
    assert table.view(None)["args"] == {"hint": "Code ?", "on": "On ?"}
    assert table.view(1)["args"]["hint"] == f"Code {table.game.code}"


def test_a_text_that_is_joined_to_another_string_tells_no_secret():
    player = Player(1)
    for value in (private("SECRET", player), peeked(player)):
        assert "SECRET" not in _("{x}", x=value) + f"{value}"


@pytest.mark.parametrize("wrapping", WRAPPINGS.values(), ids=WRAPPINGS)
def test_a_value_that_the_filter_does_not_know_is_an_error(wrapping):
    match = start(scripted(lambda game, p: game.notify.all("x", a=wrapping(object())), Game))
    with pytest.raises(GameFault, match="a object cannot be shown"):
        match.act(1, "go", {})


def test_a_record_is_worded_by_its_own_str_or_by_its_values():
    assert _("Take {x}", x=Box(3)) == "Take a box of 3"
    match = start(scripted(lambda game, p: game.notify.all("x", _("{a}"), a=Box(3)), Game))
    assert log_of(match.act(1, "go", {}), None) == ["3"]


def test_a_step_notes_the_events_that_were_meant_to_show():
    def script(game, player):
        if reveal(2 > 1):
            game.notify.all(reveal("bust"))

    step = start(scripted(script, Game)).act(1, "go", {})
    assert (step.revealed, step.notifications[0]["type"]) == ([True, "bust"], "bust")


@pytest.mark.parametrize("text", [ValueError("swordfish"), _("No {what}", what=object())])
def test_a_refusal_that_cannot_be_shown_is_a_fault_of_the_game(text):
    def refuse_it(game, me):
        raise UserError(text)

    with pytest.raises(GameFault, match=r"takes a text|cannot be shown"):
        start(scripted(refuse_it, Game[Player])).act(1, "go", {})


def test_a_revealed_player_can_be_told_and_eliminated():
    def expose(game, me):
        game.notify.player(reveal(game.players[2]), "found", _("You were found"))
        game.eliminate(reveal(game.players[2]))

    step = start(scripted(expose, Game[Player]), players=3).act(1, "go", {})
    assert log_of(step, 3) == ["You were found", "Player 3 is out of the game"]
    assert log_of(step, 2) == ["Player 3 is out of the game"]


@pytest.mark.parametrize("word", ["$text", "$player"])
def test_a_players_word_as_a_key_is_not_read_as_a_text_or_a_player(word):
    def count(game, me):
        game.notify.all("counted", _("Votes: {votes}"), votes={word: 99})

    assert log_of(start(scripted(count, Game[Player])).act(1, "go", {}), 2) == ["Votes: 99"]
