"""Words a difference between two outcomes as a finding: what shows, where, and what to write."""

from turnery.engine.notify import Notifier
from turnery.studio.check.difference import Difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.branches import Fork, first_fork
from turnery.studio.check.leaks.locating import callers
from turnery.studio.check.leaks.outcomes import Outcome, Seen
from turnery.studio.check.leaks.world import World
from turnery.studio.check.play import viewer_name
from turnery.studio.check.repeatable import where_of

_OR_PUBLIC = " If the field is no secret, mark it Public."
_MARK_THE_VALUE = (
    "Send it only to those who may know, with private(value, player). If it is meant to show, "
    "wrap it in reveal(value)."
)
_MARK_THE_TEST = "If that is meant to show, mark the test that decides it: `if reveal(...):`."
_COURSE = {
    "end": "whether the game ends",
    "state": "which state comes next",
    "asked": "which seats are asked in {state}",
    "prompt": "whether {who} is given a new decision",
    "time": "the time that is added to the clocks",
    "undo": "whether {who} may undo",
    "restart": "whether {who} may restart the turn",
}


def leak(
    world: World,
    cause: str,
    real: Seen,
    twin: Seen,
    difference: Difference,
    fork: Fork | None = None,
) -> Finding:
    """`cause` says in what the twin differs, and `fork` where they parted earlier."""
    play, attempt, step = world.play, real.outcome.attempt, real.outcome.step
    if difference.path[0] == "course":
        fork = fork or first_fork(world.source, real.outcome, twin.outcome)
        where, effect, fix = _of_course(world, real, twin, difference, fork)
    else:
        where, effect, fix = _of_event(world, real, twin, difference)
    state = f" in {play.load(attempt.version).state_name(step.seat)}" if step.seat else ""
    return Finding(
        "leak",
        where or where_of(world.source, play, step),
        f"at {attempt}{state}, {cause} changes {effect}",
        fix + _OR_PUBLIC,
        play,
        step.version,
    )


def _of_course(
    world: World, real: Seen, twin: Seen, difference: Difference, fork: Fork | None
) -> tuple[str, str, str]:
    part, state = difference.path[1], real.course["state"]
    shown = "state" if part == "end" else part
    values = Difference((), real.course[shown], twin.course[shown])
    what = _COURSE[part].format(state=state, who=viewer_name(real.viewer))
    effect = what if part in ("prompt", "undo", "restart") else f"{what} ({values})"
    where = fork.where if fork else ""
    if fork and fork.to_other_state:
        fix = (
            "Go on in the same way whatever is hidden. If the turn of events is meant to show, "
            f"write `if reveal(...):` or `return reveal(TheState)` in {fork.method}."
        )
    elif part != "asked":
        fix = f"Do the same whatever is hidden. {_MARK_THE_TEST}"
    elif hasattr(world.rules.states.get(state), "active_players"):
        where = world.source.state(state, "active_players")
        fix = (
            "Ask everyone, and let those who have nothing to play decline. If it is meant to show "
            f"who is asked, write `return reveal(players)` in {state}.active_players."
        )
    else:
        fix = (
            "Choose the player by what all can see. If it is meant to show who it is, write "
            "`active_player = reveal(player)`, or `if reveal(...):` around the test."
        )
    return where, f"{effect}, and nothing marks that as meant", fix


def _of_event(world: World, real: Seen, twin: Seen, difference: Difference) -> tuple[str, str, str]:
    who, (part, index, *inner) = viewer_name(real.viewer), difference.path
    ours, theirs = real.events[part], twin.events[part]
    longer = twin if len(theirs) > len(ours) else real
    if part == "pauses":
        effect = f"the pauses that {who} sits through ({Difference((), ours, theirs)})"
        fix = f"Pause in the same way whatever is hidden. {_MARK_THE_TEST}"
    elif part == "values":
        effect = f"a value of a pause that {who} gets ({difference._replace(path=tuple(inner))})"
        fix = _MARK_THE_VALUE
    elif inner[:1] == ["args"] or inner[:2] == ["message", "args"]:
        effect = f"a notification that {who} gets ({difference._replace(path=tuple(inner))})"
        fix = _MARK_THE_VALUE
    else:
        kind = longer.events["log"][index]["type"]
        what = "the text of" if inner[:1] == ["message"] else f"whether {who} gets"
        effect = f"{what} a notification of the type {kind!r}"
        fix = (
            "Send the same whatever is hidden. If the event itself is meant to show, mark the "
            f'test that decides it, `if reveal(...):`, or its type, `reveal("{kind}")`.'
        )
    lines = _lines(world, part, longer.outcome, real.viewer)
    return lines[index], f"{effect}, though their view stays the same", fix


def _lines(world: World, part: str, outcome: Outcome, viewer: int | None) -> list[str]:
    """The line behind each notification that the viewer gets, or behind each pause."""
    code = (Notifier.all if part == "log" else Notifier.pause).__code__
    events = outcome.step.notifications if part == "log" else outcome.step.frames
    return [
        where
        for (where, _), event in zip(
            callers(world.source, code, outcome.again), events, strict=True
        )
        if event.get("to", viewer) == viewer
    ]
