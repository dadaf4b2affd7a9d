"""Shares out the CPU time that bots may think for, so that many bots only make each one weaker."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SAVED_SECONDS = 4  # unused time is kept for this long


class Budget:
    """`cores` is the CPU time that all searches together get in each second."""

    def __init__(self, cores: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._cores, self._clock = cores, clock
        self._left, self._at = cores * _SAVED_SECONDS, clock()
        self._thinking = 0
        self._guard = threading.Lock()

    @contextmanager
    def granting(self, wanted: float) -> Iterator[float]:
        """At most `wanted` seconds, and never all that is left, since others will ask."""
        with self._guard:
            now = self._clock()
            earned = (now - self._at) * self._cores
            self._left, self._at = min(self._cores * _SAVED_SECONDS, self._left + earned), now
            self._thinking += 1
            granted = min(wanted, self._left / (self._thinking + 1))
            self._left -= granted
        try:
            yield granted
        finally:
            with self._guard:
                self._thinking -= 1
