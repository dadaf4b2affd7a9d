"""The JSON API, and the commands and pictures that it shares with the sockets."""

from turnery.site.api import people, tournaments
from turnery.site.api.routes import blueprint

blueprint.register_blueprint(people.blueprint)
blueprint.register_blueprint(tournaments.blueprint)

__all__ = ["blueprint"]
