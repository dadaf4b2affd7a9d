"""A form counts once, however often a double tap, a reload or a proxy sends it.

`csrf_field()` gives each drawing of a form an id. The first request with that id and the same
fields is handled, on whichever worker; a repeat is sent where the first one led.
"""

import hmac
import json
import logging
import time

from flask import Flask, Response, current_app, g, redirect, request
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import current_user, is_api_request
from turnery.site.services import services
from turnery.site.web.errors import tell
from turnery.site.web.security import referring_page
from turnery.storage import sent_forms
from turnery.storage.database import DatabaseUnavailable

log = logging.getLogger(__name__)

_LONGEST_WAIT = 10.0
_POLL_INTERVAL = 0.1
_OWN_PAGE = ""  # the location of a form that was answered with a page


def install(app: Flask) -> None:
    app.before_request(_answer_repeat)
    app.after_request(_record)


def changed_nothing() -> None:
    """Lets this request be sent again, as a preview may."""
    g.form_changed_nothing = True


def lost_its_login() -> bool:
    """Whether this form was handled before, but the cookie in its answer never arrived."""
    return "form_lost_login" in g


def _answer_repeat() -> ResponseReturnValue | None:
    is_form = request.method == "POST" and not request.routing_exception and not is_api_request()
    if not (is_form and request.form.get("form_id")):
        return None
    database, digest = services().database, _digest()
    give_up = time.monotonic() + _LONGEST_WAIT
    while time.monotonic() < give_up:
        first = sent_forms.find(database, digest)
        if first is None and sent_forms.claim(database, digest):
            g.form_digest = digest
            return None
        if first and first.location is not None:
            return _follow(first)
        time.sleep(_POLL_INTERVAL)
    raise Refusal("busy", _("That was sent already, and is still being handled."))


def _follow(first: sent_forms.SentForm) -> ResponseReturnValue | None:
    if first.set_cookie and current_user() is None:
        g.form_lost_login = True  # no token is stored, so only handling it again can sign them in
        return None
    if first.location == _OWN_PAGE:
        tell(_("That was done already, so it was not done again."))
    return redirect(first.location or referring_page(), 303)


def _record(response: Response) -> Response:
    if (digest := g.pop("form_digest", None)) is None:
        return response
    database = services().database
    try:
        if response.status_code >= 400 or "told_of_error" in g or "form_changed_nothing" in g:
            sent_forms.forget(database, digest)
        else:
            location = response.headers.get("Location", _OWN_PAGE)
            sent_forms.finish(database, digest, location, "Set-Cookie" in response.headers)
    except DatabaseUnavailable as error:
        log.warning("A form was handled, but not recorded: %s", error)
    return response


def _digest() -> str:
    """Keyed, since the fields may hold a password."""
    sent = json.dumps([request.full_path, sorted(request.form.items(multi=True))])
    key = current_app.config["SECRET_KEY"]
    return hmac.new(key.encode(), sent.encode(), "sha256").hexdigest()
