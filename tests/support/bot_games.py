"""Small games for the search bot, as the text of their game.py."""

DRAW = """
class P(Player):
    hand: Private[Deck[int]]

class G(Game[P]):
    pile: Deck[int]
    burnt: Deck[int]
    played: Public[list[int]]

    def setup_new_game(self):
        self.pile = Deck(range(100, 124))
        self.pile.shuffle(self.random)
        self.pile.deal(3, *(p.hand for p in self.players))
        self.burnt.put(self.pile.draw())  # at the start
        return Play

class Play(ActivePlayerState[G]):
    def possible_moves(self, player):
        yield move(self.act_play, card=OneOf(player.hand))

    def act_play(self, player, card: int):
        game = self.game
        player.hand.move(card, game.played)
        player.score += card - 100
        game.burnt.put(game.pile.draw())  # in play
        player.hand.put(game.pile.draw())
        game.active_next_player()
        return Play if len(game.pile) > 4 else GameEnd
"""

BUILDER = """
class P(Player):
    hand: Private[Owned[Deck[str]]]
    deck: Owned[Deck[str]]

class G(Game[P]):
    def setup_new_game(self):
        for player, kinds in zip(self.players, ("abc", "xyz")):
            player.deck = Deck(kinds * 3)
            player.deck.shuffle(self.random)
            player.deck.deal(2, player.hand)
        return Play

class Play(ActivePlayerState[G]):
    def possible_moves(self, player):
        yield move(self.act_play, card=OneOf(player.hand))

    def act_play(self, player, card: str):
        player.hand.remove(card)
        self.notify.all("played", card=reveal(card))
        player.hand.put(player.deck.draw())
        return Play if self.game.active_next_player().deck else GameEnd
"""

KEY = """
class G(Game[Player]):
    key: int = 0
    tried: Public[list[int]]

    def setup_new_game(self):
        self.key = self.random.randint(1, 6)
        return Guess

class Guess(ActivePlayerState[G]):
    def possible_moves(self, player):
        yield move(self.act_guess, number=OneOf(range(1, 7)))

    def act_guess(self, player, number: int):
        self.game.tried.append(number)
        if reveal(number == self.game.key):
            player.score = 1
            return GameEnd
        self.game.active_next_player()
        return Guess
"""
KEY_HOOK = """
def imagine(game, player, random):
    game.key = random.choice([n for n in range(1, 7) if n not in game.tried])
"""

SEALED = """
class P(Player):
    hand: Private[Deck[int]]
    bid: Private[int] = 0

class G(Game[P]):
    shown: Public[list[int]]

    def setup_new_game(self):
        for player in self.players:
            player.hand = Deck(range(1, 6))
        return Bid

class Bid(MultipleActiveState[G]):
    def possible_moves(self, player):
        yield move(self.act_bid, card=OneOf(player.hand))

    def act_bid(self, player, card: int):
        player.hand.remove(card)
        player.bid = card

    def on_all_done(self):
        max(self.game.players, key=lambda player: player.bid).score += 1
        for player in self.game.players:
            self.game.shown.append(player.bid)
            player.bid = 0
        return Bid if player.hand else GameEnd
"""

NIM = """
class G(Game[Player]):
    sticks: Public[int] = 7

    def setup_new_game(self):
        if len(self.players) == 4:
            self.set_teams(self.players[0::2], self.players[1::2])
        return Take

class Take(ActivePlayerState[G]):
    def possible_moves(self, player):
        yield move(self.act_take, count=OneOf(range(1, min(3, self.game.sticks) + 1)))
        yield move(self.act_wait)

    def act_wait(self, player):
        return Take

    def act_take(self, player, count: int):
        self.game.sticks -= count
        player.score = int(not self.game.sticks)
        self.game.active_next_player()
        return Take if self.game.sticks else GameEnd
"""

EVENTS = """
class G(Game[Player]):
    def setup_new_game(self):
        return [Wait, self.random.sample([Rain, Sun, Rain, Sun], 4), GameEnd]

class Wait(ActivePlayerState[G]):
    def possible_moves(self, player):
        yield move(self.act_go)

    def act_go(self, player):
        return Done

class Rain(Wait):
    pass

class Sun(Wait):
    pass
"""
