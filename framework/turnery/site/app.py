"""Puts the Flask application together."""

from flask import Flask

from turnery.paths import TEMPLATES
from turnery.site import admin, api, help, profiles, tournaments
from turnery.site.accounts import appearance, own_data
from turnery.site.accounts import pages as account_pages
from turnery.site.invitations import pages as invitation_pages
from turnery.site.lobby import front, waiting_room
from turnery.site.notices import routes as notices
from turnery.site.services import Services
from turnery.site.table import page as table_page
from turnery.site.web import assets, errors, forms, security, templating

PAGE_GROUPS = (
    account_pages,
    admin,
    api,
    appearance,
    assets,
    help,
    front,
    invitation_pages,
    *notices.PAGE_GROUPS,
    own_data,
    profiles,
    table_page,
    tournaments,
    waiting_room,
)


def create_app(services: Services) -> Flask:
    """The site's pages and JSON API. Sockets are served beside it."""
    app = Flask("turnery", template_folder=TEMPLATES, static_folder=None)
    app.extensions["turnery"] = services
    security.install(app, services.settings)
    errors.install(app)
    forms.install(app)
    templating.install(app)
    for group in PAGE_GROUPS:
        app.register_blueprint(group.blueprint)
    return app
