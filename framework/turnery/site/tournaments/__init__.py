"""Tournaments' pages and JSON routes. `turnery.tournaments` runs them."""

from flask import Blueprint

from turnery.site.tournaments import form, labels, lists, page

blueprint = Blueprint("tournaments", __name__, url_prefix="/tournaments")
for _group in (form, lists, page):
    blueprint.register_blueprint(_group.blueprint)
for _helper in (lists.tournament_of, lists.tournament_places):
    blueprint.add_app_template_global(_helper)
blueprint.add_app_template_global(labels.format_name, "tournament_format")
blueprint.add_app_template_filter(labels.points, "tournament_points")
blueprint.add_app_template_filter(labels.duration, "duration")
