"""Puts the Flask application together."""

from flask import Flask

from turnery.paths import TEMPLATES
from turnery.site import (
    account_pages,
    admin,
    api,
    appearance,
    assets,
    errors,
    help,
    lobby,
    profiles,
    security,
    table_page,
    templating,
    waiting_room,
)
from turnery.site.services import Services

PAGE_GROUPS = (
    account_pages,
    admin,
    api,
    appearance,
    assets,
    help,
    lobby,
    profiles,
    table_page,
    waiting_room,
)


def create_app(services: Services) -> Flask:
    """The site's pages and JSON API. Sockets are served beside it."""
    app = Flask("turnery", template_folder=TEMPLATES, static_folder=None)
    app.extensions["turnery"] = services
    security.install(app, services.settings)
    errors.install(app)
    templating.install(app)
    for group in PAGE_GROUPS:
        app.register_blueprint(group.blueprint)
    return app
