"""The bus of a site with several workers: one Redis channel."""

import json
import queue
import secrets
import threading
import time
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from turnery.tables.background import log, spawn
from turnery.tables.bus import RESYNC, Bus, BusError

_BACKLOG = 10_000
_RETRY_SECONDS = 0.5
_PING_SECONDS = 5


class RedisBus(Bus):
    """Also delivers to the other workers. After an outage, everyone hears `RESYNC`."""

    shared = True

    def __init__(self, url: str, channel: str) -> None:
        super().__init__()
        try:
            self.redis = redis.Redis.from_url(
                url, socket_timeout=2, socket_connect_timeout=2, retry=Retry(NoBackoff(), 1)
            )
        except ValueError as error:
            raise BusError(f"the Redis address is not usable: {error}") from error
        self.channel = channel
        self._sender = secrets.token_hex(6)
        self._outbox: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._dropped = False
        self._closed = threading.Event()
        self._tried = threading.Event()
        self._threads = [spawn(self._send), spawn(self._listen)]
        self._tried.wait(5)

    def publish(self, topic: str, message: dict[str, Any]) -> None:
        if self._outbox.qsize() < _BACKLOG:
            self._outbox.put(json.dumps([topic, message]))
        else:
            self._dropped = True
        self._deliver(topic, message)

    def close(self) -> None:
        self._closed.set()
        self._outbox.put(None)
        for thread in self._threads:
            thread.join(3)
        self.redis.close()

    def _send(self) -> None:
        """Publish whatever is waiting as one Redis message."""
        while True:
            try:
                waiting = [self._outbox.get(timeout=_RETRY_SECONDS if self._dropped else None)]
            except queue.Empty:
                waiting = []
            waiting += [self._outbox.get() for _ in range(self._outbox.qsize())]
            batch = [message for message in waiting if message]
            if self._dropped:
                self._dropped = False
                batch.append(json.dumps([RESYNC, {}]))
            try:
                if batch:
                    self.redis.publish(self.channel, f'["{self._sender}",{",".join(batch)}]')
            except (redis.RedisError, OSError):
                self._dropped = True
            if None in waiting:
                return

    def _listen(self) -> None:
        cut_off = False
        while not self._closed.is_set():
            # A bare connection, since redis-py's PubSub would reconnect without telling of the gap.
            link = self.redis.connection_pool.make_connection()
            try:
                link.send_command("SUBSCRIBE", self.channel)
                link.read_response(push_request=True)
                self._tried.set()
                if cut_off:
                    cut_off = False
                    log.warning("Redis is back")
                    self._deliver(RESYNC, {})
                self._receive(link)
            except (redis.RedisError, OSError) as error:
                if not cut_off:
                    log.warning("Redis is out of reach, trying again: %s", error)
                cut_off = True
                self._tried.set()
                self._closed.wait(_RETRY_SECONDS)
            finally:
                link.disconnect()

    def _receive(self, link: Any) -> None:
        heard = time.monotonic()
        while not self._closed.is_set():
            if not link.can_read(timeout=0.25):
                if time.monotonic() - heard < _PING_SECONDS:
                    continue
                link.send_command("PING")  # on a dead link, the read below times out
            reply = link.read_response(push_request=True)
            heard = time.monotonic()
            if isinstance(reply, list) and reply[0] == b"message":
                self._unpack(reply[2])

    def _unpack(self, payload: bytes) -> None:
        try:
            sender, *batch = json.loads(payload)
            if sender != self._sender:
                for topic, message in batch:
                    self._deliver(topic, message)
        except (ValueError, TypeError):
            log.warning("ignored a message on %s that no worker sent", self.channel)
