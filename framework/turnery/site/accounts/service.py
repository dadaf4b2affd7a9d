"""The rules of accounts: guests, registration, logins and tokens."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import TypeGuard

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.names import clean_name
from turnery.site.accounts.passwords import check_new_password, hash_password, password_matches
from turnery.storage.accounts import AccountStore, Login, NameTaken, User, name_key
from turnery.storage.database import Database
from turnery.tables.bus import Bus

LOGINS_TOPIC = "logins"
BROWSER_LOGIN_SECONDS = 365 * 24 * 3600
MOST_API_TOKENS = 20


class Accounts:
    """Everything that can happen to an account. Bad input raises `Refusal`."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self.store = AccountStore(database)
        self._bus = bus

    def authenticate(self, token: object) -> Login | None:
        """The login behind a token or cookie, unless it has ended or its user is shut out."""
        return self.store.login(_digest(token)) if _is_token(token) else None

    def is_banned(self, token: object) -> bool:
        """Whether a ban is why `authenticate` refuses this token."""
        return _is_token(token) and self.store.is_banned(_digest(token))

    def live_logins(self, login_ids: Iterable[int]) -> dict[int, Login]:
        """Those of the logins that `authenticate` would still accept."""
        return self.store.live_logins(login_ids)

    def user(self, user_id: int) -> User | None:
        return self.store.users([user_id]).get(user_id)

    def named(self, name: str) -> User | None:
        return self.store.named(name)

    def names(self, user_ids: Iterable[int]) -> dict[int, str]:
        return {user.id: user.display_name for user in self.store.users(user_ids).values()}

    def create_guest(self, name: object, kind: str = "guest") -> tuple[User, str]:
        """A new guest and their token."""
        user = self.store.add_user(clean_name(name))
        return user, self.open_login(user, kind)

    def check_registration(self, name: str, password: str) -> None:
        """Refuses what `register` would, and changes nothing."""
        if owner := self.store.named(clean_name(name)):
            raise _name_taken(owner.name)
        check_new_password(password)

    def register(self, name: str, password: str, guest: User | None = None) -> User:
        """Makes an account. A guest stays the same user, and so keeps their tables."""
        name = clean_name(name)
        try:
            if self.store.named(name):
                raise NameTaken(name)
            hashed = hash_password(password)
            if guest is None:
                return self.store.add_user(name, hashed)
            self.store.change_user(
                guest.id, name=name, name_key=name_key(name), password_hash=hashed, is_guest=False
            )
        except NameTaken:
            raise _name_taken(name) from None
        return self.store.users([guest.id])[guest.id]

    def check_credentials(self, name: str, password: str) -> User:
        user = self.store.named(name)
        stored = self.store.password_hash(user.id) if user else None
        if not password_matches(stored, password) or user is None:
            raise Refusal("wrong_password", _("That name and password don't match."))
        if user.banned:
            raise Refusal("forbidden", _("This account has been banned."))
        return user

    def confirm_password(self, user: User, password: str) -> None:
        if not password_matches(self.store.password_hash(user.id), password):
            raise Refusal("wrong_password", _("That is not your current password."))

    def set_password(self, user: User, password: str, keep: Login | None = None) -> None:
        """Also ends every other login and token, since the old password may have made them."""
        self.store.change_user(user.id, password_hash=hash_password(password))
        self.end_logins(user, keep=keep.id if keep else None)

    def open_login(self, user: User, kind: str = "browser", label: str = "") -> str:
        """A new token. Only its hash is stored."""
        token = secrets.token_urlsafe(32)
        lifetime = BROWSER_LOGIN_SECONDS if kind == "browser" else None
        self.store.add_login(user.id, _digest(token), kind, label, lifetime)
        return token

    def create_api_token(self, user: User, label: str) -> str:
        if len(self.store.api_tokens(user.id)) >= MOST_API_TOKENS:
            message = _("You have {n} tokens already. Revoke one first.", n=MOST_API_TOKENS)
            raise Refusal("too_many_tokens", message)
        return self.open_login(user, "api", clean_name(label))

    def end_logins(self, user: User, only: int | None = None, keep: int | None = None) -> None:
        """Ends logins, and tells every worker to drop their sockets."""
        if ended := self.store.end_logins(user.id, only, keep):
            self._bus.publish(LOGINS_TOPIC, {"user": user.id, "logins": ended})

    def set_admin(self, user: User, is_admin: bool) -> None:
        if is_admin and user.is_guest:
            raise Refusal("illegal", _("A guest cannot be an admin."))
        if not is_admin:
            self._require_another_admin(user)
        self.store.change_user(user.id, role="admin" if is_admin else "player")

    def set_banned(self, user: User, banned: bool) -> None:
        if banned:
            self._require_another_admin(user)
        self.store.change_user(user.id, banned=banned)
        if banned and (ended := self.store.ban_logins(user.id)):
            self._bus.publish(LOGINS_TOPIC, {"user": user.id, "logins": ended})

    def delete(self, user: User) -> None:
        self._require_another_admin(user)
        self.store.erase_user(user.id)
        self.end_logins(user)

    def _require_another_admin(self, user: User) -> None:
        if user.is_admin and not user.banned and self.store.count_admins() == 1:
            raise Refusal("last_admin", _("The site needs an admin. Appoint another one first."))


def _name_taken(name: str) -> Refusal:
    return Refusal("name_taken", _("The name {name} is taken. Please choose another.", name=name))


def _is_token(token: object) -> TypeGuard[str]:
    return isinstance(token, str) and token.isascii() and 0 < len(token) <= 100


def _digest(token: str) -> str:
    # A token has 256 random bits, so a fast hash is enough.
    return hashlib.sha256(token.encode()).hexdigest()
