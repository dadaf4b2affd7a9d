"""Each way of leaking a secret is found at its line, and each legitimate way to show one is not."""

import pytest

BID = "player.bid = card\n"
DEALT = 'self.stats.init("player", "won")\n'
FLIPPED = "piece.face_up = True\n"
ENDED = 'self.stats.set("omen", self.game.omen)'
ARGS = "private(max(player.hand), player)}"


def after(line, *code):
    return {line: line + "".join(f"        {each}\n" for each in code)}


AT_REST = {
    "a property shows the pile": (
        {"reveal(self.pile[-1])": "self.pile[-1]"},
        "@property",
        "bottom",
    ),
    "a property shows a lone choice": (
        {"Public[bool]": "Public[int]", "self.bid is not None": "self.bid"},
        "@property",
        "has_bid",
    ),
    "progression follows a lone number": (
        {"20 * self.round": "self.omen % 97"},
        "def get_game_progression",
        "changing omen",
    ),
    "state arguments show a hand": ({ARGS: "max(player.hand)}"}, "def get_args", "args.best"),
    "state arguments show a face": (
        {ARGS: '0, "face": self.game.tiles[0].face}'},
        "def get_args",
        "tiles[0]",
    ),
    "a reveal does not excuse its neighbour": (
        {ARGS: 'reveal(self.game.pile[0]), "next": self.game.pile[1]}'},
        "def get_args",
        "args.next",
    ),
    "the fallback of private is no mark": (
        {ARGS: "private(0, player, otherwise=self.game.pile[0])}"},
        "def get_args",
        "args.best",
    ),
    "the seed shows": ({"20 * self.round": "self.random._key[0] % 97"}, "def get_game", "seed"),
    "the moves depend on the pile": (
        {"if not tile.face_up:": "if not tile.face_up and (index + self.game.pile[0]) % 3:"},
        "def possible_moves",
        "moves[",
    ),
    "a reason names a secret": (
        {'_("That tile is face up")': '_("Wait for {card}", card=self.game.pile[0])'},
        "def possible_moves",
        "Wait for",
    ),
    "only a pause shows it": (
        {"reveal(self.pile[-1])": "self.pile[0] if self.shown else 0"},
        "@property",
        "in a pause",
    ),
    "the page reaches the game through the material": (
        {
            # Not a list, of which the template gets a copy.
            "    omen: int = 0": '    omen: int = 0\n    material = {"seen": bytearray()}',
            "return 20 * self.round": 'self.material["seen"][:] = self.pile\n        return 0',
            "<h2>": "<i data-next='{{ material.seen[0] }}'></i><h2>",
        },
        "view.html",
        "data-next",
    ),
}

IN_A_MOVE = {
    "the player's own choice": ({"card=private(card, player)": "card=card"}, '"bid"', "choosing"),
    "a public field follows the choice": (
        after(BID, "player.score += card % 2"),
        "def act_bid",
        "kept secret while others choose",
    ),
    "a hint of the choice": (
        after(BID, 'self.notify.all("hint", high=card == max(player.hand))'),
        '"hint"',
        "args.high",
    ),
    "a card drawn into a hand": (
        {'self.notify.player(player, "draw"': 'self.notify.all("draw"'},
        '"draw"',
        "args.card",
    ),
    "a message to the wrong player": (
        {'player(player, "draw"': 'player(game.player_after(player), "draw"'},
        '"draw"',
        "args.card",
    ),
    "the deal": (
        after(DEALT, 'self.notify.all("dealt", cards=list(self.players[0].hand))'),
        '"dealt"',
        "in the shuffle",
    ),
    "a number as it is drawn": (
        after(DEALT, 'self.notify.all("drawn", omen=self.omen)'),
        '"drawn"',
        "self.random",
    ),
    "a lone secret, unmarked": ({"reveal(self.game.omen)": "self.game.omen"}, '"omen"', "omen"),
    "the tile beside the one that is flipped": (
        after(FLIPPED, 'self.notify.all("beside", face=self.game.tiles[tile - 1].face)'),
        '"beside"',
        "args.face",
    ),
    "whether there is a notification at all": (
        after(BID, "if card == max(player.hand):", '    self.notify.all("bold")'),
        '"bold"',
        "a notification",
    ),
    "whether there is a pause": (
        after(BID, "if card == max(player.hand):", "    self.notify.pause(2)"),
        "pause(2)",
        "pauses",
    ),
    "an action refuses because of a secret": (
        after(BID, "if self.game.pile[0] % 5 == card % 5 != 0:", '    raise UserError(_("No"))'),
        '_("No")',
        "the answer to",
    ),
    "an action's refusal names a secret": (
        {'_("That is enough cheering")': '_("Wait for {card}", card=self.game.pile[0])'}
        | {"cheers > 2 * self.game.round": "cheers >= 0"},
        "Wait for",
        "the answer to",
    ),
    "a statistic set at the end": (
        {ENDED: 'self.stats.set("omen", self.game.pile[0])'},
        "self.game.pile[0]",
        "the statistic 'omen'",
    ),
    "a statistic set at the start": (
        {ENDED: "pass"} | after(DEALT, 'self.stats.set("omen", self.pile[-3])'),
        "self.pile[-3]",
        "the statistic 'omen'",
    ),
}


@pytest.mark.parametrize("name", [*AT_REST, *IN_A_MOVE])
def test_a_leak_is_found_at_its_line(finds, name):
    edits, line, why = (AT_REST | IN_A_MOVE)[name]
    finds(edits, "leak", line, why)


LEGITIMATE = {
    "a marked hint, and a notification that follows from it": after(
        BID,
        'self.notify.all("hint", high=reveal(card == max(player.hand)))',
        "if card == max(player.hand):",
        '    self.notify.all("bold")',
    ),
    "a public field that follows a marked part of the choice": after(
        BID, "player.score += card % 2", 'self.notify.all("odd", odd=reveal(card % 2))'
    ),
    "how many cards there are": {"reveal(self.pile[-1])": "len(self.pile)"},
    "a statistic for developers": {
        ENDED: 'self.stats.set("omen", self.game.pile[0])',
        '"name": "Omen"': '"name": "Omen", "display": "limited"',
    },
    "a statistic of what is shown later": {ENDED: "pass"}
    | after(DEALT, 'self.stats.set("omen", self.omen)'),
    "rules that fail on an impossible position": after(
        BID, "assert card in player.hand and player.hand.count(card) == 1"
    )
    | {"player.hand.remove(player.bid)": "del player.hand[player.hand.index(player.bid)]"},
}


@pytest.mark.parametrize("name", LEGITIMATE)
def test_what_is_shown_legitimately_is_no_leak(findings_in, name):
    assert findings_in(LEGITIMATE[name]) == []


def test_a_peek_that_can_be_undone_is_found(finds):
    # The engine vetoes undo after any ordinary read, and once the value itself shows.
    odd = 'object.__getattribute__(self.game, "omen") % 2 == 1'
    peek = f'self.notify.player(player, "peek", odd=reveal({odd}))'
    edits = after("self.game.cheers += 1\n", peek)
    finds(edits, "undo", "@action", "can be undone, though it shows a secret")
