"""The JSON API, and the commands and pictures that it shares with the sockets."""

from turnery.site.api import people
from turnery.site.api.routes import blueprint

blueprint.register_blueprint(people.blueprint)

__all__ = ["blueprint"]
