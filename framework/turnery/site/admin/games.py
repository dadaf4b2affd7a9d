"""Each game's status, people and configuration."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import require_admin, require_user
from turnery.site.lobby.game_access import DEVELOPER, INVITEE, STATUSES
from turnery.site.services import services
from turnery.site.web.errors import tell
from turnery.storage.accounts import User

blueprint = Blueprint("games", __name__)


@blueprint.get("/admin")
def overview() -> str:
    user, game_access = require_user(), services().game_access
    if not game_access.manages_games(user):
        require_admin()
    names = [name for name in _known_games() if game_access.is_developer(user, name)]
    return render_template(
        "admin/games.html",
        warnings={name: services().reloader.warnings(name) for name in names},
        refused={name for name in names if services().reloader.last_trial(name)["faults"]},
        catalog=services().catalog,
        statuses=game_access.statuses(),
    )


@blueprint.get("/admin/games/<game>")
def game(game: str) -> str:
    _require_developer(game)
    return render_template(
        "admin/game.html",
        game=game,
        module=services().catalog.games.get(game),
        trial=services().reloader.last_trial(game),
        warnings=services().reloader.warnings(game),
        status=services().game_access.status(game),
        statuses=STATUSES,
        members=services().game_access.store.members(game),
    )


@blueprint.post("/admin/games/<game>/status")
def set_status(game: str) -> ResponseReturnValue:
    require_admin()
    _require_developer(game)
    services().game_access.set_status(game, request.form["status"])
    return _done(game, _("The status is saved."))


@blueprint.post("/admin/games/<game>/reload")
def reload(game: str) -> ResponseReturnValue:
    _require_developer(game)
    if not services().reloader.reload(game):
        text = _("The new files failed their trial, so nothing has changed. The faults are below.")
        return _done(game, text, "error")
    return _done(game, _("The game is reloaded."))


@blueprint.post("/admin/games/<game>/people")
def set_role(game: str) -> ResponseReturnValue:
    """Gives someone a role in the game or, with none, takes it away."""
    _require_developer(game)
    store = services().game_access.store
    name, role = request.form["name"][:100], request.form["role"] or None
    if role not in (DEVELOPER, INVITEE, None):
        abort(400)
    person = services().accounts.named(name)
    if person is None:
        tell(_("No registered user is called {name}.", name=name), "error")
        return redirect(url_for(".game", game=game, name=name), 303)  # to correct, not type again
    if DEVELOPER in (role, store.roles(person.id).get(game)):
        require_admin()
    if role == INVITEE and store.roles(person.id).get(game) == DEVELOPER:
        return _done(game, _("{name} is a developer, and so can play already.", name=person.name))
    store.set_role(person.id, game, role)
    return _done(game, _("The list of people is saved."))


def _known_games() -> list[str]:
    return sorted({*services().catalog.games, *services().catalog.errors})


def _require_developer(game: str) -> User:
    user = require_user()
    if not services().game_access.is_developer(user, game):
        raise Refusal("forbidden", _("Only an admin or this game’s developers can do this."))
    if game not in _known_games():
        abort(404)
    return user


def _done(game: str, text: str, kind: str = "success") -> ResponseReturnValue:
    tell(text, kind)
    return redirect(url_for(".game", game=game), 303)
