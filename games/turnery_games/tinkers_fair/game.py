"""The position of Tinker's Fair, and the steps that turns and cards share."""

from turnery import Deck, Game, Next, Owned, Player, Private, Public, _

from .cards import (
    CARDS,
    COG_PRICE,
    FIRST_FAIR,
    FIRST_FEE,
    HAND_SIZE,
    JUDGE_BONUS,
    PLACES,
    SMALLEST_HAND_TO_PRANK,
    STARTING_DECK,
    TRADES,
    Gains,
)

LENGTH, MARKET = 100, 101
DAYS = {1: 12, 2: 9, 3: 6}
FIXED_MARKET, NO_PRANKS = 2, 3


class Tinker(Player):
    deck: Owned[Deck[str]]
    hand: Private[Owned[Deck[str]]]
    seen: Private[Owned[Deck[str]]]
    """The top of the deck, while its owner looks at it."""
    discards: Public[Deck[str]]
    in_play: Public[list[str]]
    exhibits: Public[list[str]]
    owned: Public[dict[str, int]]
    """All but the exhibits, by kind. Anyone could keep this count from the log."""
    coins: Public[int] = 0
    cogs: Public[int] = 0
    is_safe: Public[bool] = False
    ribbons: Public[dict[str, int]]
    """The score, by where it came from."""
    taken: Public[list[str]]
    """What came from the market in this player's latest turn."""
    exhibited: Public[int] = 0
    """How many exhibits that turn added."""

    @property
    def fee(self) -> Public[int]:
        """The cogs that the next exhibit costs."""
        return FIRST_FEE + self.exhibited

    def add_to_owned(self, card: str, count: int) -> None:
        self.owned[card] = self.owned.get(card, 0) + count
        if not self.owned[card]:
            del self.owned[card]

    def put_in_play(self, card: str) -> None:
        self.hand.remove(card)
        if card == "mud":
            self.add_to_owned(card, -1)
        else:
            self.in_play.append(card)

    def gadgets(self, trigger: str) -> list[str]:
        return [card for card in self.in_play if CARDS[card].trigger == trigger]


class Fair(Game[Tinker], restart_turn=True):
    material = {
        "cards": CARDS,
        "trades": TRADES,
        "by_trade": {trade: [c for c in CARDS if CARDS[c].trade == trade] for trade in TRADES},
        "cog_price": COG_PRICE,
        "judge_bonus": JUDGE_BONUS,
    }

    day: Public[int] = 1
    judges: Public[list[str]]
    """The trade that is favoured on each day."""
    stalls: Public[list[str]]
    stock: Public[dict[str, int]]

    @property
    def judge(self) -> Public[str]:
        return self.judges[self.day - 1]

    @property
    def playing(self) -> Public[Tinker]:
        """Whose turn it is, even while others are asked."""
        return self.active_player

    @property
    def leaders(self) -> Public[dict[str, list[Tinker]]]:
        """For each trade, those with the most exhibits of it."""
        leaders = {}
        for trade in TRADES:
            counts = [sum(CARDS[c].trade == trade for c in p.exhibits) for p in self.players]
            leaders[trade] = [p for p in self.players if counts[p.seat - 1] == max(counts) > 0]
        return leaders

    def setup_new_game(self) -> Next:
        from .states import Dawn

        self.stats.init("player", "bought", "exhibits", "scrapped", "pranks", "foiled")
        self.stalls = self.draw_market()
        self.stock = dict.fromkeys(self.stalls, 2 * len(self.players) + 1)
        while len(self.judges) < DAYS[self.options[LENGTH]]:
            self.judges += self.random.sample(list(TRADES), len(TRADES))
        for player in self.players:
            player.ribbons = dict.fromkeys(("exhibits", "judges", "cards", "cups"), 0)
            for card in STARTING_DECK:
                self.receive(player, card)
            self.draw(player, HAND_SIZE)
        return Dawn

    def draw_market(self) -> list[str]:
        if self.options[MARKET] == FIXED_MARKET:
            return list(FIRST_FAIR)
        has_pranks = self.options[MARKET] != NO_PRANKS
        return [
            self.random.choice([card for card in pair if has_pranks or not CARDS[card].is_prank])
            for pair in PLACES
        ]

    def get_game_progression(self) -> int:
        turns = (self.day - 1) * len(self.players) + self.active_player.seat - 1
        return 100 * turns // (len(self.judges) * len(self.players))

    def rivals(self) -> list[Tinker]:
        return self.players_from(self.active_player)[1:]

    def prank_targets(self) -> list[Tinker]:
        exposed = (rival for rival in self.rivals() if not rival.is_safe)
        return [rival for rival in exposed if len(rival.hand) >= SMALLEST_HAND_TO_PRANK]

    def on_sale(self, limit: int) -> list[str]:
        return [card for card in self.stalls if self.stock[card] and CARDS[card].price <= limit]

    def top_cards(self, player: Tinker, count: int) -> list[str]:
        """Take up to `count` cards off the deck. If it runs short, the discards go under it."""
        if len(player.deck) < count and player.discards:
            player.deck.reshuffle(player.discards, self.random)
        return player.deck.draw_many(min(count, len(player.deck)))

    def draw(self, player: Tinker, count: int) -> None:
        player.hand += self.top_cards(player, count)

    def receive(self, player: Tinker, card: str) -> None:
        player.discards.put(card)
        player.add_to_owned(card, 1)

    def take_from_market(self, player: Tinker, card: str) -> None:
        self.stock[card] -= 1
        player.taken.append(card)
        self.receive(player, card)

    def scrap(self, player: Tinker, card: str, source: str) -> None:
        player.hand.remove(card)
        player.add_to_owned(card, -1)
        self.stats.inc("scrapped", player)
        self.tell(source, _("{source} {player} scraps {card}"), player, card=card)

    def award(self, player: Tinker, ribbons: int, category: str) -> None:
        player.score += ribbons
        player.ribbons[category] += ribbons

    def collect(self, player: Tinker, gains: Gains) -> None:
        player.coins += gains.coins
        player.cogs += gains.cogs
        self.award(player, gains.ribbons, "cards")
        self.draw(player, gains.cards)

    def give(self, player: Tinker, gains: Gains, source: str) -> None:
        self.tell(source, _("{source} {player} takes {gains}"), player, gains=gains.in_words())
        self.collect(player, gains)

    def tell(self, source: str, message: str, player: Tinker, **values: object) -> None:
        """Log something that the card `source` caused."""
        self.notify.all("effect", message, source=source, player=player, **values)
