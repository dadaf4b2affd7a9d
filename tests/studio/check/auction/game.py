"""A healthy game with every kind of secret, into which the tests plant faults."""

from turnery import (
    ActivePlayerState,
    Deck,
    Game,
    GameEnd,
    GameState,
    MultipleActiveState,
    Piece,
    Player,
    Private,
    Public,
    UserError,
    _,
    action,
    move,
    private,
    refuse,
    reveal,
)

ROUNDS = 100


class Bidder(Player):
    hand: Private[Deck[int]]
    bid: Private[int | None] = None

    @property
    def has_bid(self) -> Public[bool]:
        return self.bid is not None


class Auction(Game[Bidder]):
    pile: Deck[int]
    omen: int = 0
    tiles: Public[list[Piece[str]]]
    shown: Public[list[int]]
    round: Public[int] = 0
    cheers: Public[int] = 0

    @property
    def bottom(self) -> Public[int]:
        return reveal(self.pile[-1])

    def setup_new_game(self):
        self.pile = Deck(range(101, 141))
        self.pile.shuffle(self.random)
        self.pile.deal(5, *(player.hand for player in self.players))
        self.tiles = [Piece(face) for face in "abcdefgh"]
        self.random.shuffle(self.tiles)
        self.omen = self.random.randint(1000, 9999)
        self.active_player = min(self.players, key=lambda player: min(player.hand))
        self.notify.all("first", _("{player} has the lowest card"), player=self.active_player)
        self.stats.init("player", "won")
        return Reward

    def get_game_progression(self):
        return 20 * self.round


class Reward(ActivePlayerState[Auction]):
    description = _("{actplayer} must choose a reward")

    def get_args(self):
        player = self.game.active_player
        return {"best": private(max(player.hand), player)}

    def possible_moves(self, player):
        for index, tile in enumerate(self.game.tiles):
            if not tile.face_up:
                yield move(self.act_flip, tile=index)
        yield move(self.act_cheer)
        yield move(self.act_cheer)
        yield refuse(self.act_flip, _("That tile is face up"))

    def zombie(self, player):
        return next(self.possible_moves(player))

    def act_flip(self, player, tile: int):
        piece = self.game.tiles[tile]
        piece.face_up = True
        self.notify.all("flip", _("{player} finds {face}"), player=player, face=piece.face)
        self.notify.all("roll", _("The die shows {pips}"), pips=self.random.randint(1, 6))
        return Bid

    @action(_("Cheer"), undo=True)
    def act_cheer(self, player):
        if self.game.cheers > 2 * self.game.round:
            raise UserError(_("That is enough cheering"))
        self.game.cheers += 1
        return Reward


class Bid(MultipleActiveState[Auction]):
    def possible_moves(self, player):
        for card in player.hand:
            yield move(self.act_bid, card=card)

    def act_bid(self, player, card: int):
        player.bid = card
        self.notify.all("bid", _("{player} bids {card}"), player=player, card=private(card, player))

    def on_all_done(self):
        return Compare


class Compare(GameState[Auction]):
    def on_entering_state(self):
        game = self.game
        game.shown = [player.bid for player in game.players]
        winner = game.active_player = max(game.players, key=lambda player: player.bid)
        self.notify.all("bids", _("The bids are {cards}"), cards=game.shown)
        self.notify.pause(1)
        winner.score += 1
        self.stats.inc("won", winner)
        for player in game.players:
            player.hand.remove(player.bid)
            player.hand.append(drawn := game.pile.draw())
            player.bid = None
            self.notify.player(player, "draw", _("You draw {card}"), card=drawn)
        game.shown = []
        game.round += 1
        return End if game.round == game.options[ROUNDS] else Reward


class End(GameEnd[Auction]):
    def on_entering_state(self):
        self.notify.all("omen", _("The omen was {omen}"), omen=reveal(self.game.omen))
        self.stats.set("omen", self.game.omen)
