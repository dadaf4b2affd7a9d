"""The list of tournaments, and what other pages show of them."""

from typing import Any, NamedTuple

from flask import Blueprint, render_template, request

from turnery.site.accounts.identity import current_user
from turnery.site.services import services
from turnery.site.tournaments.access import count_read
from turnery.storage import tournament_lists
from turnery.storage.accounts import User
from turnery.storage.tournament_lists import TournamentListing
from turnery.storage.tournaments import TournamentRow

blueprint = Blueprint("lists", __name__)

PAGE_SIZE = 20
PLACES_SHOWN = 24
_STATUSES = ("open", "playing", "finished")
_LAST_PAGE = 1000


class Section(NamedTuple):
    tournaments: list[TournamentListing]
    page: int
    has_more: bool


@blueprint.get("")
def index() -> str:
    return render_template("tournaments/index.html", **_context())


@blueprint.get("/lists")
def live() -> str:
    """The part of the page that changes by itself."""
    return render_template("tournaments/lists.html", **_context())


def sections(user: User | None) -> dict[str, Section]:
    """For each status, the page that the query asks for under that name."""
    games, found = _visible_games(user), {}
    with services().database.read() as conn:
        for status in _STATUSES:
            page = min(max(request.args.get(status, 1, type=int), 1), _LAST_PAGE)
            rows = tournament_lists.with_status(
                conn,
                status,
                games,
                user.id if user else None,
                PAGE_SIZE + 1,
                (page - 1) * PAGE_SIZE,
            )
            found[status] = Section(rows[:PAGE_SIZE], page, len(rows) > PAGE_SIZE)
    return found


def tournament_of(table_id: str) -> TournamentRow | None:
    with services().database.read() as conn:
        return tournament_lists.of_table(conn, table_id)


def tournament_places(user: int) -> list[TournamentListing]:
    """A player's latest places, at the games that the reader may know of."""
    games = _visible_games(current_user())
    with services().database.read() as conn:
        return tournament_lists.places_of(conn, user, games, PLACES_SHOWN)


def _visible_games(user: User | None) -> list[str]:
    return [module.name for module in services().game_access.visible(user)]


def _context() -> dict[str, Any]:
    count_read()
    user = current_user()
    with services().database.read() as conn:
        mine = tournament_lists.unfinished_of(conn, user.id) if user else []
    listed = sections(user)
    pages = {status: section.page for status, section in listed.items() if section.page > 1}
    return {"mine": mine, "sections": listed, "pages": pages, "modules": services().catalog.games}
