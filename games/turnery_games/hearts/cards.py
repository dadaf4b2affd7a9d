"""The 52 cards. A card is its rank and its suit, as in "QS" or "TH"."""

from collections.abc import Iterable

RANKS = "23456789TJQKA"
SUITS = "CDHS"
CARDS = [rank + suit for rank in RANKS for suit in SUITS]
ORDER = {card: place for place, card in enumerate(CARDS)}

OPENING_CARD = "2C"
QUEEN = "QS"
JACK = "JD"

PENALTIES = {rank + "H": 1 for rank in RANKS} | {QUEEN: 13}
ALL_POINTS = 26
JACK_BONUS = -10


def suit(card: str) -> str:
    return card[1]


def of_suit(cards: Iterable[str], wanted: str) -> list[str]:
    return [card for card in cards if card[1] == wanted]


def in_order(cards: Iterable[str]) -> list[str]:
    """By rank, then by suit."""
    return sorted(cards, key=ORDER.__getitem__)


def penalty(cards: Iterable[str]) -> int:
    return sum(PENALTIES.get(card, 0) for card in cards)


def winning_card(trick: list[str]) -> str:
    """The highest card of the suit led."""
    return in_order(of_suit(trick, suit(trick[0])))[-1]
