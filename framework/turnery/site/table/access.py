"""Who is calling, and which tables they may look at."""

import re
from dataclasses import dataclass

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.services import Services
from turnery.storage.accounts import User
from turnery.tables import Table

_TABLE_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


@dataclass(slots=True)
class Caller:
    """Known from the login and the connection, never from what a request claims."""

    user: User | None
    address: str
    language: str

    @property
    def user_id(self) -> int | None:
        return self.user.id if self.user else None

    @property
    def key(self) -> int | str:
        """Whom a rate is counted against."""
        return self.user.id if self.user else self.address

    def require_user(self) -> User:
        if self.user is None:
            raise Refusal("unauthorized", _("Sign in or send a token first."))
        return self.user


def checked_id(table_id: str) -> str:
    if not _TABLE_ID.fullmatch(table_id):
        raise _no_such_table()
    return table_id


def viewable_table(services: Services, table_id: str, user: User | None) -> Table:
    """The table as it is now, unless it is closed to this user."""
    user_id = user.id if user else None
    table = services.tables.view(checked_id(table_id), user_id, admin=bool(user and user.is_admin))
    if table.seat_of(user_id) is None and not services.game_access.may_see(user, table.game):
        raise _no_such_table()
    return table


def chosen_seat(table: Table, own: int | None, asked: int | None) -> int | None:
    """The seat to look back from; 0 asks for a spectator's. Others' open when the game is over."""
    if asked is None:
        return own
    if not 0 <= asked <= table.players:
        raise Refusal("not_found", _("This table has no seat {n}.", n=asked))
    if asked not in (0, own) and table.status != "finished":
        raise Refusal("forbidden", _("Other seats can be viewed once the game has finished."))
    return asked or None


def _no_such_table() -> Refusal:
    return Refusal("not_found", _("There is no such table."))
