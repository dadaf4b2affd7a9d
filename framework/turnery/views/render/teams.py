"""Teams as a reader sees them."""

from collections.abc import Mapping
from typing import NamedTuple

from turnery.engine.teams import Teams
from turnery.engine.text import _, format_message
from turnery.views.i18n.translations import Translator
from turnery.views.render.messages import as_text


class NamedTeam(NamedTuple):
    number: int
    name: str
    seats: list[int]


def name_teams(
    teams: Teams | None, reader: Translator, names: Mapping[int, str]
) -> list[NamedTeam]:
    """Each team in the reader's language. A team may be named after one of the seats in `names`."""
    if teams is None:
        return []

    def player(seat: int) -> str:
        return names.get(seat) or as_text(_("Player {seat}", seat=seat), reader)

    return [
        NamedTeam(number, format_message(name, reader, player), sorted(seats))
        for number, (name, seats) in enumerate(zip(teams.names, teams.seats, strict=True), 1)
    ]
