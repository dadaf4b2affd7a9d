"""Puts the Flask application together."""

import importlib
import importlib.util

from flask import Flask

from turnery.paths import TEMPLATES
from turnery.site import errors, security, templating
from turnery.site.services import Services

PAGE_GROUPS = (
    "account_pages",
    "admin",
    "api",
    "appearance",
    "assets",
    "help",
    "lobby",
    "profiles",
    "table_page",
    "waiting_room",
)


def create_app(services: Services) -> Flask:
    """The site's pages and JSON API. Sockets are served beside it."""
    app = Flask("turnery", template_folder=TEMPLATES, static_folder=None)
    app.extensions["turnery"] = services
    security.install(app, services.settings)
    errors.install(app)
    templating.install(app)
    for name in PAGE_GROUPS:
        if importlib.util.find_spec(f"turnery.site.{name}"):
            app.register_blueprint(importlib.import_module(f"turnery.site.{name}").blueprint)
    return app
