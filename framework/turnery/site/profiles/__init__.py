"""Statistics over time: profiles, ratings and leaderboards."""

from flask import Blueprint
from flask.blueprints import BlueprintSetupState

from turnery.site.profiles import figures, leaderboards, players
from turnery.site.profiles.scorer import Scorer

blueprint = Blueprint("profiles", __name__)
blueprint.register_blueprint(players.blueprint)
blueprint.register_blueprint(leaderboards.blueprint)
blueprint.add_app_template_filter(figures.number, "number")
blueprint.add_app_template_filter(figures.share, "share")
blueprint.add_app_template_filter(figures.signed, "signed")


@blueprint.record_once
def _keep_score(state: BlueprintSetupState) -> None:
    site = state.app.extensions["turnery"]
    site.tables.on_finish(Scorer(site.database, site.catalog).record)
