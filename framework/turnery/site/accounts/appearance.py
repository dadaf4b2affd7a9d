"""The visitor's choice of theme and language."""

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from turnery.site.accounts.identity import LANGUAGE_COOKIE, current_user, remember
from turnery.site.services import services
from turnery.site.web.security import safe_next
from turnery.views.i18n.translations import LANGUAGES

blueprint = Blueprint("appearance", __name__)

THEME_COOKIE = "turnery_theme"
THEMES = ("system", "light", "dark")


def current_theme() -> str:
    chosen = request.cookies.get(THEME_COOKIE, "")
    return chosen if chosen in THEMES else "system"


@blueprint.post("/theme")
def theme() -> ResponseReturnValue:
    """The theme belongs to the device, so it lives in a cookie only."""
    if request.form["theme"] not in THEMES:
        abort(400)
    remember(THEME_COOKIE, request.form["theme"])
    return redirect(safe_next(request.form.get("next")), 303)


@blueprint.post("/language")
def language() -> ResponseReturnValue:
    chosen = request.form["language"]
    if chosen not in LANGUAGES:
        abort(400)
    if user := current_user():
        services().accounts.store.change_user(user.id, language=chosen)
    remember(LANGUAGE_COOKIE, chosen)
    return redirect(safe_next(request.form.get("next")), 303)
