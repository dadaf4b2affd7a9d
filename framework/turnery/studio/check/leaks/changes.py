"""Small changes to what is hidden: in a stored state, or in the chance that a move draws."""

import random
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, MutableSequence, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from turnery.engine.codec.types import MEMBER_KEY
from turnery.engine.piece import Piece
from turnery.engine.position import Saved
from turnery.engine.random import Random
from turnery.engine.setup import Rules
from turnery.engine.subclasses import TYPE_KEY
from turnery.engine.visibility import export
from turnery.studio.check.difference import brief
from turnery.studio.check.leaks.annotations import Path
from turnery.studio.check.leaks.secrets import Secret

_MOST_REDRAWS = 8


@dataclass(frozen=True)
class Change:
    """Any selection from a list of changes can be applied, so a search can halve the list."""

    text: str
    writes: tuple[tuple[Path, Any], ...] = ()
    shuffle_swap: tuple[int, int, int] | None = None
    """The random counter at which a shuffle starts, and two places to swap after it."""
    redraw: tuple[int, int] | None = None
    """The random counter of a single draw, and what it gives instead."""
    secrets: tuple[Secret, ...] = ()
    """Those that it writes to."""
    swapped: tuple[Any, Any] | None = None
    """The two cards that change places in a shuffle."""


def rewritten(state: Saved, changes: Iterable[Change]) -> Saved:
    for change in changes:
        for path, value in change.writes:
            state = _with(state, path, value)
    return state


def _with(data: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    copy = data.copy()
    copy[path[0]] = _with(data[path[0]], path[1:], value)
    return copy


def fingerprint(value: Any) -> Hashable:
    """Equal for a card in the stored state, in a view and in a move."""
    if isinstance(value, dict):
        value = list(value.values())
    return tuple(map(fingerprint, value)) if isinstance(value, list) else value


def _pairs(values: Sequence[Any], chance: random.Random | None) -> list[tuple[int, int]]:
    """The places of unequal values, two by two: at random, or else as neighbours from the end."""
    places = list(range(len(values)))
    if chance:
        chance.shuffle(places)
    pairs = []
    while places:
        one = places.pop()
        other = next((each for each in reversed(places) if values[each] != values[one]), None)
        if other is not None:
            places.remove(other)
            pairs.append((one, other))
    return pairs


def swaps(cards: Iterable[Secret], chance: random.Random | None) -> list[Change]:
    """Hidden cards change places with others of their kind, so none is made or lost."""
    kinds: dict[Any, list[Secret]] = defaultdict(list)
    for card in cards:
        kinds[card.kind].append(card)
    return [
        Change(
            f"swapping {one} ({brief(one.value)}) with {other} ({brief(other.value)})",
            ((one.path, other.value), (other.path, one.value)),
            secrets=(one, other),
        )
        for alike in kinds.values()
        for first, second in _pairs([card.value for card in alike], chance)
        for one, other in [(alike[first], alike[second])]
    ]


def retyped(text: str) -> str:
    """Another text of the same length."""
    return ("y" if text.startswith("x") else "x") + text[1:]


class Precedents:
    """The values that each lone secret has had in real games: others that it could have now."""

    def __init__(self, secrets: Iterable[Secret], typed: Container[str]) -> None:
        self._values: dict[Path, dict[Hashable, Any]] = defaultdict(dict)
        for secret in secrets:
            if not secret.is_card:
                self._values[secret.field][fingerprint(secret.value)] = secret.value
        for values in self._values.values():
            texts = [value for value in values.values() if value and isinstance(value, str)]
            if len(texts) == 1 and texts[0] in typed:  # free text with a single example
                values[retyped(texts[0])] = retyped(texts[0])

    def replacements(self, secrets: Iterable[Secret], chance: random.Random) -> list[Change]:
        changes, outer = [], ()
        for secret in secrets:
            inside_replaced = outer and secret.path[: len(outer)] == outer
            if not secret.is_card and not inside_replaced and (others := self._others(secret)):
                value, outer = chance.choice(others), secret.path
                text = f"changing {secret} from {brief(secret.value)} to {brief(value)}"
                changes.append(Change(text, ((secret.path, value),), secrets=(secret,)))
        return changes

    def _others(self, secret: Secret) -> list[Any]:
        """Whether a choice has been made, and how many cards there are, is taken to be known."""
        seen = self._values[secret.field].values()
        is_either_or = len(seen) == 2 and isinstance(secret.value, int)
        return [
            value
            for value in seen
            if value != secret.value
            and (_shape(value) == _shape(secret.value) or _kind(value) != _kind(secret.value))
            and (is_either_or or bool(value) == bool(secret.value))
        ]


def _kind(value: Any) -> Any:
    """Which subclass a record is, or which member of a union, is as secret as what it holds."""
    return value.get(TYPE_KEY, value.get(MEMBER_KEY)) if isinstance(value, dict) else None


def _shape(value: Any) -> Any:
    if isinstance(value, dict):
        value = False if "$english" in value else list(value.values())
    return list(map(_shape, value)) if isinstance(value, list) else value is None


@dataclass
class Draws:
    """What a move took from the random generator, by the generator's counter."""

    shuffles: dict[int, list[Any]] = field(default_factory=dict)
    singles: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The value, and the number of values that it could have had."""

    def reshuffles(self, movable: Any, chance: random.Random | None) -> list[Change]:
        changes = []
        for start, cards in self.shuffles.items():
            free = [place for place, card in enumerate(cards) if movable(card)]
            for first, second in _pairs([cards[place] for place in free], chance):
                one, other = free[first], free[second]
                text = f"swapping {brief(cards[one])} with {brief(cards[other])} in the shuffle"
                changes.append(
                    Change(
                        text, shuffle_swap=(start, one, other), swapped=(cards[one], cards[other])
                    )
                )
        return changes

    def redraws(self, chance: random.Random) -> list[Change]:
        open_draws = [item for item in self.singles.items() if item[1][1] > 1]
        return [
            Change(
                "another result from self.random",
                redraw=(counter, (value + chance.randrange(1, bound)) % bound),
            )
            for counter, (value, bound) in chance.sample(
                open_draws, min(_MOST_REDRAWS, len(open_draws))
            )
        ]


def with_bent_chance(rules: Rules, changes: Sequence[Change], draws: Draws) -> Rules:
    """Rules whose generator follows `changes`, and notes in `draws` what is taken from it.

    Another seed would change everything at once, the cards that a viewer may see included.
    """
    redrawn = dict(change.redraw for change in changes if change.redraw)
    swapped = [change.shuffle_swap for change in changes if change.shuffle_swap]

    class Bent(Random):
        shuffling = False

        def _below(self, bound: int) -> int:
            value = super()._below(bound)
            if self.shuffling:
                return value
            draws.singles[self.counter] = value, bound
            return redrawn.get(self.counter, value) % bound

        def shuffle(self, items: MutableSequence[Any]) -> None:
            start, self.shuffling = self.counter, True
            super().shuffle(items)
            self.shuffling = False
            for counter, one, other in swapped:
                if counter == start:
                    items[one], items[other] = items[other], items[one]
            if not changes:
                draws.shuffles[start] = list(map(_face, items))

    return replace(rules, random=Bent)


def _face(item: Any) -> Any:
    try:
        return export(item.face if isinstance(item, Piece) else item)
    except Exception:  # anything may be shuffled, not only what can be sent
        return repr(item)
