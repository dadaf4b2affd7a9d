"""Whom to invite: people by name or id, and recent opponents."""

from collections.abc import Collection

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.services import Services
from turnery.site.web import limits
from turnery.storage.accounts import User
from turnery.storage.blocks import blocked_by
from turnery.storage.table_lists import recent_opponents

MOST_SUGGESTED = 8
_LONGEST_QUERY = 100


def named(services: Services, name: str) -> User:
    user = services.accounts.named(name[:_LONGEST_QUERY])
    if user is None or user.banned:
        message = _("No member is called {name}.", name=name[:_LONGEST_QUERY])
        raise Refusal("unknown_user", message)
    return user


def counted(services: Services, sender: User, users: list[int]) -> list[int]:
    """The same users, once each has been counted against the sender's rate."""
    for _user in users:
        try:
            services.limits.check(limits.INVITE, sender.id)
        except Refusal as refusal:
            reason = _("You can send {n} invitations an hour.", n=limits.INVITE.count)
            raise Refusal(refusal.code, reason) from None
    return users


def opponents(services: Services, user: User, leave_out: Collection[int | None] = ()) -> list[User]:
    """Those whom the user last played with and has not blocked."""
    with services.database.read() as conn:
        ids, blocked = recent_opponents(conn, user.id), blocked_by(conn, user.id)
    wanted = [each for each in ids if each not in blocked and each not in leave_out]
    return existing(services, wanted)[:MOST_SUGGESTED]


def existing(services: Services, ids: Collection[int]) -> list[User]:
    """In the order given, without banned and deleted accounts."""
    found = services.accounts.store.users(ids)
    return [user for user in map(found.get, ids) if user and not (user.banned or user.deleted)]


def blocked(services: Services, user: User) -> list[User]:
    people = services.accounts.store.users(services.tables.invitations.blocked_by(user.id))
    return sorted(people.values(), key=lambda each: each.name.casefold())
