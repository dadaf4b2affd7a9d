"""A bot that looks one move ahead, and takes each unknown card for an average one."""

from collections import Counter
from random import Random
from typing import Any

from .cards import CELLS, DECK, VALUES, decks_for, weights

View = dict[str, Any]
Choice = dict[str, Any]

PEEK = 1.5  # what it is worth to learn a card
IMPATIENCE = 0.5  # what an exchange costs for each turn already taken, so that rounds end
SAFETY = 0.4  # the share of a good card's worth that is at risk while it lies face down


class Outlook:
    """The table as one seat knows it."""

    def __init__(self, view: View) -> None:
        self.view, self.seat = view, view["seat"]
        self.grids: dict[int, dict[int, str]] = {
            player["seat"]: {
                int(c): card["face"] for c, card in player["grid"].items() if card["face"]
            }
            for player in view["players"]
        }
        self.unseen = Counter(DECK * decks_for(len(self.grids)))
        for cards in self.grids.values():
            self.unseen -= Counter(cards.values())
        self.mean = sum(VALUES[card] for card in self.unseen.elements()) / self.unseen.total()
        self._gains: dict[tuple[int, int, str | None], float] = {}

    def worth(self, cards: dict[int, str]) -> float:
        return sum(
            weight * (VALUES[cards[cell]] if cell in cards else self.mean)
            for cell, weight in weights(cards).items()
        )

    def gain(self, seat: int, cell: int, card: str | None) -> float:
        """What our lead gains if `card`, or an unknown one, lands in a cell."""
        if (seat, cell, card) not in self._gains:
            before = self.grids[seat]
            after = {other: before[other] for other in before if other != cell}
            if card:
                after[cell] = card
            share = 1 if seat == self.seat else -1 / (len(self.grids) - 1)
            self._gains[seat, cell, card] = share * (self.worth(after) - self.worth(before))
        return self._gains[seat, cell, card]

    def swap(self, cell: int, player: int, their_cell: int) -> float:
        given, taken = self.grids[self.seat].get(cell), self.grids[player].get(their_cell)
        gain = self.gain(self.seat, cell, taken) + self.gain(player, their_cell, given)
        return gain if taken else gain + PEEK

    def draw(self) -> float:
        """The mean, over the unseen cards, of the best place for each."""
        grid = self.view["players"][self.seat - 1]["grid"].values()
        cells = [cell for cell, card in zip(CELLS, grid, strict=True) if not card["face_up"]]
        total = sum(
            copies * max(self.gain(self.seat, cell, card) for cell in cells)
            for card, copies in self.unseen.items()
        )
        return total / self.unseen.total()

    def rate(self, move: Choice) -> float:
        view, args = self.view, move["args"]
        match move["action"]:
            case "flip" if self.grids[self.seat].get(args["cell"]) != "A10":
                return -SAFETY * self.gain(self.seat, args["cell"], None)
            case "flip":  # that would give the 10 away
                return self.gain(self.seat, args["cell"], None)
            case "exchange":
                turns_each: float = view["turn"] / len(self.grids)
                return self.swap(**args) - IMPATIENCE * turns_each
            case "draw":
                return self.draw()
            case "take_discard":
                return self.gain(self.seat, args["cell"], view["top_discard"]["face"])
            case "place":
                return self.gain(self.seat, args["cell"], view["drawn"]["face"])
            case "swap":
                return self.swap(**args)
            case "trade":
                return self.swap(view["args"]["cell"], **args)
            case "scrap":
                return self.gain(args["player"], args["their_cell"], None)
            case "plant":
                return self.gain(args["player"], args["their_cell"], view["drawn"]["face"])
        return 0


def choose_move(view: View, moves: list[Choice], random: Random) -> Choice:
    return max(random.sample(moves, len(moves)), key=Outlook(view).rate)
