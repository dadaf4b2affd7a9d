"""Decides what is mailed and when, and writes it."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import sqlalchemy as sa

from turnery.engine.text import Text, _, ngettext
from turnery.site.notices.mail import smtp
from turnery.site.notices.mail.letters import Item, Letter, Link, compose
from turnery.site.notices.mail.links import Links
from turnery.site.notices.mail.syntax import parse_sender, parse_server
from turnery.site.notices.mail.topics import is_wanted
from turnery.site.notices.sending import deliver, ids_of
from turnery.site.notices.wording import Worded, Wording
from turnery.site.settings import Settings
from turnery.site.table.seat_names import say
from turnery.storage import mail_addresses, outbox
from turnery.storage.accounts import AccountStore
from turnery.storage.database import Database
from turnery.storage.mail_addresses import MailAddress
from turnery.storage.notices import Kind, Notice
from turnery.storage.outbox import Delivery, Purpose
from turnery.tables.speeds import DAY, HOUR

MAILS_PER_DAY = 20
BETWEEN_TURN_MAILS = HOUR  # of one table

_BUTTONS: dict[str, Text] = {
    Kind.TURN: _("Play"),
    Kind.TIME_LOW: _("Play"),
    Kind.INVITATION: _("Accept or decline"),
    Kind.REMATCH: _("Accept or decline"),
    Kind.ENDED: _("See the result"),
}


class Mailer:
    def __init__(
        self, settings: Settings, database: Database, wording: Wording, links: Links
    ) -> None:
        self.delay = settings.mail_delay
        self._site = settings.site_url
        self._server = parse_server(settings.smtp or "")
        self._sender = parse_sender(settings.mail_from or "")
        self._database = database
        self._wording = wording
        self._links = links

    def deliveries(self, conn: sa.Connection, notices: list[Notice]) -> list[dict[str, Any]]:
        """The outbox's rows for new notices."""
        addresses = mail_addresses.confirmed_of(conn, {notice.user_id for notice in notices})
        return [
            outbox.row(
                Purpose.NOTICE_MAIL,
                notice.user_id,
                notice.created_at + self.delay,
                notice=notice.id,
                about=notice.table_id if notice.kind == Kind.TURN else None,
            )
            for notice in notices
            if notice.user_id in addresses
            and is_wanted(notice.kind, addresses[notice.user_id].muted)
        ]

    def send_notices(self, claimed: Sequence[tuple[Delivery, Notice]]) -> None:
        """One user's. Those that a limit holds back wait for their time."""
        user, now = claimed[0][0].user_id, time.time()
        with self._database.read() as conn:
            address = mail_addresses.confirmed_of(conn, [user]).get(user)
            sent = outbox.notice_mails_sent(conn, user, now - DAY)
        tables = self._wording.tables_of([notice for _delivery, notice in claimed])
        going = {}
        with self._database.write() as conn:
            for delivery, notice in claimed:
                table = tables.get(notice.table_id)
                is_too_quick = notice.kind in (Kind.TURN, Kind.TIME_LOW) and (
                    table is None or table.speed.real_time
                )
                if is_too_quick or not (address and is_wanted(notice.kind, address.muted)):
                    outbox.settle(conn, [delivery.id], sent=False)
                elif (earliest := _earliest(delivery, sent)) > now:
                    outbox.postpone(conn, [delivery.id], earliest, failed=False)
                else:
                    going[delivery] = notice
        if address and (worded := self._wording.word(list(going.values()), address.language)):
            self._send(list(going), address, self._of_notices(address, worded))

    def send_link(self, delivery: Delivery) -> None:
        """The mail that confirms an address, or resets a password."""
        with self._database.read() as conn:
            address = mail_addresses.of_user(conn, delivery.user_id)
        is_reset = delivery.purpose == Purpose.RESET
        is_same = address and address.address.lower() == delivery.about
        if address and is_same and address.is_confirmed == is_reset:
            letter = self._of_reset(address) if is_reset else self._of_confirmation(address)
            self._send([delivery], address, letter)
        else:
            with self._database.write() as conn:
                outbox.settle(conn, ids_of([delivery]), sent=False)

    def _send(self, deliveries: list[Delivery], address: MailAddress, letter: Letter) -> None:
        mail = compose(letter, self._sender, address.address)
        deliver(self._database, deliveries, partial(smtp.send, self._server, mail))

    def _of_notices(self, address: MailAddress, worded: list[Worded]) -> Letter:
        words = partial(say, language=address.language)
        subject, more = worded[-1].title, len(worded) - 1
        if more:
            one = ngettext("{title} (and {n} more)", "{title} (and {n} more)", more, title=subject)
            subject = words(one)
        return Letter(
            language=address.language,
            subject=subject,
            greeting=words(_("Hello {name},", name=address.name)),
            items=[
                Item(
                    each.title,
                    each.text,
                    Link(
                        words(_BUTTONS.get(each.notice.kind, _("Have a look"))),
                        self._site + each.path,
                    ),
                )
                for each in reversed(worded)
            ],
            footnote=words(_("You asked {site} to tell you this by e-mail.", site=self._host)),
            settings=Link(words(_("Choose what is mailed")), f"{self._site}/notices/settings"),
            unsubscribe=Link(
                words(_("Unsubscribe")), f"{self._site}/unsubscribe/{address.unsubscribe_token}"
            ),
        )

    def _of_confirmation(self, address: MailAddress) -> Letter:
        """Anyone can have it sent to a stranger, so it repeats nothing that they typed."""
        words = partial(say, language=address.language)
        url = f"{self._site}/email/confirm/{self._links.token(Purpose.CONFIRMATION, address)}"
        title = words(_("Confirm your e-mail address"))
        text = _(
            "This address was added to an account at {site}. The link works for a day.",
            site=self._host,
        )
        return Letter(
            language=address.language,
            subject=title,
            items=[Item(title, words(text), Link(words(_("Confirm my address")), url))],
            footnote=words(_("If that was not you, ignore this mail: the address won’t be used.")),
        )

    def _of_reset(self, address: MailAddress) -> Letter:
        words = partial(say, language=address.language)
        password_hash = AccountStore(self._database).password_hash(address.user_id) or ""
        token = self._links.token(Purpose.RESET, address, password_hash)
        link = Link(words(_("Choose a new password")), f"{self._site}/password/reset/{token}")
        title = words(_("Reset your password"))
        text = _("This link to {site} works once, within an hour.", site=self._host)
        return Letter(
            language=address.language,
            subject=title,
            greeting=words(_("Hello {name},", name=address.name)),
            items=[Item(title, words(text), link)],
            footnote=words(_("If you didn’t ask for it, ignore this mail: nothing has changed.")),
        )

    @property
    def _host(self) -> str:
        return self._site.partition("://")[2]


def _earliest(delivery: Delivery, sent: list[tuple[float, str | None]]) -> float:
    """When the limits allow it, after what was sent in the last day."""
    times = [at + BETWEEN_TURN_MAILS for at, about in sent if about and about == delivery.about]
    mails = sorted({at for at, _about in sent})
    if len(mails) >= MAILS_PER_DAY:
        times.append(mails[-MAILS_PER_DAY] + DAY)
    return max(times, default=0)
