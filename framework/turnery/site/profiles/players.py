"""A player's profile, and their record at one game."""

from flask import Blueprint, abort, render_template, request

from turnery.site.accounts.identity import current_language, current_user
from turnery.site.profiles.averages import averages
from turnery.site.profiles.charts import rating_chart
from turnery.site.profiles.results import own_result
from turnery.site.profiles.teams import own_team
from turnery.site.services import services
from turnery.storage.accounts import User
from turnery.storage.history import read_history
from turnery.storage.ratings import RatingStore, Standing
from turnery.storage.tables import read_summaries
from turnery.tables import Listing

blueprint = Blueprint("players", __name__, url_prefix="/players/<int(max=2147483647):user_id>")

PAGE_SIZE = 20
CHART_POINTS = 60
SKETCH_POINTS = 20


def _player(user_id: int) -> User:
    """A deleted account has no profile, and a banned one has it only for admins."""
    player, viewer = services().accounts.user(user_id), current_user()
    if player is None or player.deleted or (player.banned and not (viewer and viewer.is_admin)):
        abort(404)
    return player


def _with_shown_scores(tables: list[Listing]) -> list[Listing]:
    site = services()
    lacking = [table.id for table in tables if table.result and table.shown_scores is None]
    if not lacking:
        return tables
    site.tables.backfill.fill(lacking)
    with site.database.read() as conn:
        return [*map(Listing.from_summary, read_summaries(conn, [table.id for table in tables]))]


@blueprint.get("")
def profile(user_id: int) -> str:
    site, player, viewer = services(), _player(user_id), current_user()
    store = RatingStore(site.database)
    modules = {module.name: module for module in site.game_access.visible(viewer)}
    alpha = {game for game, status in site.game_access.statuses().items() if status == "alpha"}
    with site.database.read() as conn:
        history = read_history(
            conn,
            player.id,
            viewer=viewer.id if viewer else None,
            hidden_games=alpha - modules.keys(),
            size=PAGE_SIZE,
            before=request.args.get("before"),
            after=request.args.get("after"),
        )
    tables = _with_shown_scores([Listing.from_summary(summary) for summary in history.tables])
    standings = [each for game, each in store.of_user(player.id).items() if game in modules]
    seated = {seat.user for table in tables for seat in table.seats if seat.user}
    return render_template(
        "profiles/profile.html",
        player=player,
        modules=modules,
        standings=standings,
        places={each.game: store.place(each) for each in standings},
        sketches={each.game: rating_chart(store.course(each, SKETCH_POINTS)) for each in standings},
        history=history,
        tables=tables,
        teams={
            table.id: own_team(table, player.id, modules.get(table.game), current_language())
            for table in tables
            if table.teams
        },
        results={
            table.id: own_result(table, player.id, modules.get(table.game)) for table in tables
        },
        people=site.accounts.store.users(seated),
        changes=store.changes_at(player.id, [table.id for table in tables]),
    )


@blueprint.get("/<game>")
def record(user_id: int, game: str) -> str:
    player, store = _player(user_id), RatingStore(services().database)
    module = services().game_access.require_visible(current_user(), game)
    means = averages(module, player.id, request.args.get("variant"))
    standing = store.of_user(player.id).get(game, Standing(player.id, game))
    return render_template(
        "profiles/record.html",
        player=player,
        module=module,
        standing=standing,
        place=store.place(standing),
        chart=rating_chart(store.course(standing, CHART_POINTS)),
        averages=means,
    )
