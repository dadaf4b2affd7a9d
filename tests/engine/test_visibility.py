import json

from support.matches import log_of, reloaded, scripted, start
from turnery import Deck, Game, Piece, Player, Private, Public, _, ngettext, private, reveal
from turnery.engine.match import Match
from turnery.engine.notify import visible


class Spy(Player):
    hand: Private[Deck[str]]
    sleeve: Private[list[Piece[str]]]
    fate: str = "doomed"

    @property
    def best(self) -> Private[str]:
        return max(self.hand)


class Spies(Game[Spy]):
    pile: Deck[str]
    stacks: list[Deck[str]]
    code: str = "swordfish"
    row: Public[list[Piece[str]]]

    @property
    def row_length(self) -> Public[int]:
        return len(self.row)

    @property
    def unmarked(self) -> str:
        return self.code

    def arrange(self):
        self.pile = Deck(["pile-a", "pile-b"])
        self.stacks = [Deck(["stack-a"])]
        self.row = [Piece("row-a"), Piece("row-b", face_up=True)]
        for player in self.players:
            player.hand = Deck([f"hand-{player.seat}"])


def played(script, players=3):
    match = start(scripted(script, Spies), players)
    before = match.view(None)
    step = match.act(1, "go", {})
    return reloaded(match), step, before


def test_only_marked_fields_reach_a_viewer():
    match = start(scripted(None, Spies))
    for seat, allowed in [(None, set()), (1, {"hand-1"}), (2, {"hand-2"})]:
        text = json.dumps(match.view(seat))
        secrets = ["pile-a", "stack-a", "swordfish", "doomed", "row-a", "hand-1", "hand-2", "seed"]
        assert {word for word in secrets if word in text} == allowed
    view = match.view(1)
    assert (view["pile"], view["stacks"]) == (
        {"count": 2, "cards": None},
        [{"count": 1, "cards": None}],
    )
    assert (view["row_length"], view["players"][0]["best"]) == (2, "hand-1")
    assert view["players"][1]["hand"] == {"count": 1, "cards": None}


def test_changing_a_view_does_not_change_the_game():
    match = start(scripted(None, Spies))
    match.view(1)["players"][0]["hand"]["cards"].clear()
    assert match.position.save() == match.state


def test_a_peek_follows_its_piece():
    def peek_and_move(game, player):
        game.row[0].show_to(player, game.players[2])
        game.row.reverse()

    match, _step, before = played(peek_and_move)
    assert [match.view(seat)["row"][1]["face"] for seat in (1, 2, 3, None)] == [
        *("row-a", None, "row-a", None)
    ]
    assert match.view(None)["row"] == before["row"][::-1]


def test_a_shuffle_ends_peeks_and_changes_ids():
    def shuffle(game, player):
        game.row[0].show_to(player)
        game.random.shuffle(game.row)

    match, _step, before = played(shuffle)
    row = match.view(1)["row"]
    assert [piece["face"] for piece in row] == [None, None]
    assert not {piece["id"] for piece in row} & {piece["id"] for piece in before["row"]}


def test_a_piece_cannot_be_followed_through_a_hand():
    def take_or_return(game, player):
        sleeve = game.players[0].sleeve
        game.row.append(sleeve.pop()) if sleeve else sleeve.append(game.row.pop())

    match, _step, before = played(take_or_return)
    match.act(2, "go", {})
    assert match.view(None)["row"][1]["id"] != before["row"][1]["id"]


def test_private_notifications_and_arguments():
    def tell(game, player):
        card = private("ace", player, game.players[1], otherwise=_("a card"))
        game.notify.all("gave", _("{player} gives {card}"), player=player, card=card)
        game.notify.player(player, "hint", ngettext("{n} hint", "{n} hints", 2))

    _match, step, _before = played(tell)
    assert log_of(step, 1) == ["Player 1 gives ace", "2 hints"]
    assert log_of(step, 2) == ["Player 1 gives ace"]
    assert log_of(step, 3) == log_of(step, None) == ["Player 1 gives a card"]


def test_decks_and_pieces_keep_their_secrets_in_notifications():
    def tell(game, player):
        game.row[0].show_to(player)
        game.notify.all("told", _("{a} {b}", a=game.row[0]), b=game.row[1], pile=game.pile)

    _match, step, _before = played(tell)
    assert (log_of(step, 1), log_of(step, 2)) == (["row-a row-b"], ["? row-b"])
    assert "-a" not in json.dumps(visible(step.notifications, None))


def test_a_deliberate_reveal_can_be_told_apart():
    _match, step, _before = played(lambda game, _p: game.notify.all("x", code=reveal(game.code)))
    assert visible(step.notifications, None)[0]["args"] == {"code": "swordfish"}
    assert visible(step.notifications, None, reveals=False)[0]["args"] == {"code": None}


def test_a_pause_keeps_the_table_as_it_was_then():
    def show_then_clear(game, player):
        game.notify.all("first")
        game.notify.pause(2)
        game.row.clear()

    match, step, _before = played(show_then_clear)
    [frame] = step.frames
    paused = Match.load(match.rules, match.setup, frame["state"], match.version)
    assert (frame["seconds"], frame["after"]) == (2, 1)
    assert (paused.view(None)["row_length"], match.view(None)["row_length"]) == (2, 0)
    assert (paused.active, paused.moves(1), paused.description(1)) == ((), [], None)
