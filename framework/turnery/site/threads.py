"""Slow work on a real thread, so that tables play on meanwhile."""

from collections.abc import Callable
from typing import TypeVar

import gevent
from gevent.monkey import is_module_patched

T = TypeVar("T")


def off_the_event_loop(work: Callable[[], T]) -> T:
    """For copying files, importing code, and cutting or compressing pictures."""
    if not is_module_patched("threading"):
        return work()

    def outcome() -> tuple[T] | Exception:
        try:
            return (work(),)
        except Exception as error:  # gevent would print it as a crash
            return error

    result: tuple[T] | Exception = gevent.get_hub().threadpool.apply(outcome)
    if isinstance(result, Exception):
        raise result
    return result[0]
