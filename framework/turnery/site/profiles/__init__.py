"""Statistics over time: profiles, ratings and leaderboards."""

from flask import Blueprint

from turnery.site.profiles import figures, leaderboards, players

blueprint = Blueprint("profiles", __name__)
blueprint.register_blueprint(players.blueprint)
blueprint.register_blueprint(leaderboards.blueprint)
blueprint.add_app_template_filter(figures.number, "number")
blueprint.add_app_template_filter(figures.share, "share")
blueprint.add_app_template_filter(figures.signed, "signed")
