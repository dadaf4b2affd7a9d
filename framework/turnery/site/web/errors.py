"""Turns whatever goes wrong into a helpful page or, under /api/, into JSON."""

import logging
from collections.abc import Callable

from flask import Flask, flash, g, jsonify, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import bearer_token, current_login, is_api_request, translate
from turnery.site.web.security import referring_page
from turnery.storage.database import DatabaseUnavailable

log = logging.getLogger(__name__)

_STATUS_BY_CODE = {
    "unauthorized": 401,
    "csrf": 403,
    "forbidden": 403,
    "not_host": 403,
    "blocked": 403,
    "not_invited": 403,
    "spectator": 403,
    "not_found": 404,
    "unknown_game": 404,
    "game_removed": 409,
    "replay_removed": 410,
    "rate_limited": 429,
    "too_many_devices": 429,
    "too_many_tables": 429,
    "too_many_tournaments": 429,
    "too_many_invitations": 429,
}
_HEADINGS = {
    401: _("Please sign in"),
    403: _("This door is closed"),
    404: _("Nothing on this square"),
    410: _("This replay is no longer kept"),
    429: _("Not so fast"),
    500: _("We dropped a piece"),
    503: _("Back in a moment"),
}
_HTTP_ERRORS = {
    403: ("forbidden", _("You are not allowed to see this.")),
    404: ("not_found", _("There is nothing at this address. The link may be old or mistyped.")),
    405: ("method_not_allowed", _("This address does not take that kind of request.")),
    413: ("too_large", _("That was too much to send at once.")),
    500: ("server_error", _("Something went wrong on our side. Please try again.")),
}


_unsent_pages: dict[str, Callable[[int, str, str], str]] = {}


def on_failure_of(endpoint: str, page: Callable[[int, str, str], str]) -> None:
    """Answer any failure of that form with `page(status, code, reason)`, to give its text back."""
    _unsent_pages[endpoint] = page


def _unsent_page() -> Callable[[int, str, str], str] | None:
    try:
        is_readable = request.endpoint in _unsent_pages and bool(request.form)
    except HTTPException:  # too large to read
        return None
    return _unsent_pages[request.endpoint or ""] if is_readable else None


def install(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(GameFault, _game_failed)
    app.register_error_handler(DatabaseUnavailable, _database_down)
    app.register_error_handler(HTTPException, _http_error)


def status_of(refusal: Refusal) -> int:
    return _STATUS_BY_CODE.get(refusal.code, 400)


def tell(text: str | Refusal, kind: str = "success") -> None:
    """Shows a message at the top of the next page."""
    if kind == "error":
        g.told_of_error = True  # so its form may be sent again
    flash(translate(text), kind)


def _refused(refusal: Refusal) -> ResponseReturnValue:
    status = status_of(refusal)
    from_form = request.method == "POST" and request.referrer and bearer_token() is None
    from_form = from_form and not _unsent_page()
    if from_form and not is_api_request() and refusal.code not in ("csrf", "forbidden"):
        tell(refusal, "error")
        return redirect(referring_page(), 303)
    return _answer(status, refusal.code, refusal)


def _game_failed(_fault: GameFault) -> ResponseReturnValue:
    message = _("The game's code failed. Nothing has changed, and the fault is recorded.")
    return _refused(Refusal("game_fault", message))


def _database_down(error: DatabaseUnavailable) -> ResponseReturnValue:
    log.error("%s", error)
    return _answer(503, "unavailable", _("The site cannot reach its database. Try again shortly."))


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    code, text = _HTTP_ERRORS.get(status, ("malformed", _("That request made no sense to us.")))
    response = make_response(_answer(status, code, text))
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _answer(status: int, code: str, reason: str | Refusal) -> ResponseReturnValue:
    try:
        if status < 500:
            current_login()
        else:
            g.login = None  # the error page must not depend on the database
    except (Refusal, DatabaseUnavailable):
        pass
    if is_api_request():
        return jsonify(error={"code": code, "message": translate(reason)}), status
    if unsent := _unsent_page():
        return unsent(status, code, translate(reason)), status
    heading = _HEADINGS.get(status, _("That move is not possible"))
    page = render_template(
        "error.html", status=status, heading=translate(heading), explanation=translate(reason)
    )
    return page, status
