"""Leaks from making a move: its notifications and pauses, its refusal, and taking it back."""

from collections.abc import Iterator

from turnery.engine.errors import GameFault, Refusal, UserError
from turnery.engine.marks import noting_reveals
from turnery.engine.match import Step
from turnery.modules.module import blame
from turnery.studio.check.difference import Difference, first_difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.changes import Change, Draws, fingerprint, rewritten
from turnery.studio.check.leaks.choices import outline
from turnery.studio.check.leaks.concealment import Concealment
from turnery.studio.check.leaks.course import go_on, is_of_course, judge
from turnery.studio.check.leaks.explaining import leak
from turnery.studio.check.leaks.observing import Observation, refusal_in_action, values_in
from turnery.studio.check.leaks.outcomes import Outcome, Seen
from turnery.studio.check.leaks.search import Quiet, Verdict, search
from turnery.studio.check.leaks.world import World, described
from turnery.studio.check.play import Attempt
from turnery.studio.check.repeatable import where_of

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
            if (
                is_of_course(verdict)
                and (secret := self.concealment.of_secrets(changes)) != changes
            ):
                return trial(secret) if secret else Quiet.SAME
            return verdict

        for changes in self.world.state_changes(self.real.outcome.before, self.viewer, self.shown):
            if found := search(changes, self.world.tolerant(trial)):
                steers = is_of_course(found[1])
                cause = self.concealment.of_secrets(found[0]) if steers else found[0]
                yield self._finding(self.world.twin(self.attempt, cause), found[1])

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
        """No change to a position varies its sizes, so twins that do differ in them play on."""
        world, play = self.world, self.world.play
        real = self._outline(self.real.outcome)
        twins = [
            twin
            for twin in self._unnoticed
            if self._outline(twin) != real
            and self.concealment.of_secrets(twin.changes) == twin.changes
        ]
        for origin in twins[-_TWINS_TO_PLAY_ON:]:
            match = origin.match
            for step in play.steps[self.step.version :][:_LATER_MOVES]:
                try:
                    twin = Seen(go_on(match, play.attempt(step)), self.viewer)
                    seen = Seen(world.outcome(step), self.viewer)
                    verdict = judge(world, seen, twin)
                except Exception:  # the move is not open to the twin, or its position is impossible
                    break
                if isinstance(verdict, Difference) and is_of_course(verdict):
                    cause = f"{self._cause(origin)} at the earlier {self.attempt}"
                    yield leak(world, cause, seen, twin, verdict)
                if verdict is not Quiet.SAME:
                    break
                match = twin.outcome.match

    def _outline(self, outcome: Outcome) -> object:
        secrets = self.world.secrets(outcome.step.state, self.viewer)
        return {s.path: (outline(s.value), bool(s.value)) for s in secrets if not s.is_card}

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


def refusal_leaks(world: World, attempt: Attempt) -> Iterator[Finding]:
    """A refusal costs nothing, so one that depends on a secret lets a player probe for it."""
    errors: list[UserError] = []

    def answer(changes: list[Change]) -> Observation:
        said = "accepted"
        with noting_reveals() as tests:
            try:
                world.redo(attempt, changes)
            except Refusal as refusal:
                if not (error := refusal_in_action(refusal, attempt.seat)):
                    raise
                errors.append(error)
                said = str(refusal)
        return Observation(tests, {"answer": said})

    def differs(changes: list[Change]) -> Verdict:
        other = answer(changes)
        # What an accepted move goes on to reveal does not excuse that another is refused.
        if any(a != b for a, b in zip(real.entitled, other.entitled, strict=False)):
            return Quiet.MASKED
        return first_difference(real.rest["answer"], other.rest["answer"]) or Quiet.SAME

    try:
        real = answer([])
    except (Refusal, GameFault):
        return
    trial = world.tolerant(differs)
    for changes in world.state_changes(world.play.state_at(attempt.version), attempt.seat, set()):
        if found := search(changes, trial):
            yield Finding(
                "leak",
                blame(errors[-1], world.source.folder) or str(world.source.folder / "game.py"),
                f"{described(found[0])} changes the answer to {attempt} {found[1]}",
                "Refuse only for what the player can see. Otherwise accept the move and let it "
                "fail in the game, or mark the test that decides it: `if reveal(...):`.",
                world.play,
                attempt.version,
            )


def undo_leaks(world: World, step: Step) -> Iterator[Finding]:
    """A move that can be taken back must not have shown its player anything, marked or not."""
    attempt = world.play.attempt(step)

    def shown(changes: list[Change]) -> object:
        return Seen(world.twin(attempt, changes), step.seat).everything

    real, before = shown([]), world.play.load(attempt.version)
    known = before.view(step.seat)

    def trial(changes: list[Change]) -> Verdict:
        altered = world.play.load(attempt.version, rewritten(before.state, changes))
        if altered.view(step.seat) != known:
            return Quiet.MASKED
        return first_difference(real, shown(changes)) or Quiet.SAME

    for changes in world.state_changes(before.state, step.seat, set(values_in(known))):
        if found := search(changes, world.tolerant(trial)):
            yield Finding(
                "undo",
                where_of(world.source, world.play, step),
                f"{attempt} can be undone, though it shows a secret: {described(found[0])} "
                f"changes what the player sees {found[1]._replace(path=())}",
                "Call self.game.undo_savepoint() where the secret is shown.",
                world.play,
                step.version,
            )
