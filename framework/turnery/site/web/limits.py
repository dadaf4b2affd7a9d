"""How much one visitor may ask for. Every figure is well above what a real player needs."""

import hashlib
import logging
import time
from dataclasses import dataclass

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.tables.background import spawn
from turnery.tables.bus import Bus, BusError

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

_REDIS_WAIT = 1.0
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
INVITE = Rate("invite", 60, 3600)
NOTICE_SETTINGS = Rate("notice_settings", 60, 300)
RESET = Rate("reset", 30, 3600)
RESET_NAME = Rate("reset_name", 3, 3600)
TOURNAMENT = Rate("tournament", 120, 60)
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

    def __init__(self, enabled: bool = True, bus: Bus | None = None) -> None:
        self.enabled = enabled
        self._bus = bus if bus and bus.shared else None
        self._windows: dict[tuple[str, object], _Window] = {}
        self._next_sweep = 0.0
        self._redis_resumes = 0.0

    def check(self, rate: Rate, key: object) -> None:
        """Count one use by `key` (a user, an address), and refuse it if it is one too many."""
        if not self.enabled:
            return
        now = time.monotonic()
        window = self._window(rate, key, now)
        window.used += 1
        window.unshared += 1
        is_due = window.used <= rate.count and window.unshared >= rate.batch
        if self._bus and is_due and now >= self._redis_resumes:
            self._share(self._bus, rate, key, window)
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

    def _share(self, bus: Bus, rate: Rate, key: object, window: _Window) -> None:
        digest = hashlib.blake2b(ascii(key).encode(), digest_size=12).hexdigest()
        uses, window.unshared = window.unshared, 0
        sharing = spawn(self._count, bus, f"rate:{rate.name}:{digest}", uses, rate, window)
        if rate.batch == 1:  # moves, and all else that is frequent, never wait for Redis
            sharing.join(_REDIS_WAIT)

    def _count(self, bus: Bus, name: str, uses: int, rate: Rate, window: _Window) -> None:
        try:
            total, seconds_left = bus.count(name, uses, rate.seconds)
        except BusError as error:
            self._redis_resumes = time.monotonic() + _REDIS_PAUSE
            log.warning("Redis is away, so this worker counts rates alone: %s", error)
        else:
            window.used = max(window.used, total)
            window.ends = time.monotonic() + seconds_left
