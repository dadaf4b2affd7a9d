"""The best players of each game."""

from flask import Blueprint, abort, render_template, request

from turnery.site.accounts.identity import current_user
from turnery.site.profiles.averages import averages
from turnery.site.services import services
from turnery.storage.ratings import RatingStore
from turnery.storage.totals import TotalStore

blueprint = Blueprint("leaderboards", __name__, url_prefix="/leaderboards")

PODIUM = 3
PAGE_SIZE = 25
_LAST_PAGE = 100_000


@blueprint.get("", strict_slashes=False)
def overview() -> str:
    site = services()
    modules, store = site.game_access.visible(current_user()), RatingStore(site.database)
    return render_template(
        "profiles/leaderboards.html",
        modules=modules,
        statuses=site.game_access.statuses(),
        leaders={module.name: store.leaders(module.name, PODIUM) for module in modules},
        finished=TotalStore(site.database).finished_tables(),
    )


@blueprint.get("/<game>")
def board(game: str) -> str:
    site, viewer = services(), current_user()
    module, store = site.game_access.require_visible(viewer, game), RatingStore(site.database)
    page = request.args.get("page", 1, type=int)
    if not 1 <= page <= _LAST_PAGE:
        abort(404)
    means = averages(module, None, request.args.get("variant"))
    leaders = store.leaders(game, PAGE_SIZE + 1, (page - 1) * PAGE_SIZE)
    if page > 1 and not leaders:
        abort(404)
    own = store.of_user(viewer.id).get(game) if viewer else None
    return render_template(
        "profiles/leaderboard.html",
        module=module,
        page=page,
        leaders=leaders[:PAGE_SIZE],
        has_more=len(leaders) > PAGE_SIZE,
        own=own,
        own_place=store.place(own) if own else None,
        finished=TotalStore(site.database).finished_tables().get(game, 0),
        averages=means,
    )
