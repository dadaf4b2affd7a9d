"""A team game in a player's history."""

from dataclasses import dataclass

from turnery.modules import GameModule
from turnery.site.table.seat_names import seat_names
from turnery.storage.tables import Seat
from turnery.tables import Listing
from turnery.views.i18n.translations import translator
from turnery.views.render.teams import name_teams


@dataclass(frozen=True)
class OwnTeam:
    name: str
    partners: list[Seat]
    opponents: list[Seat]


def own_team(table: Listing, user: int, module: GameModule | None, language: str) -> OwnTeam | None:
    """The user's team at an ended table, if it had teams."""
    reader, own = translator(language, module.folder if module else None), table.seat_of(user)
    teams = name_teams(table.teams, reader, seat_names(table, language))
    team = next((each for each in teams if own in each.seats), None)
    if team is None:
        return None
    return OwnTeam(
        name=team.name,
        partners=[seat for seat in table.seats if seat.number in team.seats and seat.user != user],
        opponents=[seat for seat in table.seats if seat.number not in team.seats],
    )
