"""Background work: greenlets in the server, where gevent has patched, and threads elsewhere."""

import logging
import threading
from collections.abc import Callable

from turnery.storage.errors import DatabaseUnavailable

log = logging.getLogger("turnery.tables")


def attempt(work: Callable[..., object], *args: object) -> None:
    """Run `work`, and log its failure rather than pass it on."""
    try:
        work(*args)
    except DatabaseUnavailable as error:
        log.warning("%s", error)
    except Exception:
        log.exception("%s failed", getattr(work, "__qualname__", work))


def spawn(work: Callable[..., object], *args: object) -> threading.Thread:
    """Start `work` beside the caller."""
    thread = threading.Thread(target=attempt, args=(work, *args), daemon=True)
    thread.start()
    return thread


def repeat(
    work: Callable[[], object], seconds: float, until: threading.Event, at_once: bool = False
) -> threading.Thread:
    """Run `work` in the background, every so many seconds."""

    def loop() -> None:
        if at_once:
            attempt(work)
        while not until.wait(seconds):
            attempt(work)

    return spawn(loop)
