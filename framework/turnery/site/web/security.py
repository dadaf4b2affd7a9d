"""What guards every request: CSRF tokens, cookie flags, headers and safe redirects."""

import re
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import generate_csrf, validate_csrf
from markupsafe import Markup
from wtforms import ValidationError

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import (
    bearer_token,
    current_login,
    is_api_request,
    is_https,
    way_back,
)
from turnery.site.accounts.service import BROWSER_LOGIN_SECONDS
from turnery.site.settings import Settings

LARGEST_FORM = 512 * 1024

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src 'self' data:; font-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # A private table's address is its invitation, so other sites must not learn it.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

_LOCAL_PATH = re.compile(r"/(?!/)[^\\\x00-\x20\x7f]{0,2000}")
_View = TypeVar("_View", bound=Callable[..., Any])
_exempt_views: set[Callable[..., Any]] = set()


class _Sessions(SecureCookieSessionInterface):
    """The session holds only the CSRF secret and flashed messages, never who is signed in."""

    def get_cookie_secure(self, app: Flask) -> bool:
        return is_https()


def install(app: Flask, settings: Settings) -> None:
    app.session_interface = _Sessions()
    app.config.update(
        SECRET_KEY=settings.secret_key,
        SESSION_COOKIE_NAME="turnery_session",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(seconds=BROWSER_LOGIN_SECONDS),
        MAX_CONTENT_LENGTH=LARGEST_FORM,
        MAX_FORM_MEMORY_SIZE=LARGEST_FORM,
        WTF_CSRF_TIME_LIMIT=None,  # a turn-based table may stay open for days
    )
    app.before_request(_refuse_nul)
    app.before_request(_check_csrf)
    app.after_request(_add_headers)


def csrf_token() -> str:
    if not session.permanent:  # a tab that the browser restores must still be able to post
        session.permanent = True
    return str(generate_csrf())


def csrf_field() -> Markup:
    """What every form that posts must hold. By its id, `forms` makes it count once."""
    field = Markup('<input type="hidden" name="{}" value="{}">')
    form_id = field.format("form_id", secrets.token_urlsafe(12))
    return field.format("csrf_token", csrf_token()) + form_id


def without_csrf(view: _View) -> _View:
    """For a view that acts in nobody's name, and whose address is itself the secret."""
    _exempt_views.add(view)
    return view


def safe_next(url: str | None, default: str = "/") -> str:
    """`url` if it is a path on this site, and otherwise the default."""
    return url if url and _LOCAL_PATH.fullmatch(url) else default


def referring_page() -> str:
    """The page of this site that sent the request, or the front page."""
    try:
        referrer = urlsplit(request.referrer or "")
    except ValueError:
        return "/"
    return safe_next(referrer.path + (f"?{referrer.query}" if referrer.query else ""))


def this_page() -> str:
    """The address that shows the present page again, also when it is the answer to a form."""
    if request.endpoint in ("account.sign_in", "account.register"):
        return url_for(request.endpoint, next=request.values.get("next"))
    return way_back() or referring_page()


def _refuse_nul() -> None:
    """PostgreSQL cannot even compare text with a NUL in it."""
    if "\0" in request.path:
        abort(404)
    fields = request.args if is_api_request() else request.values
    if any("\0" in value for _name, value in fields.items(multi=True)):
        abort(400)


def _check_csrf() -> None:
    if request.method in ("GET", "HEAD", "OPTIONS") or request.routing_exception:
        return
    if current_app.view_functions[request.endpoint or ""] in _exempt_views:
        return
    # Another site can make a browser send its cookies, but not an Authorization header.
    if bearer_token() is not None:
        return
    if is_api_request() and (request.path == "/api/guests" or current_login() is None):
        return  # done in nobody's name
    token = request.headers.get("X-CSRFToken")
    if token is None and not is_api_request():
        token = request.form.get("csrf_token")
    try:
        validate_csrf(token)
    except ValidationError:
        message = _("This page has expired, or cookies are off. Reload it and try again.")
        raise Refusal("csrf", message) from None


def _add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response
