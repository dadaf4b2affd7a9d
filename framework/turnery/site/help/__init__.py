"""Help, as a small wiki: a page for each game, and the FAQ."""

from flask import Blueprint

from turnery.site.help import editing, history, reading

blueprint = Blueprint("help", __name__, url_prefix="/help")
for part in (reading, editing, history):
    blueprint.register_blueprint(part.blueprint)
