"""Pages for admins and, where it concerns their own game, for developers."""

from flask import Blueprint

from turnery.site.accounts.identity import refuse_api_token
from turnery.site.admin import games, tables, users

blueprint = Blueprint("admin", __name__)
blueprint.before_request(refuse_api_token)
for _pages in (games, tables, users):
    blueprint.register_blueprint(_pages.blueprint)
