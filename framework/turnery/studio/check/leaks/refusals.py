"""A refusal that depends on what its player cannot see."""

from collections.abc import Iterator

from turnery.engine.errors import GameFault, Refusal, UserError
from turnery.engine.marks import noting_reveals
from turnery.modules.module import blame
from turnery.studio.check.difference import first_difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.changes import Change
from turnery.studio.check.leaks.observing import Observation, refusal_in_action
from turnery.studio.check.leaks.search import Quiet, Verdict, search
from turnery.studio.check.leaks.world import World, described
from turnery.studio.check.play import Attempt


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
