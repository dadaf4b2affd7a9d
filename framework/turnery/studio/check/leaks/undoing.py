"""A move that can be taken back though it has shown its player a secret."""

from collections.abc import Iterator

from turnery.engine.match import Step
from turnery.engine.stack import EVERYONE
from turnery.studio.check.difference import first_difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.changes import Change, rewritten
from turnery.studio.check.leaks.observing import values_in
from turnery.studio.check.leaks.outcomes import Seen
from turnery.studio.check.leaks.search import Quiet, Verdict, search
from turnery.studio.check.leaks.secrets import states_in
from turnery.studio.check.leaks.world import World, described
from turnery.studio.check.repeatable import where_of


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

    # A state that the player's own open move made holds nothing new for them.
    own = [
        s.path for s in states_in(before.state) if s.data.get("known_to") in (step.seat, EVERYONE)
    ]

    def is_unknown(change: Change) -> bool:
        states = [s.path[: s.path.index("fields")] for s in change.secrets if s.in_state]
        return not any(path in own for path in states)

    # Cards that show stay put at first. But where cards repeat, that can be all of them.
    unseen, lone = world.state_changes(before.state, step.seat, set(values_in(known)))
    for changes in (unseen, lone, world.state_changes(before.state, step.seat, set())[0]):
        if found := search([*filter(is_unknown, changes)], world.tolerant(trial)):
            yield Finding(
                "undo",
                where_of(world.source, world.play, step),
                f"{attempt} can be undone, though it shows a secret: {described(found[0])} "
                f"changes what the player sees {found[1]._replace(path=())}",
                "Call self.game.undo_savepoint() where the secret is shown.",
                world.play,
                step.version,
            )
