"""What is printed on the cards. What their texts do is in effects.py."""

from dataclasses import dataclass
from typing import NamedTuple

from turnery import _, ngettext

CLOCKWORK, WARES, SIDESHOW = "clockwork", "wares", "sideshow"
TRADES = {CLOCKWORK: _("Clockwork"), WARES: _("Wares"), SIDESHOW: _("Sideshow")}
DAWN, EXHIBIT = "dawn", "exhibit"


class Gains(NamedTuple):
    coins: int = 0
    cogs: int = 0
    cards: int = 0
    ribbons: int = 0

    def in_words(self) -> list[str]:
        words = (
            ngettext("{n} coin", "{n} coins", self.coins),
            ngettext("{n} cog", "{n} cogs", self.cogs),
            ngettext("{n} card", "{n} cards", self.cards),
            ngettext("{n} ribbon", "{n} ribbons", self.ribbons),
        )
        return [text for text, count in zip(words, self, strict=True) if count]


@dataclass(frozen=True)
class Card:
    name: str
    trade: str = ""
    price: int = 0
    gains: Gains = Gains()  # noqa: RUF009 - a NamedTuple cannot change
    text: str = ""
    trigger: str = ""
    """A card with one is a gadget: it stays in play, and acts at that event."""
    guard: int = 0
    """The cogs that it pays for foiling a prank."""
    is_prank: bool = False


# fmt: off
CARDS = {
    "penny": Card(_("Penny"), gains=Gains(coins=1)),
    "spanner": Card(_("Spanner"), gains=Gains(cogs=1)),
    "goose": Card(_("Goose"), gains=Gains(coins=1), guard=1,
        text=_("Or discard it to foil a prank: +1 cog.")),
    "mud": Card(_("Mud"), text=_("Scrap this.")),

    "oil_can": Card(_("Oil Can"), CLOCKWORK, 2, Gains(cogs=1),
        _("You may scrap a card in your hand.")),
    "jack": Card(_("Spring Jack"), CLOCKWORK, 3, Gains(cogs=2),
        _("Or discard it to foil a prank: +3 cogs."), guard=3),
    "weathervane": Card(_("Weathervane"), CLOCKWORK, 4, Gains(cards=1), trigger=DAWN,
        text=_("See your top card. You may discard it for 1 cog.")),
    "lathe": Card(_("Lathe"), CLOCKWORK, 5, Gains(cogs=1),
        _("+1 cog per trade that you have in play.")),
    "cuckoo": Card(_("Cuckoo"), CLOCKWORK, 6, Gains(cards=1), trigger=DAWN,
        text=_("Draw a card.")),
    "orrery": Card(_("Orrery"), CLOCKWORK, 8, Gains(cogs=3, ribbons=1)),

    "kettle": Card(_("Kettle"), WARES, 3, Gains(coins=2),
        _("+2 coins if the judge favours Wares.")),
    "lantern": Card(_("Lantern"), WARES, 3, Gains(coins=2),
        _("Reorder your top 3 cards. Discard the third.")),
    "barrow": Card(_("Barrow"), WARES, 5, Gains(coins=1),
        _("Swap a card in hand for one up to 3 dearer.")),
    "scales": Card(_("Scales"), WARES, 5, Gains(coins=2), trigger=DAWN,
        text=_("You may discard a card for 3 coins.")),
    "gavel": Card(_("Gavel"), WARES, 6, Gains(coins=4),
        _("One rival may pay you 2 cogs for 3 ribbons.")),
    "wagon": Card(_("Wagon"), WARES, 7, Gains(coins=3, cogs=1, cards=1)),

    "juggler": Card(_("Juggler"), SIDESHOW, 4, Gains(cards=1),
        _("Choose 1 coin or 1 cog.")),
    "monkey": Card(_("Monkey"), SIDESHOW, 3, Gains(coins=2),
        _("Rivals discard a card or lose a cog."), is_prank=True),
    "mirrors": Card(_("Mirror Maze"), SIDESHOW, 4, Gains(coins=1),
        _("Play a card from your hand twice.")),
    "rainmaker": Card(_("Rainmaker"), SIDESHOW, 5, Gains(coins=2, cogs=1),
        _("Rivals put a Mud on their deck."), is_prank=True),
    "organ": Card(_("Barrel Organ"), SIDESHOW, 6, trigger=EXHIBIT,
        text=_("+1 ribbon and +1 cog.")),
    "carousel": Card(_("Carousel"), SIDESHOW, 7, Gains(cards=2, ribbons=1)),
}
# fmt: on

STARTING_DECK = ("penny",) * 5 + ("spanner",) * 2 + ("goose",)

# The market's nine places, row by row. Each table gets one card of each pair.
PLACES = (
    *(("oil_can", "jack"), ("kettle", "lantern"), ("juggler", "monkey")),
    *(("weathervane", "lathe"), ("barrow", "scales"), ("mirrors", "rainmaker")),
    *(("cuckoo", "orrery"), ("gavel", "wagon"), ("organ", "carousel")),
)
FIRST_FAIR = (
    *("oil_can", "kettle", "monkey"),
    *("lathe", "barrow", "mirrors"),
    *("cuckoo", "wagon", "carousel"),
)

# These ask nothing and draw nothing, so one button plays them all.
BASICS = ("penny", "spanner", "goose", "mud", "jack", "orrery")

HAND_SIZE = 5
SMALLEST_HAND_TO_PRANK = 4
COG, COG_PRICE = "cog", 3  # bought like a card
FIRST_FEE = 3
JUDGE_BONUS = 2
CUP, SHARED_CUP = 4, 2
