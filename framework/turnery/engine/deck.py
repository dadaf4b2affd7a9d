"""Piles, hands and rows of cards."""

from typing import TypeVar

from turnery.engine.random import Random
from turnery.engine.rules_error import RulesError

T = TypeVar("T")


class Deck(list[T]):
    """A list of cards with the top one first. Viewers who may not see the cards get their number.

    Each location (draw pile, discard pile, a hand) is a field that holds a `Deck`.
    """

    __slots__ = ()

    def shuffle(self, random: Random) -> None:
        random.shuffle(self)

    def draw(self) -> T:
        """Take the top card."""
        if not self:
            raise RulesError("cannot draw from an empty deck: test `if deck:` or reshuffle first")
        return self.pop(0)

    def draw_many(self, count: int) -> list[T]:
        """Take the top `count` cards."""
        if count > len(self):
            raise RulesError(f"cannot draw {count} cards from a deck of {len(self)}")
        return [self.pop(0) for _ in range(count)]

    def deal(self, count: int, *hands: list[T]) -> None:
        """Give `count` cards to each hand, one at a time round the table."""
        for turn, card in enumerate(self.draw_many(count * len(hands))):
            hands[turn % len(hands)].append(card)

    def put(self, card: T) -> None:
        """Lay a card on top. `append` puts it at the bottom."""
        self.insert(0, card)

    def move(self, card: T, to: list[T]) -> None:
        """Take `card` out and lay it on top of `to`."""
        if card not in self:
            raise RulesError(f"cannot move {card!r}: it is not in this deck")
        self.remove(card)
        to.insert(0, card)

    def move_all(self, to: list[T]) -> None:
        """Lay all cards on top of `to`, in their order."""
        to[:0] = self.draw_many(len(self))

    def reshuffle(self, discards: list[T], random: Random, keep: int = 0) -> None:
        """Shuffle `discards`, all but the top `keep`, and put them under this deck."""
        returned = discards[keep:]
        del discards[keep:]
        random.shuffle(returned)
        self.extend(returned)

    def __repr__(self) -> str:
        return f"Deck({super().__repr__()})"
