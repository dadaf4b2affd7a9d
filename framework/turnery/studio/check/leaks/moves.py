"""Leaks from making a move: its notifications and pauses, its refusal, and taking it back."""

from collections.abc import Iterator

from turnery.engine.errors import GameFault, Refusal, UserError
from turnery.engine.match import Match, Step
from turnery.engine.notify import Notifier
from turnery.modules.module import blame
from turnery.studio.check.difference import Difference, first_difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.changes import Change, Draws, fingerprint, rewritten
from turnery.studio.check.leaks.choices import Outcome
from turnery.studio.check.leaks.locating import callers
from turnery.studio.check.leaks.observing import observe_step, refusal_in_action, values_in
from turnery.studio.check.leaks.search import Quiet, Verdict, compare, search
from turnery.studio.check.leaks.world import World, described
from turnery.studio.check.play import Attempt, viewer_name
from turnery.studio.check.repeatable import where_of

_MARK_IT = (
    "Send it only to those who may know, with private(value, player). If it is meant to show, "
    "wrap it in reveal(value); if the field is no secret, mark it Public."
)


class MoveLeaks:
    """One step, as one viewer got it and as they would have got it had a secret been different."""

    def __init__(self, world: World, step: Step, viewer: int | None) -> None:
        self.world, self.step, self.viewer = world, step, viewer
        self.attempt = world.play.attempt(step)
        self.real = observe_step(world.play.load(step.version), step, viewer)
        known = world.play.load(self.attempt.version).view(viewer) if step.seat else {}
        views, marked = self.real.entitled
        learned = [values_in(view) - values_in(known) for view in views]
        self.shown = set(values_in([marked, step.args])).union(*learned)

    def of_state(self) -> Iterator[Finding]:
        def trial(changes: list[Change]) -> Verdict:
            match, step = self.world.redo(self.attempt, changes)
            return compare(self.real, observe_step(match, step, self.viewer))

        before = self.world.play.state_at(self.attempt.version)
        for changes in self.world.state_changes(before, self.viewer, self.shown):
            if found := search(changes, self.world.tolerant(trial)):
                yield self._finding(described(found[0]), found[1], self.attempt, found[0])

    def of_chance(self, draws: Draws) -> Iterator[Finding]:
        def trial(changes: list[Change]) -> Verdict:
            return self._compare_outcome(*self.world.redo(self.attempt, changes))

        chance = self.world.chance
        reshuffles = draws.reshuffles(lambda card: fingerprint(card) not in self.shown, chance)
        for changes in (reshuffles, draws.redraws(chance)):
            found = search(changes, self.world.tolerant(trial))
            # With two changes, one could be the secret and the other what the log shows.
            if found and len(found[0]) == 1:
                yield self._finding(described(found[0]), found[1], self.attempt, found[0])

    def of_choice(self, others: list[Outcome]) -> Iterator[Finding]:
        for attempt, match, step in others if self.viewer != self.step.seat else ():
            if isinstance(verdict := self._compare_outcome(match, step), Difference):
                yield self._finding(f"choosing {attempt} instead", verdict, attempt, [])

    def _compare_outcome(self, match: Match, step: Step) -> Verdict:
        """A roll or a choice that leaves nothing hidden behind is no secret, and may be told."""
        verdict = compare(self.real, observe_step(match, step, self.viewer))
        if isinstance(verdict, Difference):
            secrets = self.world.secrets
            if secrets(step.state, self.viewer) == secrets(self.step.state, self.viewer):
                return Quiet.SAME
        return verdict

    def _finding(
        self, cause: str, difference: Difference, other: Attempt, changes: list[Change]
    ) -> Finding:
        who, (part, index, *inner) = viewer_name(self.viewer), difference.path
        if part == "log":
            shown = difference._replace(path=tuple(inner))
            effect = f"a notification that {who} gets ({shown})"
        else:
            effect = f"the pauses that {who} sits through ({difference._replace(path=())})"
        lines = self._lines(part, self.attempt, [])
        other_lines = self._lines(part, other, changes)
        lines = other_lines if len(other_lines) > len(lines) else lines
        where = lines[index] or where_of(self.world.source, self.world.play, self.step)
        why = f"at {self.attempt}, {cause} changes {effect}, though their view stays the same"
        fix = _MARK_IT if part == "log" else "Pause in the same way whatever is hidden."
        return Finding("leak", where, why, fix, self.world.play, self.step.version)

    def _lines(self, part: str, attempt: Attempt, changes: list[Change]) -> list[str]:
        """The line behind each notification that the viewer gets, or behind each pause."""
        steps: list[Step] = []
        code = (Notifier.all if part == "log" else Notifier.pause).__code__
        calls = callers(
            self.world.source, code, lambda: steps.append(self.world.redo(attempt, changes)[1])
        )
        events = steps[0].notifications if part == "log" else steps[0].frames
        return [
            where
            for (where, _), event in zip(calls, events, strict=True)
            if event.get("to", self.viewer) == self.viewer
        ]


def refusal_leaks(world: World, attempt: Attempt) -> Iterator[Finding]:
    """A refusal costs nothing, so one that depends on a secret lets a player probe for it."""
    errors: list[UserError] = []

    def answer(changes: list[Change]) -> str:
        try:
            world.redo(attempt, changes)
        except Refusal as refusal:
            if not (error := refusal_in_action(refusal, attempt.seat)):
                raise
            errors.append(error)
            return str(refusal)
        return "accepted"

    try:
        real = answer([])
    except (Refusal, GameFault):
        return
    trial = world.tolerant(lambda changes: first_difference(real, answer(changes)) or Quiet.SAME)
    for changes in world.state_changes(world.play.state_at(attempt.version), attempt.seat, set()):
        if found := search(changes, trial):
            yield Finding(
                "leak",
                blame(errors[-1], world.source.folder) or str(world.source.folder / "game.py"),
                f"{described(found[0])} changes the answer to {attempt} {found[1]}",
                "Refuse only for what the player can see. Otherwise accept the move and let it "
                "fail in the game, or wrap the secret in reveal(...) within the text.",
                world.play,
                attempt.version,
            )


def undo_leaks(world: World, step: Step) -> Iterator[Finding]:
    """A move that can be taken back must not have shown its player anything, marked or not."""
    attempt = world.play.attempt(step)

    def shown(changes: list[Change]) -> object:
        return observe_step(*world.redo(attempt, changes), step.seat).entitled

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
