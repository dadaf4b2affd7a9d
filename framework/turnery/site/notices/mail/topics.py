"""The groups of notices that a member can choose to have mailed."""

from typing import NamedTuple

from turnery.engine.text import Text, _
from turnery.storage.notices import Kind


class Topic(NamedTuple):
    label: Text
    kinds: tuple[Kind, ...]


TOPICS = {
    "turns": Topic(_("It is my turn in a turn-based game"), (Kind.TURN,)),
    "time": Topic(_("My time is running out"), (Kind.TIME_LOW, Kind.REPLACED)),
    "invitations": Topic(_("Invitations and rematches"), (Kind.INVITATION, Kind.REMATCH)),
    "games": Topic(_("A game starts or ends"), (Kind.FULL, Kind.STARTED, Kind.ENDED)),
    "tournaments": Topic(_("Tournament rounds and results"), (Kind.ROUND, Kind.TOURNAMENT_ENDED)),
}


def is_wanted(kind: str, muted: list[str]) -> bool:
    return any(kind in topic.kinds for name, topic in TOPICS.items() if name not in muted)
