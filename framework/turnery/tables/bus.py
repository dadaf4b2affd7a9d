"""Messages between the parts of a site. They are hints: the database holds the truth."""

from collections.abc import Callable
from typing import Any

from turnery.storage.database import Database
from turnery.tables.background import attempt

Subscriber = Callable[[dict[str, Any]], object]

RESYNC = "resync"  # the topic that says: messages may have been lost, read the database again


class BusError(Exception):
    """Redis cannot be used. The text tells the operator why."""


class Bus:
    """Delivers messages within one process."""

    shared = False
    redis: Any = None
    channel = "turnery"

    def __init__(self) -> None:
        self._subscribers: dict[str, list[Subscriber]] = {}

    def subscribe(self, topic: str, callback: Subscriber) -> Callable[[], None]:
        """Hear every later message on `topic`. Returns the function that ends this."""
        subscribers = self._subscribers.setdefault(topic, [])
        subscribers.append(callback)
        return lambda: subscribers.remove(callback)

    def publish(self, topic: str, message: dict[str, Any]) -> None:
        """Tell all subscribers. Never raises, and never waits for the network."""
        self._deliver(topic, message)

    def close(self) -> None:
        """Send what is waiting and let go of the network."""

    def _deliver(self, topic: str, message: dict[str, Any]) -> None:
        for callback in tuple(self._subscribers.get(topic, ())):
            attempt(callback, message)


def open_bus(redis_url: str | None, database: Database) -> Bus:
    """The bus of the site that lives in `database`: on Redis if there is one."""
    if not redis_url:
        return Bus()
    try:
        from turnery.tables.redis_bus import RedisBus
    except ImportError as error:
        raise BusError('Redis needs the postgres extra: pip install ".[postgres]"') from error
    return RedisBus(redis_url, f"turnery:{database.site_id()}")
