"""A game for testing the page: it has every shape of action. All players act at once."""

from turnery import (
    Deck,
    Game,
    GameEnd,
    MultipleActiveState,
    OneOf,
    Pick,
    Piece,
    Player,
    Private,
    Public,
    _,
    action,
    move,
    refuse,
)


class Trader(Player):
    hand: Private[Deck[str]]
    stall: Public[list[str | None]]


class Bazaar(Game[Trader]):
    material = {"motto": _("Close")}

    pile: Deck[str]
    items: Public[int] = 7
    coin: Public[Piece[str]]

    def setup_new_game(self):
        self.pile = Deck(["nut", "oat"])
        self.coin = Piece("heads")
        for player in self.players:
            player.hand = Deck(f"{fruit}{player.seat}" for fruit in ("fig", "kiwi", "lime", "plum"))
            player.stall = [None] * 6
        self.stats.set("mood", 1)
        self.stats.set("inner", 4242)
        return Trade


class Trade(MultipleActiveState[Bazaar]):
    description = _("Others must trade")
    description_my_turn = _("{you} must trade")

    def possible_moves(self, player):
        yield move(self.act_rest)
        if self.game.pile:
            yield move(self.act_draw)
        free = [cell for cell in range(5) if player.stall[cell] is None]
        yield move(self.act_show, card=OneOf(player.hand), cell=OneOf(free))
        yield refuse(self.act_show, _("That corner is in the shade"), cell=5)
        yield move(self.act_eat, card=OneOf(player.hand))
        yield move(self.act_give, cards=Pick(player.hand, 2, ordered=True))
        yield move(self.act_sweep, cell=OneOf(range(6)))
        yield move(self.act_bid, amount=OneOf(range(10, 1000, 5)))
        yield move(self.act_call, side=OneOf(["heads", "tails"]))
        yield move(self.act_greet, other=OneOf(p for p in self.game.players if p is not player))
        yield move(self.act_toss)
        yield move(self.act_close)

    def did(self, player, what):
        self.notify.all("did", _("{player} {what}"), player=player, what=what)
        return Trade

    def act_rest(self, player):
        return self.did(player, "rests")

    def act_draw(self, player):
        card = self.game.pile.draw()
        player.hand.append(card)
        self.notify.player(player, "drew", _("You draw {card}"), card=card)
        return Trade

    def act_show(self, player, card: str, cell: int):
        player.hand.remove(card)
        player.stall[cell] = card
        return self.did(player, f"shows {card} at {cell}")

    @action(_("Eat {card}"))
    def act_eat(self, player, card: str):
        player.hand.remove(card)
        return self.did(player, f"eats {card}")

    @action(_("Give"))
    def act_give(self, player, cards: list[str]):
        return self.did(player, f"gives {' then '.join(cards)}")

    @action(_("Sweep"), confirm=True)
    def act_sweep(self, player, cell: int):
        player.stall[cell] = None
        return self.did(player, f"sweeps {cell}")

    @action(_("Bid"), undo=True)
    def act_bid(self, player, amount: int):
        player.score = amount
        return self.did(player, f"bids {amount}")

    @action(_("Call {side}"))
    def act_call(self, player, side: str):
        return self.did(player, f"calls {side}")

    def act_greet(self, player, other: Trader):
        return self.did(player, f"greets seat {other.seat}")

    def act_toss(self, player):
        self.game.coin.face_up = True
        self.did(player, "tosses")
        self.notify.pause(0.5)
        self.game.coin.face_up = False
        return self.did(player, "catches")

    def act_close(self, player):
        player.score_aux = 307
        self.stats.set("share", 2 / 3, player)
        self.stats.set("closed", True, player)
        return GameEnd
