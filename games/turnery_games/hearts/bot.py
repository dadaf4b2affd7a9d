"""A careful player: it sheds dangerous cards, ducks when it can, and counts what has gone."""

from random import Random
from typing import Any

from .cards import CARDS, JACK, ORDER, QUEEN, RANKS, in_order, of_suit, penalty, suit, winning_card
from .game import JACK_OF_DIAMONDS, VARIANT

HARD = "search"


def choose_move(
    view: dict[str, Any], moves: list[dict[str, Any]], random: Random
) -> dict[str, Any]:
    hand = view["players"][view["seat"] - 1]["hand"]["cards"]
    trick = view["trick"]["cards"] if view["trick"] else []
    seen = {*hand, *trick, *(card for past in view["past_tricks"] for card in past["cards"])}
    unseen = [card for card in CARDS if card not in seen]
    danger = {card: danger_of(card, hand, unseen) for card in hand}
    wants_jack = view["options"][JACK_OF_DIAMONDS] == VARIANT
    if wants_jack and JACK in hand:
        danger[JACK] = -1

    if view["state"] == "PassCards":
        return max(moves, key=lambda move: sum(danger[card] for card in move["args"]["cards"]))
    legal = in_order(move["args"]["card"] for move in moves)
    if not trick:
        card = min(legal, key=lambda card: lead_risk(card, hand, unseen))
    elif suit(legal[0]) != suit(trick[0]):
        card = max(legal, key=danger.__getitem__)
    elif wants_jack and JACK in trick and winning_card([*trick, legal[-1]]) == legal[-1]:
        card = legal[-1]
    else:
        card = follow(legal, trick, unseen)
    return {"action": "play", "args": {"card": card}}


def catches_queen(card: str, unseen: list[str]) -> bool:
    return card in ("KS", "AS") and QUEEN in unseen


def chance_to_win(card: str, unseen: list[str]) -> float:
    """The share of the suit's unseen cards that `card` beats."""
    rivals = of_suit(unseen, suit(card))
    return sum(ORDER[rival] < ORDER[card] for rival in rivals) / len(rivals) if rivals else 1


def danger_of(card: str, hand: list[str], unseen: list[str]) -> float:
    """How glad we would be to lose `card`. High cards are worst in a short suit."""
    if card == QUEEN:
        return 10
    if catches_queen(card, unseen):
        return 5
    if suit(card) == "S" and (QUEEN in hand or QUEEN in unseen):
        return 0  # low spades keep the queen away
    shortness = 1 / len(of_suit(hand, suit(card)))
    return chance_to_win(card, unseen) * (1.3 if suit(card) == "H" else 1) + shortness / 2


def lead_risk(card: str, hand: list[str], unseen: list[str]) -> float:
    """Low cards are safe leads; low spades also drive out the queen."""
    risk = chance_to_win(card, unseen) + RANKS.index(card[0]) / 100
    if card == QUEEN or catches_queen(card, unseen):
        return risk + 5
    if suit(card) == "S" and QUEEN in hand:
        return risk + 0.5
    if suit(card) == "S" and QUEEN in unseen:
        return risk - 0.3
    return risk


def follow(legal: list[str], trick: list[str], unseen: list[str]) -> str:
    """Duck as high as possible, unless the trick looks free: then spend a high card on it."""
    ducks = [card for card in legal if winning_card([*trick, card]) != card]
    if QUEEN in ducks:
        return QUEEN
    is_last = len(trick) == 3
    others = [card for card in legal if card != QUEEN] or legal
    safe = [card for card in others if is_last or not catches_queen(card, unseen)]
    all_should_follow = suit(trick[0]) != "H" and len(of_suit(unseen, suit(trick[0]))) >= 7
    if safe and not penalty(trick) and (is_last or all_should_follow):
        return safe[-1]
    if ducks:
        return ducks[-1]
    return others[-1] if is_last else others[0]
