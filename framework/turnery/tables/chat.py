"""Chat at a table. Players, spectators and perhaps each team have a channel of their own."""

import unicodedata

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.storage.blocks import blockers_of
from turnery.storage.chat import ChatLine, add_line, read_lines
from turnery.storage.database import Database
from turnery.tables.bus import Bus, table_topic
from turnery.tables.cache import TableCache
from turnery.tables.refusals import check_access, check_request_id
from turnery.tables.table import Listing

LONGEST_LINE = 500
_LARGEST_ID = 2**31 - 1


class Chat:
    """Stores lines, then publishes them on the bus."""

    def __init__(self, database: Database, cache: TableCache, bus: Bus) -> None:
        self._database = database
        self._cache = cache
        self._bus = bus

    def say(
        self,
        table_id: str,
        user: int,
        text: str,
        line_id: str | None = None,
        to: object = None,
    ) -> ChatLine:
        """Add a line to one of the user's channels. The same `line_id` gets the first line."""
        check_request_id(line_id)
        table = self._cache.get(table_id)
        check_access(table, user)
        channel = _channel(table, user, to)
        line, is_new = add_line(self._database, table.id, channel, user, _tidy(text), line_id)
        if is_new:
            with self._database.read() as conn:
                news = line.to_json() | {"hidden_from": list(blockers_of(conn, user))}
            self._bus.publish(table_topic(table.id, "chat"), news)
        return line

    def lines(
        self, table: Listing, user: int | None, after: int = 0, limit: int = 100
    ) -> list[ChatLine]:
        """The last lines of the user's channels whose id is above `after`, oldest first."""
        after = max(0, min(after, _LARGEST_ID))
        channels = [*table.channels(user).values()]
        return read_lines(self._database, table.id, channels, user, after, limit)


def _channel(table: Listing, user: int, name: object) -> str:
    """A line that cannot go where it was meant to go is refused, never said to others."""
    channels = table.channels(user)
    # Without teams there is no choice, and released clients may send any `channel`.
    if name is None or not (table.teams or name == "team"):
        return next(iter(channels.values()))
    if not isinstance(name, str) or name not in ("players", "spectators", "team"):
        raise Refusal("malformed", _("“channel” must be “players”, “team” or “spectators”."))
    if name not in channels:
        raise Refusal("forbidden", _("You have no such chat at this table."))
    return channels[name]


def _tidy(text: object) -> str:
    """One line, without control characters or halves of characters."""
    if isinstance(text, str) and len(text) <= LONGEST_LINE:
        kept = (" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)
        if line := " ".join("".join(kept).split()):
            return line
    raise Refusal(
        "malformed", _("A chat line must have 1 to {most} characters.", most=LONGEST_LINE)
    )
