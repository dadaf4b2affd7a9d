"""A player's other choices, and a secret choice that shows on the table while others choose."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Step
from turnery.studio.check.difference import first_difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.changes import fingerprint, retyped
from turnery.studio.check.leaks.observing import marked_values, values_in
from turnery.studio.check.leaks.outcomes import Outcome
from turnery.studio.check.leaks.world import World
from turnery.studio.check.play import Attempt
from turnery.studio.check.repeatable import where_of

_OTHER_CHOICES = 3


def other_choices(world: World, step: Step, any_action: bool = False) -> list[Outcome]:
    """What else the player might have done in secret, the most similar moves first."""
    if not step.seat:
        return []
    match, real = world.play.load(step.version - 1), world.play.attempt(step)
    # Which action is taken is open to see, except while others have yet to choose.
    any_action = any_action or len(match.active) > 1
    attempts: list[Attempt] = []
    for _ in range(_OTHER_CHOICES * 3):
        action, args = match.random_move(step.seat, world.chance)
        drawn = [args] if any_action or action == real.action else []
        if action == real.action and len(args) > 1:
            # An open argument, such as a place, would hide what a secret one beside it does.
            name = world.chance.choice(list(args))
            drawn.insert(0, real.args | {name: args[name]})
        for each in drawn:
            if (other := real._replace(action=action, args=each)) not in (real, *attempts):
                attempts.append(other)
    for name, value in real.args.items() if world.has_free_text else ():
        if isinstance(value, str):  # its examples may be one, or all alike
            attempts.append(real._replace(args=real.args | {name: retyped(value)}))
    alike = [each for each in attempts if outline(each.args) == outline(real.args)]
    first = alike[: _OTHER_CHOICES - 1]
    outcomes: list[Outcome] = []
    for attempt in (*first, *(each for each in attempts if each not in first)):
        if len(outcomes) < _OTHER_CHOICES:
            with suppress(Refusal, GameFault):
                outcomes.append(world.twin(attempt, []))
    return outcomes


def outline(value: Any) -> Any:
    """The sizes of a value, and whether it is set: what is taken to be known of a hidden one."""
    if isinstance(value, dict):
        return {key: outline(item) for key, item in value.items()}
    return len(value) if isinstance(value, list) else value is not None and value is not False


def early_effects(world: World, step: Step, others: list[Outcome]) -> Iterator[Finding]:
    """Public fields are believed, except when they follow a choice that the game itself hides."""
    play = world.play
    for other in others:
        if other.step.action != step.action or not _others_still_choose(step):
            continue
        changed = [name for name, value in step.args.items() if other.step.args[name] != value]
        if not all(_is_put_away(world, each, changed) for each in (step, other.step)):
            continue
        marks = [
            [*marked_values(each.notifications, None), *each.revealed]
            for each in (step, other.step)
        ]
        views = [_fields(match) for match in (play.load(step.version), other.match)]
        if marks[0] == marks[1] and (difference := first_difference(*views)):
            yield Finding(
                "leak",
                where_of(world.source, play, step),
                f"{play.attempt(step)} is kept secret while others choose, but choosing "
                f"{other.attempt} instead changes what everyone sees at once: {difference}",
                "Change public fields in on_all_done. If that part of the choice is meant to "
                "show, send it in a notification with reveal(value).",
                play,
                step.version,
            )


def _others_still_choose(step: Step) -> bool:
    return any(version < step.version for _seat, version in step.state["prompts"])


def _is_put_away(world: World, step: Step, names: list[str]) -> bool:
    """Whether the move stored these of its arguments in hidden places."""
    before = world.secrets(world.play.state_at(step.version - 1), None)
    old = {(secret.path[:-1], fingerprint(secret.value)) for secret in before if secret.is_card}
    stored = [
        secret.value
        for secret in world.secrets(step.state, None)
        if secret not in before and (secret.path[:-1], fingerprint(secret.value)) not in old
    ]
    given = values_in([step.args[name] for name in names])
    return {value for value in given if not isinstance(value, tuple)} <= set(values_in(stored))


def _fields(match: Match) -> Any:
    """A spectator's view of the stored fields. Properties are judged at rest, where marks count."""
    view = match.view(None)
    stored = [match.state["game"], *match.state["players"]]
    game, *players = (
        _without_ids({name: value for name, value in shown.items() if name in fields})
        for shown, fields in zip([view, *view["players"]], stored, strict=True)
    )
    return {**game, "players": players}


def _without_ids(data: Any) -> Any:
    """A piece's id differs from piece to piece, but tells nothing of its face."""
    if isinstance(data, dict):
        is_piece = "face_up" in data
        return {k: _without_ids(v) for k, v in data.items() if not (is_piece and k == "id")}
    return list(map(_without_ids, data)) if isinstance(data, list) else data
