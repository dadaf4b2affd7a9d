"""Who may see and change a tournament, alike on pages and in the API."""

from dataclasses import replace

from flask import request

from turnery.site.accounts.identity import current_login, current_user, require_user
from turnery.site.accounts.names import clean_name
from turnery.site.services import services
from turnery.site.web import limits
from turnery.storage.accounts import User
from turnery.storage.tournaments import TournamentRow
from turnery.tournaments.service import not_found
from turnery.tournaments.terms import LONGEST_NAME, Terms


def count_read() -> None:
    user = current_user()
    services().limits.check(limits.READ, user.id if user else request.remote_addr)


def visible_row(tournament_id: str) -> TournamentRow:
    """A tournament of an alpha game is hidden from outsiders, as the game is."""
    count_read()
    row, user = services().tournaments.row(tournament_id), current_user()
    if not services().game_access.may_see(user, row.game):
        entrants = services().tournaments.get(tournament_id).entrants
        if user is None or user.id not in (row.organiser, *entrants):
            raise not_found()
    return row


def actor(tournament_id: str) -> int:
    """The user who is about to change the tournament."""
    user = require_user()
    services().limits.check(limits.TOURNAMENT, user.id)
    visible_row(tournament_id)
    return user.id


def acts_as_admin() -> bool:
    """An admin can stand in for any organiser, but not with an API token."""
    login = current_login()
    return login is not None and login.user.is_admin and login.kind != "api"


def create(user: User, terms: Terms) -> str:
    services().limits.check(limits.CREATE_TABLE, user.id)
    named = replace(terms, name=clean_name(terms.name, LONGEST_NAME))
    return services().tournaments.create(user.id, named)
