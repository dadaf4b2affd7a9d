"""Pages for becoming a guest, registering, signing in and looking after an account."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts import identity
from turnery.site.accounts.names import clean_name
from turnery.site.accounts.passwords import LONGEST_PASSWORD, SHORTEST_PASSWORD
from turnery.site.services import services
from turnery.site.web import forms, limits
from turnery.site.web.errors import status_of, tell
from turnery.site.web.security import safe_next
from turnery.storage.accounts import User, name_key

blueprint = Blueprint("account", __name__)
blueprint.before_request(identity.refuse_api_token)


def user_or_new_guest(name: str | None = None) -> User:
    """The visitor. One who is not signed in becomes a guest, by the name in the form."""
    if user := identity.current_user():
        return user
    services().limits.check(limits.GUEST, request.remote_addr)
    user, token = services().accounts.create_guest(name or request.form.get("name", ""), "browser")
    identity.sign_in(token)
    return user


@blueprint.post("/guest")
def become_guest() -> ResponseReturnValue:
    user_or_new_guest()
    return _go_on()


@blueprint.route("/login", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return _go_on() if _is_member() else _form("sign_in")
    name = request.form["name"]
    try:
        owner = services().accounts.named(name[:100])  # all ways to write a name share its limit
        _count_sign_in(name_key(owner.name if owner else name[:100]))
        user = services().accounts.check_credentials(name[:100], request.form["password"])
    except Refusal as refusal:
        return _form("sign_in", refusal)
    if (guest := identity.current_user()) and guest.is_guest:
        services().tournaments.hand_over(guest.id, user.id)
        services().tables.seat_transfer.move(guest.id, user)
    _end_this_login()
    identity.sign_in(services().accounts.open_login(user))
    return _go_on()


@blueprint.route("/register", methods=["GET", "POST"])
def register() -> ResponseReturnValue:
    if _is_member():
        return _go_on()
    if request.method != "POST":
        return _form("register")
    if forms.lost_its_login():
        return sign_in()
    guest = identity.current_user()
    name, password = request.form["name"], request.form["password"]
    try:
        # A club shares one address, so its members' typos must not use up its accounts.
        services().limits.check(limits.REGISTER_ATTEMPT, request.remote_addr)
        services().accounts.check_registration(name, password)
        services().limits.check(limits.REGISTER, request.remote_addr)
        user = services().accounts.register(name, password, guest)
    except Refusal as refusal:
        return _form("register", refusal)
    if guest:
        services().tables.refresh_user(user.id)
    else:
        identity.sign_in(services().accounts.open_login(user))
    tell(_("Welcome to the club, {name}.", name=user.name))
    return _go_on()


@blueprint.post("/logout")
def sign_out() -> ResponseReturnValue:
    _end_this_login()
    identity.remember(identity.LOGIN_COOKIE, None)
    tell(_("You are signed out."))
    return redirect("/", 303)


@blueprint.get("/account")
def settings() -> ResponseReturnValue:
    return _settings_page(identity.require_user())


@blueprint.post("/account/name")
def rename_guest() -> ResponseReturnValue:
    user = identity.require_user()
    if not user.is_guest:
        raise Refusal("forbidden", _("Only a guest can change their name."))
    services().limits.check(limits.GUEST, request.remote_addr)
    services().accounts.store.change_user(user.id, name=clean_name(request.form["name"]))
    services().tables.refresh_user(user.id)
    return _done(_("Your name is changed."))


@blueprint.post("/account/password")
def change_password() -> ResponseReturnValue:
    user = identity.require_member()
    _confirm_password(user)
    services().accounts.set_password(user, request.form["new"], keep=identity.current_login())
    return _done(_("Your password is changed. Other devices are signed out, and tokens revoked."))


@blueprint.post("/account/tokens")
def create_token() -> ResponseReturnValue:
    """Answers with the page itself: a redirect would have to keep the token somewhere."""
    user = identity.require_member()
    return _settings_page(user, services().accounts.create_api_token(user, request.form["label"]))


@blueprint.post("/account/tokens/<int:token>/revoke")
def revoke_token(token: int) -> ResponseReturnValue:
    services().accounts.end_logins(identity.require_member(), only=token)
    return _done(_("The token is revoked."))


@blueprint.get("/account/tokens")
def tokens() -> ResponseReturnValue:
    """Where the browser stands after making a token."""
    return redirect(url_for(".settings", _anchor="tokens"))


@blueprint.post("/account/delete")
def delete() -> ResponseReturnValue:
    user = identity.require_user()
    if not user.is_guest:
        _confirm_password(user)
    services().accounts.delete(user)
    services().tables.refresh_user(user.id)
    services().tables.departures.remove_user(user.id)
    identity.remember(identity.LOGIN_COOKIE, None)
    tell(_("Your account is deleted. Thank you for playing."))
    return redirect("/", 303)


def _is_member() -> bool:
    user = identity.current_user()
    return user is not None and not user.is_guest


def _count_sign_in(name: str) -> None:
    """In this order, so that one guesser is stopped long before the name's owner is shut out."""
    check = services().limits.check
    check(limits.LOGIN, request.remote_addr)
    check(limits.PASSWORD, f"{request.remote_addr} {name}")
    check(limits.LOGIN_NAME, name)


def _confirm_password(user: User) -> None:
    services().limits.check(limits.PASSWORD, user.id)
    services().accounts.confirm_password(user, request.form["password"])


def _end_this_login() -> None:
    if login := identity.current_login():
        services().accounts.end_logins(login.user, only=login.id)


def _go_on() -> ResponseReturnValue:
    return redirect(safe_next(request.values.get("next")), 303)


def _done(text: str) -> ResponseReturnValue:
    tell(text)
    return redirect(url_for(".settings"), 303)


def _page(name: str, **context: Any) -> str:
    lengths = {"shortest": SHORTEST_PASSWORD, "longest": LONGEST_PASSWORD}
    return render_template(f"account/{name}.html", **lengths, **context)


def _form(name: str, refusal: Refusal | None = None) -> ResponseReturnValue:
    error = identity.translate(refusal) if refusal else None
    page = _page(name, error=error, next=safe_next(request.values.get("next")))
    return page, status_of(refusal) if refusal else 200


def _settings_page(user: User, new_token: str | None = None) -> str:
    made = services().accounts.store.api_tokens(user.id)
    return _page("settings", user=user, tokens=made, new_token=new_token)
