"""Pages for an e-mail address, for unsubscribing and for a forgotten password."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts import identity
from turnery.site.accounts.passwords import LONGEST_PASSWORD, SHORTEST_PASSWORD
from turnery.site.notices.mail.addresses import Addresses
from turnery.site.notices.mail.syntax import LONGEST_ADDRESS
from turnery.site.notices.mail.topics import TOPICS
from turnery.site.notices.pages import settings_page
from turnery.site.services import services
from turnery.site.web import limits
from turnery.site.web.errors import status_of, tell
from turnery.site.web.security import without_csrf
from turnery.storage.accounts import User, name_key
from turnery.tables.background import spawn

blueprint = Blueprint("mail", __name__)
blueprint.before_request(identity.refuse_api_token)


@blueprint.post("/email")
def set_address() -> ResponseReturnValue:
    """It takes the password, because whoever has the address can have the account."""
    _require_mail()
    user = _member()
    try:
        services().limits.check(limits.PASSWORD, user.id)
        services().accounts.confirm_password(user, request.form["password"])
        address = _addresses().set(user, request.form["address"], identity.current_language())
    except Refusal as refusal:
        return settings_page(identity.translate(refusal)), status_of(refusal)
    return _done(_("A link is on its way to {address}. Open it to confirm.", address=address))


@blueprint.post("/email/again")
def ask_again() -> ResponseReturnValue:
    _require_mail()
    _addresses().ask_again(_member())
    return _done(_("The link is on its way again."))


@blueprint.post("/email/remove")
def remove_address() -> ResponseReturnValue:
    _addresses().remove(_member())
    return _done(_("Your e-mail address is removed."))


@blueprint.post("/email/topics")
def choose_topics() -> ResponseReturnValue:
    if address := _addresses().of(_member().id):
        _addresses().choose_topics(address, request.form.getlist("topic"))
    return _done(_("Your choices are saved."))


@blueprint.route("/email/confirm/<token>", methods=["GET", "POST"])
def confirm(token: str) -> ResponseReturnValue:
    """Mail filters open links, so anyone but the member must also press a button."""
    if (address := _addresses().to_confirm(token)) is None:
        return _spent_link(url_for("notices.settings"))
    user = identity.current_user()
    is_own = user is not None and user.id == address.user_id
    if not (is_own or request.method == "POST"):
        return render_template("notices/confirm.html", address=address)
    _addresses().confirm(address)
    tell(_("Your e-mail address is confirmed."))
    return redirect(url_for("notices.settings") if is_own else "/", 303)


@blueprint.route("/unsubscribe/<token>", methods=["GET", "POST"])
@without_csrf
def unsubscribe(token: str) -> ResponseReturnValue:
    """A mail program posts here with no cookie (RFC 8058), so the token is all the proof."""
    if (address := _addresses().to_unsubscribe(token)) is None:
        return _spent_link(url_for("notices.settings"))
    if request.method == "POST":
        _addresses().choose_topics(address, [])
    is_done = request.method == "POST" or set(address.muted) >= set(TOPICS)
    return render_template("notices/unsubscribe.html", address=address, is_done=is_done)


@blueprint.route("/password/forgotten", methods=["GET", "POST"])
def forgotten() -> ResponseReturnValue:
    _require_mail()
    if request.method != "POST":
        return render_template("notices/forgotten.html", is_sent="sent" in request.args)
    who = request.form["who"].strip()[:LONGEST_ADDRESS]
    try:
        services().limits.check(limits.RESET, request.remote_addr)
        services().limits.check(limits.RESET_NAME, name_key(who))
    except Refusal:
        error = identity.translate(_("That was asked too often. Try again in an hour."))
        return render_template("notices/forgotten.html", error=error), 429
    spawn(_addresses().ask_for_reset, who)  # aside, or the delay would tell who has an account
    return redirect(url_for(".forgotten", sent=1), 303)


@blueprint.route("/password/reset/<token>", methods=["GET", "POST"])
def reset(token: str) -> ResponseReturnValue:
    if (found := _addresses().to_reset(token)) is None:
        return _spent_link(url_for(".forgotten"))
    form = {"name": found[0].name, "shortest": SHORTEST_PASSWORD, "longest": LONGEST_PASSWORD}
    if request.method != "POST":
        return render_template("notices/reset.html", **form)
    try:
        user = _addresses().reset(token, request.form["password"])
    except Refusal as refusal:
        error = identity.translate(refusal)
        return render_template("notices/reset.html", error=error, **form), status_of(refusal)
    if user is None:
        return _spent_link(url_for(".forgotten"))
    tell(_("Your password is changed. Sign in with the new one."))
    return redirect(url_for("account.sign_in"), 303)


def _addresses() -> Addresses:
    return services().notices.addresses


def _require_mail() -> None:
    if services().notices.mailer is None:
        abort(404)


def _member() -> User:
    user = identity.require_member()
    services().limits.check(limits.NOTICE_SETTINGS, user.id)
    return user


def _done(text: str) -> ResponseReturnValue:
    tell(text)
    return redirect(url_for("notices.settings"), 303)


def _spent_link(way_on: str) -> ResponseReturnValue:
    return render_template("notices/spent_link.html", way_on=way_on), 410
