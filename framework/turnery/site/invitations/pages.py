"""Inviting a player from their profile, and blocking them."""

from flask import Blueprint, abort, redirect, render_template
from flask.typing import ResponseReturnValue

from turnery.engine.text import _
from turnery.site.accounts.identity import current_user, require_user
from turnery.site.invitations import invitees
from turnery.site.services import services
from turnery.site.web import limits
from turnery.site.web.errors import tell
from turnery.site.web.security import referring_page
from turnery.storage.accounts import User

blueprint = Blueprint("invitations", __name__, url_prefix="/players/<int(max=2147483647):user_id>")


@blueprint.app_template_global()
def blocked_people() -> list[User]:
    user = current_user()
    return invitees.blocked(services(), user) if user else []


@blueprint.app_template_global()
def has_blocked(other: int) -> bool:
    user = current_user()
    return user is not None and other in services().tables.invitations.blocked_by(user.id)


# Not /invite: a profile's other addresses are the names of games, and none has a hyphen.
@blueprint.get("/new-invitation")
def choose_table(user_id: int) -> ResponseReturnValue:
    """One of the visitor's own tables, or a game for a new one."""
    user, site = current_user(), services()
    players = invitees.existing(site, [user_id])
    if not players or (user and user.id == user_id):
        abort(404)
    modules = {module.name: module for module in site.game_access.playable(user)}
    theirs = {module.name for module in site.game_access.playable(players[0])}
    games = [each for name, each in modules.items() if name in theirs and each.info.players[-1] > 1]
    tables = [
        table
        for table in (site.tables.lists.my_tables(user.id) if user else ())
        if table.status == "open" and table.free and table.game in modules.keys() & theirs
        if user and table.host == user.id and user_id not in table.named_users
    ]
    return render_template(
        "invitations/choose_table.html",
        player=players[0],
        games=games,
        tables=tables,
        modules=modules,
    )


@blueprint.post("/block-player")
def block(user_id: int) -> ResponseReturnValue:
    services().tables.invitations.block(_actor(), user_id)
    name = services().accounts.names([user_id])[user_id]
    tell(_("{name} is blocked. You will not see their invitations or their chat.", name=name))
    return redirect(referring_page(), 303)


@blueprint.post("/unblock-player")
def unblock(user_id: int) -> ResponseReturnValue:
    services().tables.invitations.unblock(_actor(), user_id)
    tell(_("The block is lifted."))
    return redirect(referring_page(), 303)


def _actor() -> int:
    user = require_user()
    services().limits.check(limits.COMMAND, user.id)
    return user.id
