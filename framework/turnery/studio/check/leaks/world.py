"""What the leak detectors share: a game's secrets, and a safe way to try impossible positions."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from turnery.engine.match import Match, Step
from turnery.engine.position import Saved
from turnery.modules.time_limit import Overdue, time_limit
from turnery.studio.check.leaks.changes import (
    Change,
    Draws,
    Precedents,
    fingerprint,
    rewritten,
    swaps,
    with_bent_chance,
)
from turnery.studio.check.leaks.outcomes import Outcome
from turnery.studio.check.leaks.search import Quiet, Trial, Verdict
from turnery.studio.check.leaks.secrets import Secret, secrets_in
from turnery.studio.check.play import Attempt, Play
from turnery.studio.check.source import Source

_OTHER_GAMES = 4
_MOVES_OF_OTHER_GAMES = 12
_STATES_FOR_PRECEDENTS = 60
_SECONDS_PER_MOVE = 1.0
_MOST_OVERDUE = 3


class World:
    """One played game, and the games that a viewer could not tell from it."""

    def __init__(self, source: Source, play: Play) -> None:
        self.source, self.play, self.rules = source, play, play.module.rules
        self.chance = play.case.chance("leaks")
        self._overdue = 0
        sampled = play.sample(_STATES_FOR_PRECEDENTS, "precedents")
        secrets = [secret for step in sampled for secret in self.secrets(step.state, None)]
        self.has_secrets = bool(secrets)
        if not all(secret.is_card for secret in secrets):
            # What is drawn once per game has only one value in this game.
            for number in range(1, _OTHER_GAMES + 1):
                case = replace(play.case, seed=-play.case.seed * _OTHER_GAMES - number)
                for step in Play(play.module, case).run(stop_at=_MOVES_OF_OTHER_GAMES).steps:
                    secrets += self.secrets(step.state, None)
        self.has_free_text = source.find(r"\bFreeText\b", ".py") is not None
        given = [value for step in play.steps for value in step.args.values()]
        typed = {value for value in given if isinstance(value, str) and self.has_free_text}
        self.precedents = Precedents(secrets, typed)

    def secrets(self, state: Saved, viewer: int | None) -> list[Secret]:
        return secrets_in(self.rules, state, viewer) if state else []

    def state_changes(
        self, state: Saved, viewer: int | None, fixed: set[Hashable]
    ) -> list[list[Change]]:
        """Two lists of changes to try. Cards in `fixed` stay put: moving them would only mask."""
        secrets = self.secrets(state, viewer)
        cards = [each for each in secrets if each.is_card and fingerprint(each.value) not in fixed]
        return [swaps(cards, self.chance), self.precedents.replacements(secrets, self.chance)]

    def redo(self, attempt: Attempt, changes: list[Change]) -> tuple[Match, Step]:
        state = rewritten(self.play.state_at(attempt.version), changes)
        bends = any(not change.writes for change in changes)
        rules = with_bent_chance(self.rules, changes, Draws()) if bends else None
        return self.play.redo(attempt, state, rules)

    def outcome(self, step: Step) -> Outcome:
        """A step as it really went."""
        play, attempt = self.play, self.play.attempt(step)
        before, again = play.state_at(attempt.version), partial(play.redo, attempt)
        return Outcome(attempt, [], before, play.load(step.version), step, again)

    def twin(self, attempt: Attempt, changes: list[Change]) -> Outcome:
        before = rewritten(self.play.state_at(attempt.version), changes)
        again = partial(self.redo, attempt, changes)
        return Outcome(attempt, changes, before, *again(), again)

    def draws(self, step: Step) -> Draws:
        draws, attempt = Draws(), self.play.attempt(step)
        if step.state["random"] != self.play.state_at(attempt.version).get("random", 0):
            self.play.redo(attempt, rules=with_bent_chance(self.rules, [], draws))
        return draws

    def tolerant(self, trial: Callable[[list[Change]], Verdict], moves: int = 1) -> Trial:
        """Rules need not cope with a position that cannot arise: if they fail, nothing is shown."""

        def attempt(changes: list[Change]) -> Verdict:
            if self._overdue >= _MOST_OVERDUE:
                return Quiet.SAME
            try:
                with time_limit(_SECONDS_PER_MOVE * moves):
                    return trial(changes)
            except Overdue:
                self._overdue += 1
            except Exception:
                pass
            return Quiet.MASKED

        return attempt


def described(changes: list[Change]) -> str:
    more = f", with {len(changes) - 1} more such changes," if len(changes) > 1 else ""
    return changes[0].text + more
