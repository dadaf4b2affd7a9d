"""Greenlets that are lent for one job at a time, since starting one costs more than a switch."""

from collections.abc import Callable

import gevent
from greenlet import getcurrent, greenlet

_MOST_IDLE = 128

_idle: list[greenlet] = []


def run_now(job: Callable[[], None]) -> None:
    """From a callback of the event loop, which must not wait, run a job that may."""
    hand = _idle.pop() if _idle else greenlet(_work, gevent.get_hub())
    hand.switch([job])


def _work(jobs: list[Callable[[], None]]) -> None:
    hub = gevent.get_hub()
    while True:
        jobs.pop()()  # taken out of its list, so that an idle greenlet keeps nothing alive
        if len(_idle) >= _MOST_IDLE:
            return
        _idle.append(getcurrent())
        jobs = hub.switch()
