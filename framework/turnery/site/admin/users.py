"""Finding users, banning them and making them admins."""

import logging

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import require_admin
from turnery.site.services import services
from turnery.site.web.errors import tell
from turnery.storage.accounts import User

blueprint = Blueprint("users", __name__, url_prefix="/admin/users")
log = logging.getLogger(__name__)

LISTED_USERS = 50


@blueprint.get("")
def overview() -> str:
    require_admin()
    search = request.args.get("q", "").strip()[:100]
    found = services().accounts.store.search(search, LISTED_USERS)
    return render_template("admin/users.html", search=search, users=found, most=LISTED_USERS)


@blueprint.post("/<int:user_id>/ban")
def ban(user_id: int) -> ResponseReturnValue:
    user = _someone_else(user_id)
    services().accounts.set_banned(user, True)
    services().tables.departures.remove_user(user.id)
    return _done(user, _("{name} is banned.", name=user.name))


@blueprint.post("/<int:user_id>/unban")
def unban(user_id: int) -> ResponseReturnValue:
    user = _someone_else(user_id)
    services().accounts.set_banned(user, False)
    return _done(user, _("{name} is no longer banned.", name=user.name))


@blueprint.post("/<int:user_id>/promote")
def promote(user_id: int) -> ResponseReturnValue:
    user = _someone_else(user_id)
    services().accounts.set_admin(user, True)
    return _done(user, _("{name} is now an admin.", name=user.name))


@blueprint.post("/<int:user_id>/demote")
def demote(user_id: int) -> ResponseReturnValue:
    user = _someone_else(user_id)
    services().accounts.set_admin(user, False)
    return _done(user, _("{name} is no longer an admin.", name=user.name))


def _someone_else(user_id: int) -> User:
    if require_admin().id == user_id:
        raise Refusal("illegal", _("Ask another admin to do this to your own account."))
    user = services().accounts.user(user_id)
    if user is None or user.deleted:
        abort(404)
    return user


def _done(user: User, text: str) -> ResponseReturnValue:
    log.info("Admin %d: %s", require_admin().id, request.path)
    tell(text)
    return redirect(url_for(".overview", q=user.name), 303)
