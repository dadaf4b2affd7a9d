"""Leaks from making a move: its notifications, its pauses, and where the game goes next."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Step
from turnery.engine.position import Saved
from turnery.studio.check.difference import Difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.branches import first_fork
from turnery.studio.check.leaks.changes import Change, Draws, fingerprint
from turnery.studio.check.leaks.choices import outline
from turnery.studio.check.leaks.concealment import Concealment
from turnery.studio.check.leaks.course import go_on, is_of_course, judge
from turnery.studio.check.leaks.explaining import leak
from turnery.studio.check.leaks.observing import values_in
from turnery.studio.check.leaks.outcomes import Outcome, Seen
from turnery.studio.check.leaks.search import Quiet, Verdict, search
from turnery.studio.check.leaks.secrets import states_in
from turnery.studio.check.leaks.world import World, described

_LATER_MOVES = 12
_TWINS_TO_PLAY_ON = 2


class MoveLeaks:
    """One step, as one viewer got it and as they would have got it had a secret been different."""

    def __init__(
        self, world: World, concealment: Concealment, step: Step, viewer: int | None
    ) -> None:
        self.world, self.concealment, self.step, self.viewer = world, concealment, step, viewer
        self.real = Seen(world.outcome(step), viewer)
        self.attempt = self.real.outcome.attempt
        known = values_in(world.play.load(self.attempt.version).view(viewer) if step.seat else {})
        learned = [values_in(view) - known for view in self.real.views]
        self.shown = set(values_in([self.real.marked, step.args])).union(*learned)
        self._unnoticed: list[Outcome] = []

    def of_state(self) -> Iterator[Finding]:
        def trial(changes: list[Change]) -> Verdict:
            verdict = self._judge(self.world.twin(self.attempt, changes))
            if isinstance(verdict, Difference) and self._causes(changes, verdict) != changes:
                return trial(self._causes(changes, verdict))
            return verdict

        for changes in self.world.state_changes(self.real.outcome.before, self.viewer, self.shown):
            if found := search(changes, self.world.tolerant(trial)):
                yield self._finding(self.world.twin(self.attempt, self._causes(*found)), found[1])

    def _causes(self, changes: list[Change], difference: Difference) -> list[Change]:
        """What anyone could work out may steer the game. A state's field may be told as well."""
        return [
            change
            for change in changes
            if not (is_of_course(difference) or any(each.in_state for each in change.secrets))
            or self.concealment.of_secrets([change])
        ]

    def of_chance(self, draws: Draws) -> Iterator[Finding]:
        def trial(changes: list[Change]) -> Verdict:
            return self._judge_if_kept(self.world.twin(self.attempt, changes))

        chance = self.world.chance
        reshuffles = draws.reshuffles(lambda card: fingerprint(card) not in self.shown, chance)
        for changes in (reshuffles, draws.redraws(chance)):
            found = search(changes, self.world.tolerant(trial))
            # With two changes, one could be the secret and the other what the log shows.
            if found and len(found[0]) == 1:
                yield self._finding(self.world.twin(self.attempt, found[0]), found[1])

    def of_choice(self, others: list[Outcome]) -> Iterator[Finding]:
        for twin in others if self.viewer != self.step.seat else ():
            if isinstance(verdict := self._judge_if_kept(twin), Difference):
                yield self._finding(twin, verdict)

    def of_later_moves(self) -> Iterator[Finding]:
        """No change to a position varies its sizes or its stack, so twins that do play on."""
        twins = [twin for twin in self._unnoticed if self._has_other_outline(twin)]
        for origin in map(self._narrowed, twins[-_TWINS_TO_PLAY_ON:]):
            if self.concealment.of_secrets(origin.changes) == origin.changes:
                yield from self._played_on(origin)

    def _narrowed(self, twin: Outcome) -> Outcome:
        """The fewer cards have moved, the more of the real moves are open to it."""
        middle = len(twin.changes) // 2
        for half in (twin.changes[:middle], twin.changes[middle:]) if middle else ():
            with suppress(Refusal, GameFault):
                other = self.world.twin(self.attempt, half)
                if self._has_other_outline(other) and self._judge(other) is Quiet.SAME:
                    return self._narrowed(other)
        return twin

    def _played_on(self, origin: Outcome) -> Iterator[Finding]:
        world, match = self.world, origin.match
        for step in world.play.steps[self.step.version :][:_LATER_MOVES]:
            try:
                twin = Seen(go_on(match, world.play.attempt(step)), self.viewer)
                real = Seen(world.outcome(step), self.viewer)
                verdict = judge(world, real, twin)
            except Exception:  # the move is not open to the twin, or its position is impossible
                return
            if isinstance(verdict, Difference) and is_of_course(verdict):
                cause = f"{self._cause(origin)} at the earlier {self.attempt}"
                fork = first_fork(world.source, self.real.outcome, origin)
                yield leak(world, cause, real, twin, verdict, fork)
            if verdict is not Quiet.SAME:
                return
            match = twin.outcome.match

    def _has_other_outline(self, twin: Outcome) -> bool:
        return self._outline(twin.step.state) != self._real_outline

    @cached_property
    def _real_outline(self) -> object:
        return self._outline(self.step.state)

    def _outline(self, state: Saved) -> object:
        secrets = self.world.secrets(state, self.viewer)
        return (
            {s.path: (outline(s.value), bool(s.value)) for s in secrets if not s.is_card},
            [(s.seat, s.name, s.data.get("fields", {}).get("player")) for s in states_in(state)],
            state.get("private"),
        )

    def _judge(self, twin: Outcome) -> Verdict:
        verdict = judge(self.world, self.real, Seen(twin, self.viewer))
        if verdict is Quiet.SAME:
            self._unnoticed.append(twin)
        return verdict

    def _judge_if_kept(self, twin: Outcome) -> Verdict:
        """A roll or a choice that is not hidden away is no secret, and anything may follow it."""
        verdict = self._judge(twin)
        if isinstance(verdict, Difference):
            steers = is_of_course(verdict)
            if not self.concealment.is_kept(self.real.outcome, twin, self.viewer, steers):
                return Quiet.MASKED
        return verdict

    def _cause(self, twin: Outcome) -> str:
        return described(twin.changes) if twin.changes else f"choosing {twin.attempt} instead"

    def _finding(self, twin: Outcome, difference: Difference) -> Finding:
        return leak(self.world, self._cause(twin), self.real, Seen(twin, self.viewer), difference)
