"""The rules for a member's e-mail address, and for resetting a password by it."""

import time
from collections.abc import Collection

import sqlalchemy as sa

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.passwords import hash_password
from turnery.site.accounts.service import Accounts
from turnery.site.notices.mail.links import Links
from turnery.site.notices.mail.syntax import parse_address
from turnery.site.notices.mail.topics import TOPICS
from turnery.storage import mail_addresses, outbox
from turnery.storage.accounts import User
from turnery.storage.database import Database
from turnery.storage.mail_addresses import MailAddress
from turnery.storage.outbox import Purpose
from turnery.tables.speeds import DAY, HOUR

CONFIRMATIONS_PER_DAY = 5  # for each member, and to each address
RESETS_PER_HOUR = 3


class Addresses:
    """Bad input raises `Refusal`. Mails are only queued here."""

    def __init__(self, database: Database, accounts: Accounts, links: Links, limits: bool) -> None:
        self._database = database
        self._accounts = accounts
        self._links = links
        self._limits = limits

    def of(self, user: int) -> MailAddress | None:
        with self._database.read() as conn:
            return mail_addresses.of_user(conn, user)

    def set(self, user: User, text: str, language: str) -> str:
        """Replace the member's address, and ask the new one to confirm. Gives it as stored."""
        try:
            address = parse_address(text)
        except ValueError:
            address = ""
        if "." not in address.partition("@")[2]:
            raise Refusal("bad_address", _("That is not an e-mail address like name@example.org."))
        with self._database.write() as conn:
            old = mail_addresses.of_user(conn, user.id)
            if old and old.address == address and old.is_confirmed:
                raise Refusal("bad_address", _("That is your address already."))
            self._ask_to_confirm(conn, user.id, address)
            if old is None or old.address != address:
                mail_addresses.store(conn, user.id, address, language, old.muted if old else [])
        return address

    def ask_again(self, user: User) -> None:
        with self._database.write() as conn:
            if (known := mail_addresses.of_user(conn, user.id)) and not known.is_confirmed:
                self._ask_to_confirm(conn, user.id, known.address)

    def _ask_to_confirm(self, conn: sa.Connection, user: int, address: str) -> None:
        now, key = time.time(), address.lower()
        asked = outbox.count_asked(conn, Purpose.CONFIRMATION, now - DAY, user, key)
        if self._limits and asked >= CONFIRMATIONS_PER_DAY:
            message = _(
                "We send at most {n} confirmation mails a day. Try again tomorrow.",
                n=CONFIRMATIONS_PER_DAY,
            )
            raise Refusal("rate_limited", message)
        outbox.add(conn, [outbox.row(Purpose.CONFIRMATION, user, now, about=key)])

    def to_confirm(self, token: str) -> MailAddress | None:
        found = self._links.read(Purpose.CONFIRMATION, token, lambda user: (self.of(user), ""))
        return found[0] if found else None

    def confirm(self, address: MailAddress) -> None:
        with self._database.write() as conn:
            mail_addresses.change(conn, address, is_confirmed=True)

    def remove(self, user: User) -> None:
        with self._database.write() as conn:
            mail_addresses.remove(conn, user.id)

    def to_unsubscribe(self, token: str) -> MailAddress | None:
        with self._database.read() as conn:
            return mail_addresses.with_token(conn, token)

    def choose_topics(self, address: MailAddress, wanted: Collection[str]) -> None:
        with self._database.write() as conn:
            mail_addresses.change(conn, address, muted=[t for t in TOPICS if t not in wanted])

    def ask_for_reset(self, name_or_address: str) -> None:
        """Queues a mail for each account that fits. It never tells whether there was one."""
        now, named = time.time(), self._accounts.named(name_or_address)
        try:
            address = parse_address(name_or_address)
        except ValueError:
            address = ""
        with self._database.write() as conn:
            found = mail_addresses.confirmed_of(conn, [named.id] if named else [])
            found |= {each.user_id: each for each in mail_addresses.confirmed_as(conn, address)}
            for user, each in found.items():
                asked = outbox.count_asked(conn, Purpose.RESET, now - HOUR, user)
                if asked < RESETS_PER_HOUR or not self._limits:
                    row = outbox.row(Purpose.RESET, user, now, about=each.address.lower())
                    outbox.add(conn, [row])

    def to_reset(self, token: str) -> tuple[MailAddress, str] | None:
        """Whose password the link resets, and its present hash."""
        password_hash = self._accounts.store.password_hash
        return self._links.read(
            Purpose.RESET, token, lambda user: (self.of(user), password_hash(user) or "")
        )

    def reset(self, token: str, password: str) -> User | None:
        """Set the password and end every login. None if the link is spent, even at this instant."""
        if (found := self.to_reset(token)) is None:
            return None
        address, old_hash = found
        if not self._accounts.store.replace_password(
            address.user_id, old_hash, hash_password(password)
        ):
            return None
        if user := self._accounts.user(address.user_id):
            self._accounts.end_logins(user)
        return user
