"""The inbox, what the header shows of it, and the page for choosing how to be told."""

import re
import time
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.text import _, ngettext
from turnery.site.accounts import identity
from turnery.site.notices.inbox import MOST_LISTED
from turnery.site.notices.mail.mailer import MAILS_PER_DAY
from turnery.site.notices.mail.syntax import LONGEST_ADDRESS
from turnery.site.notices.mail.topics import TOPICS
from turnery.site.notices.wording import Worded, seconds_left
from turnery.site.services import services
from turnery.site.web import limits
from turnery.site.web.errors import tell
from turnery.storage.accounts import User
from turnery.tables import Listing
from turnery.tables.notices import LOW_SHARE

blueprint = Blueprint("notices", __name__)

_SUBJECT_PAGE = re.compile(r"/(tables|tournaments)/([\w-]+)")


@blueprint.get("/notices")
def inbox() -> str:
    """Opening it reads all that it shows."""
    return render_template("notices/inbox.html", notices=_read_all(_reader()))


@blueprint.get("/notices/list")
def listed() -> str:
    """The part of the inbox that changes by itself."""
    return render_template("notices/list.html", notices=_read_all(_reader()))


@blueprint.get("/notices/status")
def status() -> ResponseReturnValue:
    """What the header of the page at `?page=` shows."""
    if identity.current_user() is None:
        return "", 401
    user = _reader()
    subject, table_id = _subject(request.args.get("page", ""))
    shown = _count(user, subject)
    if table_id:
        waiting = len(_waiting(user, table_id))
        label = ngettext("Next table: {n} is waiting", "Next table: {n} are waiting", waiting)
        shown |= {"waiting": waiting, "waiting_label": identity.translate(label)}
        shown["rematch"] = services().notices.inbox.has_rematch_offer(user.id, table_id)
    return shown


@blueprint.post("/notices/read")
def mark_read() -> ResponseReturnValue:
    """The page of a table or a tournament is in front of the user."""
    user, (subject, _table) = _reader(), _subject(request.args.get("page", ""))
    if subject:
        services().notices.inbox.mark_read([user.id], subject=subject)
    return "", 204


@blueprint.get("/next-table")
def next_table() -> ResponseReturnValue:
    """Goes round the tables that wait, so that one can be left for later."""
    user, after = _reader(), request.args.get("after")
    waiting = [table.id for table in _waiting(user, None)]
    if after in waiting:
        index = waiting.index(after)
        waiting = waiting[index + 1 :] + waiting[:index]
    if not waiting:
        tell(_("No other table is waiting for you."))
    return redirect(f"/tables/{waiting[0]}" if waiting else url_for("lobby.front"))


@blueprint.get("/notices/settings")
def settings() -> str:
    identity.refuse_api_token()
    return settings_page()


def settings_page(error: str | None = None) -> str:
    user, login, notices = identity.require_user(), identity.current_login(), services().notices
    devices = notices.pusher.devices(user.id) if notices.pusher else []
    own = [device for device in devices if login and device.login_id == login.id]
    return render_template(
        "notices/settings.html",
        user=user,
        push_key=notices.pusher.key.public if notices.pusher else None,
        endpoint=own[0].endpoint if own else "",
        other_devices=len(devices) - len(own),
        address=notices.addresses.of(user.id),
        topics=TOPICS,
        mails_per_day=MAILS_PER_DAY,
        longest_address=LONGEST_ADDRESS,
        error=error,
    )


@blueprint.app_template_global()
def bell() -> dict[str, Any]:
    """For the header of a signed-in visitor."""
    login = identity.current_login()
    subject, table_id = _subject(request.path)
    return _count(identity.require_user(), subject) | {
        "table": table_id,
        "login": login and login.id,
    }


@blueprint.app_template_global()
def offers_mail() -> bool:
    return services().notices.mailer is not None


@blueprint.app_template_global()
def deadline_at(table: Listing, user: int) -> dict[str, Any] | None:
    """When the user's running clock ends, or else the first of the others'."""
    own = table.seat_of(user) if table.is_turn_of(user) else None
    seats = [own] if own else [seat.number for seat in table.people]
    clocks = [seconds_left(services().tables, table, seat) for seat in seats]
    left = min((each for each in clocks if each is not None), default=None)
    if left is None:
        return None
    is_low = left < LOW_SHARE * (table.speed.allowance or 0)
    return {"at": time.time() + left, "is_past": left <= 0, "is_low": is_low}


def _reader() -> User:
    user = identity.require_user()
    services().limits.check(limits.READ, user.id)
    return user


def _read_all(user: User) -> list[Worded]:
    notices = services().notices.inbox.newest(user.id, identity.current_language())
    if unread := [each.notice.id for each in notices if not each.notice.is_read]:
        # What is too old to be listed is read too, or the count would never reach nought.
        is_whole = len(notices) < MOST_LISTED
        services().notices.inbox.mark_read([user.id], unread if is_whole else None)
    return notices


def _subject(path: str) -> tuple[str | None, str | None]:
    """The table or tournament whose page this is, and the same again if it is a table."""
    found = _SUBJECT_PAGE.fullmatch(path)
    return (found[2], found[2] if found[1] == "tables" else None) if found else (None, None)


def _count(user: User, subject: str | None) -> dict[str, Any]:
    unread, here = services().notices.inbox.count_unread(user.id, subject)
    label = ngettext("Notices: {n} new", "Notices: {n} new", unread) if unread else _("Notices")
    return {"unread": unread, "unread_here": here, "label": identity.translate(label)}


def _waiting(user: User, other_than: str | None) -> list[Listing]:
    mine = services().tables.lists.my_tables(user.id)
    return [table for table in mine if table.is_turn_of(user.id) and table.id != other_than]
