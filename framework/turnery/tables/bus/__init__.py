"""Messages between the parts of a site. They are hints: the database holds the truth."""

from functools import partial

from turnery.storage.database import Database
from turnery.storage.identity import copy_id
from turnery.tables.bus.local import RESYNC, Bus, BusError

__all__ = ["LOBBY", "RESYNC", "Bus", "BusError", "open_bus", "table_topic", "turn_topic"]

LOBBY = "lobby"


def table_topic(table_id: str, subject: str = "changes") -> str:
    """The topics of one table share a channel, which only workers with viewers listen to."""
    return f"table:{table_id}/{subject}"


def turn_topic(user: int) -> str:
    """Says that the user's turn began or ended at some table."""
    return f"user:{user}/turn"


def open_bus(redis_url: str | None, database: Database) -> Bus:
    """The bus of the site that lives in `database`: on Redis if there is one."""
    if not redis_url:
        return Bus()
    try:
        from turnery.tables.bus.redis_bus import RedisBus
    except ImportError as error:
        raise BusError('Redis needs the postgres extra: pip install ".[postgres]"') from error
    return RedisBus(redis_url, partial(copy_id, database))
