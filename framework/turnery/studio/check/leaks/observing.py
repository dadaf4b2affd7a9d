"""What reaches one viewer, sorted into what they are entitled to and what must follow from it."""

import dataclasses
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from turnery.engine.errors import Refusal, UserError
from turnery.engine.fields import layout_of
from turnery.engine.marks import Restricted, Revealed, noting_reveals
from turnery.engine.match import Match
from turnery.engine.text import Text, format_message
from turnery.engine.view import allowed_marks
from turnery.engine.visibility import Sight, export_message, resolve

_CARD_PARTS = 6


@dataclass
class Observation:
    entitled: Any
    """If this differs, the viewer is meant to learn something, and all else may differ too."""
    rest: dict[str, Any] = field(default_factory=dict)


def marked_values(value: Any, seat: int | None) -> Iterator[Any]:
    """What `reveal` and `private` show to `seat`, in live values or in stored notifications."""
    if isinstance(value, Revealed) or (isinstance(value, Restricted) and seat in value.seats):
        yield Sight(seat).of(value)
    elif isinstance(value, Restricted):
        yield from marked_values(value.otherwise, seat)
    elif isinstance(value, Text):
        yield from marked_values(dict(value.args), seat)
    elif isinstance(value, dict):
        if "$reveal" in value or ("$private" in value and seat in value["to"]):
            yield resolve(value, seat)
        else:
            yield from marked_values([v for k, v in value.items() if k != "$private"], seat)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from marked_values(item, seat)
    elif dataclasses.is_dataclass(value):
        yield from marked_values([getattr(value, f.name) for f in dataclasses.fields(value)], seat)


def observe_position(match: Match, seat: int | None) -> Observation:
    """At rest, a viewer is entitled to nothing hidden but what is marked."""
    with noting_reveals() as tests:
        observation = _observe(match, seat)
    observation.entitled += tests
    return observation


def _observe(match: Match, seat: int | None) -> Observation:
    position, game = match.position, match.position.game
    shown: list[Any] = [position.state_args(seat)]
    for holder in (game, *game.players):
        for name, audience in layout_of(type(holder)).properties.items():
            if audience in allowed_marks(position, holder, seat):
                shown.append(getattr(holder, name))
    offered = position.flow.offered(seat) if seat and seat in match.active else []
    refusals = [move for move in offered if move.reason is not None]
    shown += [move.reason for move in refusals]
    return Observation(
        list(marked_values(shown, seat)),
        {
            "view": match.view(seat),
            "status": match.description(seat),
            "moves": match.offers(seat),
            "reasons": {repr(move): _words(move.reason or "", seat) for move in refusals[::-1]},
        },
    )


def _words(text: str, seat: int | None) -> str:
    return format_message(resolve(export_message(text), seat))


def refusal_in_action(refusal: Refusal, seat: int | None) -> UserError | None:
    """The error with which an action itself refused a move, unless its text has a mark."""
    error = refusal.__context__
    if isinstance(error, UserError) and not list(marked_values(error.text, seat)):
        return error
    return None


def values_in(data: Any) -> Counter[Hashable]:
    """All that could be a card: plain values, and short records of them."""
    found: Counter[Hashable] = Counter()

    def collect(value: Any) -> None:
        if not isinstance(value, dict | list):
            found[value] += 1
            return
        items = list(value.values()) if isinstance(value, dict) else value
        if len(items) <= _CARD_PARTS and not any(isinstance(each, dict | list) for each in items):
            found[tuple(items)] += 1
        for item in items:
            collect(item)

    collect(data)
    return found
