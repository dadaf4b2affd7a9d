"""The JSON API, and the commands and pictures that it shares with the sockets."""

from turnery.site.api.routes import blueprint

__all__ = ["blueprint"]
