"""Stops game code that never returns, so that it fails one call rather than the whole worker.

A CPU timer interrupts the main thread, where the server runs all its greenlets. Time spent
waiting, or lost to a busy machine, does not count. Windows has no such timer.
"""

import atexit
import signal
import time
from collections.abc import Hashable
from types import FrameType, TracebackType

from greenlet import getcurrent

from turnery.engine.errors import GameFault

CPU_SECONDS = 2.0
QUARANTINE_SECONDS = 30.0
_TICK = 0.1

_spent: dict[object, float] = {}  # by greenlet, for those now inside a watchdog
_quarantine: dict[Hashable, float] = {}
_ticking = False


class _Overrun(BaseException):
    """Not an Exception, so that a game's own `except` cannot swallow it."""


class watchdog:
    """Raises GameFault if the block computes for too long.

    Every overrun stalls the worker, so a `key` that overran fails at once for a while.
    """

    __slots__ = ("_key", "_outermost")

    def __init__(self, key: Hashable = None) -> None:
        self._key = key

    def __enter__(self) -> None:
        if _quarantine and _quarantine.get(self._key, 0) > time.monotonic():
            raise GameFault("the game's code ran for too long a moment ago")
        current = getcurrent()
        self._outermost = current not in _spent
        if self._outermost:
            _spent[current] = 0.0
        if not _ticking:
            _start_ticking()

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if self._outermost:
            del _spent[getcurrent()]
        if isinstance(error, _Overrun):
            if self._key is not None:
                _put_in_quarantine(self._key)
            raise GameFault(f"the game's code ran for more than {CPU_SECONDS:g} s") from error


def _put_in_quarantine(key: Hashable) -> None:
    now = time.monotonic()
    for expired in [old for old, until in _quarantine.items() if until < now]:
        del _quarantine[expired]
    _quarantine[key] = now + QUARANTINE_SECONDS


def _start_ticking() -> None:
    global _ticking
    try:
        signal.signal(signal.SIGVTALRM, _tick)
    except (AttributeError, ValueError):  # Windows, or not the main thread
        return
    signal.setitimer(signal.ITIMER_VIRTUAL, _TICK, _TICK)
    _ticking = True


@atexit.register
def _stop_ticking() -> None:
    global _ticking
    if _ticking:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        _ticking = False


def _tick(_signal: int, frame: FrameType | None) -> None:
    current = getcurrent()
    if not _spent:
        _stop_ticking()
    elif current in _spent:
        _spent[current] += _TICK
        in_own_code = frame is not None and frame.f_globals is globals()
        if _spent[current] > CPU_SECONDS and not in_own_code:
            raise _Overrun
