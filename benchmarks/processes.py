"""Child processes that always end with their block, and what Linux says they have used."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

HERE = Path(__file__).parent
PATIENCE = 120


class BenchmarkError(Exception):
    """A measurement could not be made. The text says why."""


@contextmanager
def running(command: Sequence[object], **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Settings that would point a server at someone's real database are not passed on."""
    private = ("TURNERY_", "FLATFILE_", "PG")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(private)}
    environment = kept | {"NODE_ENV": "production"} | options.pop("env", {})
    try:
        process = subprocess.Popen(list(map(str, command)), text=True, env=environment, **options)
    except FileNotFoundError:
        raise BenchmarkError(f"this benchmark needs {command[0]} on PATH") from None
    with process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()


def wait_until_ready(process: subprocess.Popen[str], log: Path, ready: Callable[[], T | None]) -> T:
    give_up = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < give_up:
        if found := ready():
            return found
        time.sleep(0.05)
    raise BenchmarkError(f"{process.args!r} did not start:\n{log.read_text()}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _family(root: int) -> list[list[str]]:
    """The fields of /proc/PID/stat, from the third on, for a process and its descendants."""
    stats = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            stats[int(file.parent.name)] = file.read_text().rpartition(")")[2].split()
    family = [root]
    for parent in family:
        family += [pid for pid, fields in stats.items() if int(fields[1]) == parent]
    return [stats[pid] for pid in family]


def cpu_seconds(root: int) -> float:
    """User and system time of all threads and descendants, also those that have ended."""
    ticks = sum(int(field) for fields in _family(root) for field in fields[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def resident_mib(root: int) -> float:
    return sum(int(fields[21]) for fields in _family(root)) * os.sysconf("SC_PAGE_SIZE") / 2**20
