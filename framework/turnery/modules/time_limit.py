"""A limit on how long a game's code may run, so that an endless loop cannot hang a command."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

SECONDS = 5.0
"""Of processor time, which a busy machine does not use up."""
_WAITING_FACTOR = 20  # code that sleeps or blocks uses no processor time


class Overdue(BaseException):
    """Not an Exception, so that a game's `except Exception` cannot swallow it."""


def _interrupt(*_details: Any) -> None:
    raise Overdue


@contextmanager
def time_limit(seconds: float | None = None) -> Iterator[None]:
    """Raise Overdue inside the block once it has run too long. Blocks may be nested."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    limit = seconds or SECONDS
    clocks = [
        (signal.SIGPROF, signal.ITIMER_PROF, limit),
        (signal.SIGALRM, signal.ITIMER_REAL, limit * _WAITING_FACTOR),
    ]
    earlier = [
        (number, signal.signal(number, _interrupt), timer, signal.setitimer(timer, time, time))
        for number, timer, time in clocks
    ]
    try:
        yield
    finally:
        for number, handler, timer, remaining in earlier:
            signal.setitimer(timer, *remaining)
            signal.signal(number, handler)
