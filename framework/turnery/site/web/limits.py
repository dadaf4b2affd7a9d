"""How much one visitor may ask for. Every figure is well above what a real player needs."""

import hashlib
import logging
import time
from dataclasses import dataclass
from typing import Any

from turnery.engine.errors import Refusal
from turnery.engine.text import _

log = logging.getLogger(__name__)

MAX_BODY = 64 * 1024
MAX_NESTING = 16
MAX_BACKLOG = 1024 * 1024
"""Bytes that may wait for one socket before it is dropped as too slow."""

# Counted by each worker for its own sockets.
SOCKETS_PER_USER = 32
SOCKETS_PER_ADDRESS = 256
SPECTATORS_PER_TABLE = 1000
TABLES_PER_SOCKET = 32

_REDIS_PAUSE = 5.0
_SWEEP_INTERVAL = 60.0


@dataclass(frozen=True)
class Rate:
    """At most `count` uses in `seconds`, from the first use on.

    A worker tells Redis after every `batch` uses, so frequent ones need not each pay for a
    round trip; each further worker can then let that many more through.
    """

    name: str
    count: int
    seconds: int
    batch: int = 1


LOGIN = Rate("login", 60, 300)
PASSWORD = Rate("password", 10, 300)
LOGIN_NAME = Rate("login_name", 100, 300)
REGISTER = Rate("register", 60, 3600)
REGISTER_ATTEMPT = Rate("register_attempt", 300, 60)
GUEST = Rate("guest", 120, 60)
WIKI_EDIT = Rate("wiki_edit", 30, 300)
CREATE_TABLE = Rate("create_table", 60, 60)
CHAT = Rate("chat", 20, 10)
COMMAND = Rate("command", 600, 10, batch=20)
READ = Rate("read", 2000, 10, batch=20)
WATCH = Rate("watch", 300, 10, batch=10)
CONNECT = Rate("connect", 600, 10, batch=10)


@dataclass(slots=True)
class _Window:
    ends: float
    used: int = 0
    unshared: int = 0


class Limits:
    """Counts uses in this process and, while Redis answers, across the whole site."""

    def __init__(
        self, enabled: bool = True, redis_url: str | None = None, namespace: str = ""
    ) -> None:
        self.enabled = enabled
        self._namespace = namespace
        self._windows: dict[tuple[str, object], _Window] = {}
        self._next_sweep = 0.0
        self._redis: Any = None
        self._redis_resumes = 0.0
        if enabled and redis_url:
            self._redis = _connect(redis_url)

    def check(self, rate: Rate, key: object) -> None:
        """Count one use by `key` (a user, an address), and refuse it if it is one too many."""
        if not self.enabled:
            return
        now = time.monotonic()
        window = self._window(rate, key, now)
        window.used += 1
        window.unshared += 1
        if self._redis and window.used <= rate.count and window.unshared >= rate.batch:
            self._share(rate, key, window, now)
        if window.used > rate.count:
            raise Refusal("rate_limited", _("That was too much at once. Wait a little and retry."))

    def check_count(self, present: int, most: int) -> None:
        """Refuse one more connection where `present` have reached the `most` allowed."""
        if self.enabled and present >= most:
            raise Refusal(
                "too_many_connections",
                _("Too many connections: the limit is {most}.", most=most),
            )

    def _window(self, rate: Rate, key: object, now: float) -> _Window:
        if now >= self._next_sweep:
            self._next_sweep = now + _SWEEP_INTERVAL
            self._windows = {k: w for k, w in self._windows.items() if w.ends > now}
        if isinstance(key, str):
            key = key[:200]
        window = self._windows.get((rate.name, key))
        if window is None or window.ends <= now:
            window = self._windows[rate.name, key] = _Window(now + rate.seconds)
        return window

    def _share(self, rate: Rate, key: object, window: _Window, now: float) -> None:
        from redis import RedisError

        if now < self._redis_resumes:
            return
        digest = hashlib.blake2b(ascii(key).encode(), digest_size=12).hexdigest()
        name = f"turnery:{self._namespace}:rate:{rate.name}:{digest}"
        uses, window.unshared = window.unshared, 0
        try:
            counting = self._redis.pipeline().set(name, 0, ex=rate.seconds, nx=True)
            _created, total, milliseconds_left = counting.incrby(name, uses).pttl(name).execute()
        except RedisError as error:
            self._redis_resumes = time.monotonic() + _REDIS_PAUSE
            log.warning("Redis is away, so this worker counts rates alone: %s", error)
        else:
            window.used = max(window.used, total)
            window.ends = now + max(milliseconds_left, 0) / 1000


def _connect(url: str) -> Any:
    import redis  # only installed with the `postgres` extra
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    return redis.Redis.from_url(
        url, socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 0)
    )
