"""Everybody bids once, and a bid is its bidder's score: a test can stage any result."""

from turnery import Game, GameEnd, MultipleActiveState, Player, move


class Auction(Game[Player]):
    def setup_new_game(self):
        return Bid


class Bid(MultipleActiveState[Auction]):
    def possible_moves(self, player):
        for amount in range(10):
            yield move(self.act_bid, amount=amount)

    def act_bid(self, player, amount: int):
        player.score = amount
        self.stats.set("bid", amount, player)
        self.stats.set("bold", amount > 5, player)
        self.stats.set("change", 2.5 - amount, player)
        self.stats.set("luck", 7700 + amount, player)
        self.stats.inc("pot", by=amount)

    def on_all_done(self):
        return GameEnd
