"""The bus of a site with several workers.

A topic travels on the Redis channel that its name gives up to the first slash, and a worker
listens only to channels that it has subscribers for. Links are bare connections of our own:
redis-py's PubSub would reconnect without telling of the gap.
"""

import json
import queue
import secrets
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from turnery.storage.errors import DatabaseUnavailable
from turnery.tables.background import log, repeat, spawn
from turnery.tables.bus.local import RESYNC, Bus, BusError

REDIS_TIMEOUT = 2.0  # seconds for any connect, read or write
RETRY_SECONDS = 0.5
PING_SECONDS = 5.0
RENAME_SECONDS = 3.0
_CONFIRMATION_SECONDS = 1.0
_BACKLOG = 10_000
_LARGEST_BATCH = 500


class _Listening:
    """One link that listens, and who waits for it to confirm a channel."""

    def __init__(self, link: Any, prefix: str) -> None:
        self.link = link
        self.prefix = prefix
        self.is_broken = False
        self.confirmations: deque[tuple[str, threading.Event]] = deque()
        self.commands: queue.SimpleQueue[tuple[str, ...] | None] = queue.SimpleQueue()

    def subscribe(self, channel: str) -> None:
        self.confirmations.append((channel, threading.Event()))
        self.commands.put(("SUBSCRIBE", self.prefix + channel))

    def write(self) -> None:
        """Runs in the background, so that a link that hangs holds up no caller."""
        try:
            while (command := self.commands.get()) and not self.is_broken:
                self.link.send_command(*command)
        except (redis.RedisError, OSError):
            pass
        finally:
            self.is_broken = True
            self.link.disconnect()


class RedisBus(Bus):
    """Also delivers to the workers with the same `site_name()`. After a gap, all hear RESYNC."""

    shared = True

    def __init__(self, url: str, site_name: Callable[[], str]) -> None:
        super().__init__()
        try:
            self._redis = redis.Redis.from_url(
                url,
                socket_timeout=REDIS_TIMEOUT,
                socket_connect_timeout=REDIS_TIMEOUT,
                retry=Retry(NoBackoff(), 0),
                protocol=2,
            )
            self._sending = self._new_link()
        except (ValueError, TypeError) as error:
            raise BusError(f"the Redis address is not usable: {error}") from error
        self._site_name = site_name
        self.prefix = f"turnery:{site_name()}:"
        self._signature = secrets.token_hex(6).encode()
        self._channels = Counter([RESYNC])
        self._listening: _Listening | None = None
        self._outbox: queue.SimpleQueue[tuple[str, str] | None] = queue.SimpleQueue()
        self._dropped = False  # others missed something of ours
        self._missed = False  # we may have missed something of theirs
        self._closed = threading.Event()
        self._tried = threading.Event()
        self._threads = [spawn(self._send), spawn(self._listen)]
        repeat(self._check_name, RENAME_SECONDS, self._closed)
        if not self._tried.wait(2 * REDIS_TIMEOUT):
            self._missed = True

    def publish(self, topic: str, message: dict[str, Any]) -> None:
        if self._outbox.qsize() < _BACKLOG:
            self._outbox.put((_channel(topic), json.dumps([topic, message])))
        else:
            self._dropped = True
        self._deliver(topic, message)

    def count(self, key: str, uses: int, seconds: int) -> tuple[int, float]:
        name = self.prefix + key
        try:
            counting: Any = self._redis.pipeline().set(name, 0, ex=seconds, nx=True)
            _created, total, milliseconds_left = counting.incrby(name, uses).pttl(name).execute()
        except (redis.RedisError, OSError) as error:
            raise BusError(str(error)) from error
        return total, max(milliseconds_left, 0) / 1000

    def close(self) -> None:
        self._closed.set()
        self._outbox.put(None)
        for thread in self._threads:
            thread.join(REDIS_TIMEOUT)
        self._redis.close()

    def _new_link(self) -> Any:
        """Not from the pool, which would count it for ever against its limit."""
        pool = self._redis.connection_pool
        return pool.connection_class(**pool.connection_kwargs)

    def _check_name(self) -> None:
        with suppress(DatabaseUnavailable):
            if (prefix := f"turnery:{self._site_name()}:") != self.prefix:
                self.prefix = prefix
                self._outbox.put((RESYNC, json.dumps([RESYNC, {}])))

    def _listen_to(self, topic: str) -> None:
        """Waits briefly for Redis to confirm, so that what the caller reads next leaves no gap."""
        channel = _channel(topic)
        with self._guard:
            self._channels[channel] += 1
            if (listening := self._listening) is None:
                return
            if self._channels[channel] == 1:
                listening.subscribe(channel)
            waits = [done for name, done in listening.confirmations if name == channel]
        if waits and not self._missed and not waits[-1].wait(_CONFIRMATION_SECONDS):
            self._missed = True

    def _stop_listening_to(self, topic: str) -> None:
        channel = _channel(topic)
        with self._guard:
            self._channels[channel] -= 1
            if not self._channels[channel]:
                del self._channels[channel]
                if listening := self._listening:
                    listening.commands.put(("UNSUBSCRIBE", listening.prefix + channel))

    def _send(self) -> None:
        """Publish whatever is waiting in one round trip."""
        while True:
            try:
                waiting = [self._outbox.get(timeout=RETRY_SECONDS if self._dropped else None)]
            except queue.Empty:
                waiting = []
            waiting += [
                self._outbox.get() for _ in range(min(self._outbox.qsize(), _LARGEST_BATCH))
            ]
            batches: dict[str, list[str]] = {}
            for channel, message in filter(None, waiting):
                batches.setdefault(channel, []).append(message)
            if self._dropped:
                self._dropped = False
                batches[RESYNC] = [json.dumps([RESYNC, {}])]
            if batches and not self._try_to_send(batches):
                self._dropped = True
                self._closed.wait(RETRY_SECONDS)
            if None in waiting:
                self._sending.disconnect()
                return

    def _try_to_send(self, batches: dict[str, list[str]]) -> bool:
        link = self._sending
        commands = [
            ("PUBLISH", self.prefix + channel, self._signature + f"[{','.join(batch)}]".encode())
            for channel, batch in batches.items()
        ]
        try:
            link.send_packed_command(link.pack_commands(commands))
            for _command in commands:
                link.read_response()
        except (redis.RedisError, OSError):
            link.disconnect()
            return False
        return True

    def _listen(self) -> None:
        is_away = False
        while not self._closed.is_set():
            listening = _Listening(self._new_link(), self.prefix)
            try:
                self._connect(listening)
                if is_away:
                    is_away = False
                    log.warning("Redis is back")
                self._receive(listening)
            except Exception as error:  # whatever went wrong, this worker must listen again
                if not is_away:
                    log.warning("Redis is out of reach, trying again: %s", error)
                is_away = True
            self._hang_up(listening)
            if is_away:
                self._closed.wait(RETRY_SECONDS)

    def _connect(self, listening: _Listening) -> None:
        listening.link.send_command("PING")
        listening.link.read_response()
        with self._guard:
            self._listening = listening
            for channel in self._channels:
                listening.subscribe(channel)
        spawn(listening.write)

    def _hang_up(self, listening: _Listening) -> None:
        with self._guard:
            self._listening, self._missed = None, True
        self._tried.set()
        listening.is_broken = True
        listening.commands.put(None)
        listening.link.disconnect()
        for _channel_name, done in listening.confirmations:
            done.set()

    def _receive(self, listening: _Listening) -> None:
        link, heard, pinged = listening.link, time.monotonic(), False
        while (
            not (self._closed.is_set() or listening.is_broken) and listening.prefix == self.prefix
        ):
            if self._missed and not listening.confirmations:
                self._missed = False
                self._deliver(RESYNC, {})
            if link.can_read(timeout=0.25):
                reply = link.read_response()
                heard, pinged = time.monotonic(), False
                if reply[0] == b"message":
                    self._unpack(reply[2])
                elif reply[0] == b"subscribe":
                    with self._guard:
                        listening.confirmations.popleft()[1].set()
                    self._tried.set()
            elif pinged and time.monotonic() - heard > REDIS_TIMEOUT:
                raise TimeoutError("no answer to a ping")
            elif not pinged and time.monotonic() - heard > PING_SECONDS:
                listening.commands.put(("PING",))
                heard, pinged = time.monotonic(), True

    def _unpack(self, payload: bytes) -> None:
        if payload.startswith(self._signature):
            return
        try:
            for topic, message in json.loads(payload[len(self._signature) :]):
                self._deliver(topic, message)
        except (ValueError, TypeError):
            log.warning("ignored a message under %s that no worker sent", self.prefix)


def _channel(topic: str) -> str:
    return topic.partition("/")[0]
