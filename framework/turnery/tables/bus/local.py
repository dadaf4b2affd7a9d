"""The bus of a site with one worker."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from turnery.tables.background import attempt

Subscriber = Callable[[dict[str, Any]], object]

RESYNC = "resync"  # the topic that says: messages may have been lost, read the database again


class BusError(Exception):
    """Redis cannot be used. The text tells the operator why."""


class Bus:
    """Delivers messages within one process."""

    shared = False

    def __init__(self) -> None:
        self._subscribers: dict[str, dict[object, Subscriber]] = {}
        self._guard = threading.Lock()

    def subscribe(self, topic: str, callback: Subscriber) -> Callable[[], None]:
        """Hear every later message on `topic`, or else a RESYNC. Gives the way to end this."""
        key = object()
        with self._guard:
            self._subscribers.setdefault(topic, {})[key] = callback
        self._listen_to(topic)
        return partial(self._unsubscribe, topic, key)

    def publish(self, topic: str, message: dict[str, Any]) -> None:
        """Tell all subscribers. Never raises, and never waits for the network."""
        self._deliver(topic, message)

    def count(self, key: str, uses: int, seconds: int) -> tuple[int, float]:
        """Add to a counter of all workers that lasts `seconds`. Gives its total and time left."""
        raise BusError("this bus has no other workers to count with")

    def close(self) -> None:
        """Send what is waiting and let go of the network."""

    def _unsubscribe(self, topic: str, key: object) -> None:
        with self._guard:
            if self._subscribers.get(topic, {}).pop(key, None) is None:
                return
            if not self._subscribers[topic]:
                del self._subscribers[topic]
        self._stop_listening_to(topic)

    def _listen_to(self, topic: str) -> None:
        """A subscriber came."""

    def _stop_listening_to(self, topic: str) -> None:
        """A subscriber went."""

    def _deliver(self, topic: str, message: dict[str, Any]) -> None:
        if subscribers := self._subscribers.get(topic):
            for callback in tuple(subscribers.values()):
                attempt(callback, message)
