"""A bot that weighs what a card will still earn in its deck against what it wins as an exhibit."""

from random import Random
from typing import Any

from .cards import CARDS, FIRST_FEE, HAND_SIZE, JUDGE_BONUS

Json = dict[str, Any]

# What one use of a card yields, its text included: coins, cogs, cards drawn and ribbons.
YIELDS: dict[str, tuple[float, float, float, float]] = {
    **{key: card.gains for key, card in CARDS.items()},
    "oil_can": (0.4, 1.2, 0, 0),
    "weathervane": (0, 0.7, 0, 0),
    "lathe": (0, 3, 0, 0),
    "cuckoo": (0, 0, 0.85, 0),
    "kettle": (2.5, 0, 0, 0),
    "lantern": (2.4, 0, 0, 0),
    "barrow": (2.8, 0, 0, 0),
    "scales": (1.3, 0, 0, 0),
    "gavel": (4, 0.5, 0, -0.5),
    "juggler": (0.6, 0.6, 1.1, 0),
    "monkey": (2.3, 0, 0, 0),
    "mirrors": (1, 0, 1.2, 0),
    "rainmaker": (2.6, 1, 0, 0),
    "organ": (0, 0.7, 0, 0.7),
}
# Draw first, to have more to choose from; count trades last.
PLAY_ORDER = (
    *("mirrors", "lantern", "carousel", "wagon", "juggler", "weathervane", "cuckoo"),
    *("barrow", "oil_can", "scales", "organ", "kettle", "gavel", "monkey", "rainmaker"),
)

# Weights that self-play found.
COIN = COG = 1.07  # in ribbons
FEE = 1.0  # a cog that is spent on an exhibit
SHOW = 0.8  # a card's price, as the promise of an exhibit
KEEP = 1.7  # what an exhibited card would still have earned
GLUT = 0.9  # how fast coins lose their worth as income grows


class Outlook:
    """What things are worth to the bot now, in ribbons."""

    def __init__(self, view: Json) -> None:
        self.view = view
        self.me: Json = view["players"][view["seat"] - 1]
        self.days_left: int = len(view["judges"]) - view["day"]
        owned: dict[str, int] = self.me["owned"]
        deck = [card for card, n in owned.items() for _n in range(n) if not CARDS[card].trigger]
        self.size = max(len(deck), HAND_SIZE)
        coin_income, self.cog_income = (
            sum(YIELDS[card][kind] * n * self.rate(card) for card, n in owned.items())
            for kind in (0, 1)
        )
        self.coin: float = (
            COIN * min(1, 0.3 + self.days_left / 8) * (5 / max(coin_income, 3)) ** GLUT
        )
        self.average = 0.0
        self.average = sum(map(self.one_use, deck)) / self.size

    def rate(self, card: str) -> float:
        """Its uses in a turn."""
        return 1 if CARDS[card].trigger else HAND_SIZE / self.size

    def one_use(self, card: str) -> float:
        coins, cogs, cards, ribbons = YIELDS[card]
        return coins * self.coin + cogs * COG + ribbons + cards * self.average

    def earnings(self, card: str, days: float) -> float:
        """How much more it yields in so many days than the card that would be drawn instead."""
        instead = 0 if CARDS[card].trigger else self.average
        return (self.one_use(card) - instead) * self.rate(card) * max(days, 0)

    def to_buy(self, card: str) -> float:
        wait = self.size / HAND_SIZE / 2
        chance_to_draw = min(1, self.days_left / (2 * wait + 1))
        as_exhibit = SHOW * max(0, CARDS[card].price - 2) * chance_to_draw
        return self.earnings(card, self.days_left - wait) + as_exhibit

    def to_exhibit(self, card: str) -> float:
        """The gain of exhibiting it now. Cogs that could not be spent later cost nothing."""
        printed, me = CARDS[card], self.me
        ribbons = printed.price + 1 + JUDGE_BONUS * (printed.trade == self.view["judge"])
        spare = me["cogs"] + self.cog_income * self.days_left - 2 * FIRST_FEE * self.days_left
        cog = 0 if not self.days_left else FEE * 0.7 if spare >= me["fee"] else FEE
        loss = KEEP * max(0, self.earnings(card, self.days_left))
        return float(ribbons - loss - cog * me["fee"])


def choose_move(view: Json, moves: list[Json], random: Random) -> Json:
    outlook = Outlook(view)
    return max(moves, key=lambda move: worth(outlook, move["action"], move["args"]))


def worth(outlook: Outlook, action: str, args: Json) -> float:
    """Moves worth 0 or less lose to declining, passing or ending the turn."""
    card, me = args.get("card", ""), outlook.me
    match action:
        case "play":
            if card == "lathe":
                return 800
            return 1000 - PLAY_ORDER.index(card) if card in PLAY_ORDER else -1
        case "play_basics":
            return 900
        case "exhibit":
            gain = outlook.to_exhibit(card)
            return 100 + gain if gain > 0 else -1
        case "buy" | "take":
            return outlook.to_buy(card) if card in CARDS else 0.9 * COG
        case "choose":
            return worth_of_choosing(outlook, card)
        case "trigger":
            return -("weathervane", "cuckoo", "scales").index(card)
        case "reorder":
            return sum(outlook.one_use(each) / (n + 1) for n, each in enumerate(args["cards"]))
        case "discard_top":
            return COG + outlook.average - outlook.one_use(me["seen"]["cards"][0])
        case "catch":
            return float(args["cog"] == (outlook.days_left < 6))
        case "lose_cog":
            return -COG
        case "foil":
            return 1 + CARDS[card].guard
        case "pay":
            return 1 if me["cogs"] % FIRST_FEE == 2 or outlook.days_left > 8 else -1
    return 0


def worth_of_choosing(outlook: Outlook, card: str) -> float:
    """The worth of giving this card of the hand to the effect that asks for one."""
    use, view = outlook.one_use(card), outlook.view
    thinning = -outlook.earnings(card, outlook.days_left) - use - CARDS[card].price
    match view["state"]:
        case "Mirrors":
            return use + 10 * (card == "mirrors" and outlook.me["hand"]["count"] > 2)
        case "OilCan":
            return thinning + 0.5
        case "Barrow":
            limit = CARDS[card].price + 3
            wares = [c for c, left in view["stock"].items() if left and CARDS[c].price <= limit]
            return thinning + max(map(outlook.to_buy, wares)) + CARDS[card].price / 2
        case "Scales":
            return 3 * outlook.coin - use - 5 * bool(CARDS[card].trigger)
    return -use - CARDS[card].price
