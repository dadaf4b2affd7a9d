"""How cards and passing are named and shown."""

from turnery import _

from .cards import RANKS

RANK_NAMES = {rank: rank for rank in "23456789"} | {
    "T": "10",
    "J": _("Jack"),
    "Q": _("Queen"),
    "K": _("King"),
    "A": _("Ace"),
}
SUIT_NAMES = {"C": _("clubs"), "D": _("diamonds"), "H": _("hearts"), "S": _("spades")}
SUIT_SPRITES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

# By the number of seats that the cards travel clockwise.
DIRECTIONS = {1: _("to the left"), 2: _("across"), 3: _("to the right")}

MATERIAL = {
    "ranks": RANK_NAMES,
    "suits": SUIT_NAMES,
    "sprites": SUIT_SPRITES,
    "by_suit": [rank + suit for suit in "CDSH" for rank in RANKS],
}
