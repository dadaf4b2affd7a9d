"""What a test may learn of, and do to, the processes that it started. Linux only."""

import resource
import time
from contextlib import contextmanager, suppress
from pathlib import Path


def _parents():
    """The parent of each process that has not ended."""
    parents = {}
    for file in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            state, parent, *_rest = (file / "stat").read_text().rpartition(")")[2].split()
            if state not in "ZX":
                parents[int(file.name)] = int(parent)
    return parents


def children(pid):
    return [child for child, parent in _parents().items() if parent == pid]


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


def survivors(pids, seconds):
    """Those of the processes that still run after so many seconds."""
    deadline = time.monotonic() + seconds
    while (left := [*_parents().keys() & pids]) and time.monotonic() < deadline:
        time.sleep(0.1)
    return left


@contextmanager
def full_disk(server):
    """The kernel fails the server's writes beyond the start of any file. Its log still has room."""
    pid, size = server.process.pid, resource.RLIMIT_FSIZE
    usual = resource.prlimit(pid, size)
    resource.prlimit(pid, size, (len(server.log()) + 128 * 1024, usual[1]))
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            resource.prlimit(pid, size, usual)
