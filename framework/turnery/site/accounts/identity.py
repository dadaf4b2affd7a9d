"""Who is asking, and in which language."""

from pathlib import Path

from flask import Response, abort, after_this_request, g, redirect, request, url_for
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from turnery.engine.errors import Refusal
from turnery.engine.text import Message, Text, _, format_message, to_message
from turnery.site.accounts.service import BROWSER_LOGIN_SECONDS
from turnery.site.services import services
from turnery.storage.accounts import Login, User
from turnery.views.i18n.translations import LANGUAGES, translator

LOGIN_COOKIE = "turnery_login"
LANGUAGE_COOKIE = "turnery_language"


def is_api_request() -> bool:
    return request.path.startswith("/api/")


def is_https() -> bool:
    return request.is_secure or services().settings.secure


def bearer_token() -> str | None:
    """The token in the Authorization header. Other schemes belong to a proxy, and are ignored."""
    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def current_login() -> Login | None:
    """The request's login: by its Bearer token if it has one, otherwise by its cookie."""
    if "login" not in g:
        g.login = None  # stays so if the look-up fails, which lets the error page render
        token = bearer_token()
        sent = request.cookies.get(LOGIN_COOKIE) if token is None else token
        g.login = services().accounts.authenticate(sent)
        g.is_banned = g.login is None and services().accounts.is_banned(sent)
        if token is not None and g.login is None:
            raise _unauthorized(_("This token is not valid."))
    login: Login | None = g.login
    return login


def current_user() -> User | None:
    login = current_login()
    return login.user if login else None


def is_banned() -> bool:
    """Whether the visitor was signed in until their account was banned."""
    return bool(g.get("is_banned")) and g.login is None


def _unauthorized(usual: Text) -> Refusal:
    return Refusal("unauthorized", _("This account has been banned.") if is_banned() else usual)


def require_user() -> User:
    """The guest or registered user. Anyone else is sent to sign in."""
    if user := current_user():
        return user
    if is_api_request():
        raise _unauthorized(_("Sign in or send a token first."))
    return abort(redirect(url_for("account.sign_in", next=way_back())))


def require_member() -> User:
    """The registered user. A guest is sent to register."""
    user = require_user()
    if not user.is_guest:
        return user
    if is_api_request():
        raise Refusal("forbidden", _("Only registered users can do this."))
    return abort(redirect(url_for("account.register", next=way_back())))


def require_admin() -> User:
    user = require_user()
    if not user.is_admin:
        raise Refusal("forbidden", _("Only an admin can do this."))
    return user


def refuse_api_token() -> None:
    """A token is for playing. It must not be enough to take over an account or the site."""
    login = current_login()
    if login and login.kind == "api":
        raise Refusal("forbidden", _("An API token cannot do this. Sign in with a browser."))


def way_back() -> str | None:
    """Where to return after a detour such as signing in."""
    if request.endpoint in ("account.sign_in", "account.register"):
        return request.values.get("next")
    if request.method != "GET":
        return None
    query = request.query_string.decode(errors="replace")
    return f"{request.path}?{query}" if query else request.path


def sign_in(token: str) -> None:
    """Makes this browser, and the rest of this request, speak for the token's user."""
    remember(LOGIN_COOKIE, token)
    g.login = services().accounts.authenticate(token)


def remember(cookie: str, value: str | None) -> None:
    """Sets a cookie on this request's response or, with None, removes it."""

    @after_this_request
    def set_cookie(response: Response) -> Response:
        response.set_cookie(
            cookie,
            value or "",
            max_age=BROWSER_LOGIN_SECONDS if value else 0,
            secure=is_https(),
            httponly=True,
            samesite="Lax",
        )
        return response


def choose_language(user: User | None, cookie: str | None, accept_language: str | None) -> str:
    """The user's own choice, else this browser's, else the best that the browser accepts."""
    for chosen in (user.language if user else None, cookie):
        if chosen is not None and chosen in LANGUAGES:
            return chosen
    for tag, quality in parse_accept_header(accept_language, LanguageAccept):
        language = tag.lower().partition("-")[0]
        if quality and language in LANGUAGES:
            return language
    return "en"


def current_language() -> str:
    if "language" not in g:
        try:
            user = current_user()
        except Refusal:
            user = None
        g.language = choose_language(
            user, request.cookies.get(LANGUAGE_COOKIE), request.headers.get("Accept-Language")
        )
    language: str = g.language
    return language


def translate(text: str | Message | Refusal, game_folder: Path | None = None) -> str:
    """A lazy text, a message or a refusal's reason, in the request's language."""
    if isinstance(text, Refusal):
        text = text.message
    if isinstance(text, Text):
        text = to_message(text)
    if isinstance(text, str):
        return text
    return format_message(text, translate=translator(current_language(), game_folder))
