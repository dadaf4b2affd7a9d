"""Tells real secrets from choices, rolls and unmarked counters that anyone can follow."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any

from turnery.engine.match import Step
from turnery.engine.position import Saved
from turnery.studio.check.difference import first_difference
from turnery.studio.check.leaks.annotations import Path
from turnery.studio.check.leaks.changes import Change, fingerprint
from turnery.studio.check.leaks.choices import other_choices, outline
from turnery.studio.check.leaks.observing import values_in
from turnery.studio.check.leaks.outcomes import Outcome, Seen
from turnery.studio.check.leaks.search import Quiet, Verdict, search
from turnery.studio.check.leaks.secrets import Secret
from turnery.studio.check.leaks.world import World

_WRITES_TO_TRY = 8
_TRIALS = 24


class Concealment:
    """For one played game."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._is_secret: dict[str, bool] = {}

    def is_secret(self, secret: Secret) -> bool:
        """An unmarked field is one only if two games that look the same can differ in it."""
        if secret.is_declared:
            return True
        if secret.name not in self._is_secret:
            self._is_secret[secret.name] = False  # that it follows from itself proves nothing
            self._is_secret[secret.name] = self._is_written_unseen(secret.name)
        return self._is_secret[secret.name]

    def of_secrets(self, changes: list[Change]) -> list[Change]:
        return [change for change in changes if all(map(self.is_secret, change.secrets))]

    def _values(self, state: Saved, name: str) -> list[Any]:
        return [(s.path, s.value) for s in self._world.secrets(state, None) if s.name == name]

    def _is_written_unseen(self, name: str) -> bool:
        world, steps = self._world, self._world.play.steps
        # Without their paths, which change as a state moves up the stack.
        values = [[value for _, value in self._values(step.state, name)] for step in steps]
        writes = [
            s
            for s, old, new in zip(steps[1:], values, values[1:], strict=False)
            if new and old != new
        ]
        tried = world.play.case.chance(name).sample(writes, min(len(writes), _WRITES_TO_TRY))
        # If this game never wrote it, then what does is unknown.
        return not writes or any(self._varies_unseen(step, name) for step in (steps[0], *tried))

    def _varies_unseen(self, step: Step, name: str) -> bool:
        world = self._world
        real, value = Seen(world.outcome(step), None), self._values(step.state, name)

        def verdict(twin: Outcome) -> Verdict:
            difference = first_difference(value, self._values(twin.step.state, name))
            if difference and Seen(twin, None).everything != real.everything:
                return Quiet.MASKED
            return difference or Quiet.SAME

        if not all(isinstance(verdict(twin), Quiet) for twin in other_choices(world, step, True)):
            return True
        trial = world.tolerant(lambda changes: verdict(world.twin(real.outcome.attempt, changes)))
        draws = world.draws(step)
        for changes in (
            draws.reshuffles(lambda _card: True, world.chance),
            draws.redraws(world.chance),
            *world.state_changes(real.outcome.before, None, set()),
        ):
            others = [each for each in changes if all(s.name != name for s in each.secrets)]
            if search(others, trial, _TRIALS) and search(self.of_secrets(others), trial, _TRIALS):
                return True
        return False

    def is_kept(self, real: Outcome, twin: Outcome, viewer: int | None, steers: bool) -> bool:
        """Whether the choice or the draw in which two outcomes differ is itself hidden away.

        Otherwise it is made in the open, though hidden cards may move because of it.
        """
        ours, theirs = (self._world.secrets(each.step.state, viewer) for each in (real, twin))
        if ours == theirs:
            return False
        is_choice = real.attempt != twin.attempt
        is_alone = is_choice and len(real.before["prompts"]) == 1
        before = _lone(self._world.secrets(real.before, viewer))
        lone, other_lone = _lone(ours), _lone(theirs)
        for path, (secret, _value) in (lone | other_lone).items():
            old, one, other = (
                each.get(path, (None, None))[1] for each in (before, lone, other_lone)
            )
            # A counter that only one of them steps follows from the draw, and does not hold it.
            is_counter = old in (one, other) and (steers or type(old) is int)
            may_be_open = is_counter or (steers and is_alone)
            if one != other and (not may_be_open or self.is_secret(secret)):
                return True
        if steers and is_alone:
            ours, theirs = ([*filter(self.is_secret, each)] for each in (ours, theirs))
        piles, other_piles = _piles(ours), _piles(theirs)
        if piles == other_piles:
            return False
        same_chance = real.step.state["random"] == twin.step.state["random"]
        if is_choice:
            shapes = [(each.action, outline(each.args)) for each in (real.attempt, twin.attempt)]
            chosen = values_in(real.attempt.args) - values_in(twin.attempt.args)
            names_a_card = any(card in chosen for pile in piles.values() for card in pile)
            return shapes[0] == shapes[1] and (same_chance or names_a_card)
        if not twin.changes[0].redraw or _all_cards(piles) != _all_cards(other_piles):
            return True
        # A deal that starts from a player drawn by lot gives the same hands to other seats.
        same_hands = Counter(piles.values()) == Counter(other_piles.values())
        return same_chance and not (same_hands and real.match.active != twin.match.active)


def _lone(secrets: list[Secret]) -> dict[Path, tuple[Secret, Any]]:
    """What is hidden besides cards. Of a list that is no Deck, that is its length."""
    rows = {s.path[:depth] for s in secrets if s.is_card for depth in range(len(s.path))}
    return {
        secret.path: (secret, len(secret.value) if secret.path in rows else secret.value)
        for secret in secrets
        if not secret.is_card
    }


def _piles(secrets: list[Secret]) -> dict[Path, tuple[Hashable, ...]]:
    piles: dict[Path, tuple[Hashable, ...]] = defaultdict(tuple)
    for secret in secrets:
        if secret.is_card:
            piles[secret.path[:-1]] += (fingerprint(secret.value),)
    return piles


def _all_cards(piles: dict[Path, tuple[Hashable, ...]]) -> Counter[Hashable]:
    return Counter(card for pile in piles.values() for card in pile)
