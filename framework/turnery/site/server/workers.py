"""Several worker processes on one listening socket, replaced when they die."""

import dataclasses
import json
import logging
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import gevent
from gevent.event import Event

from turnery.site.settings import Settings, StartupError

log = logging.getLogger(__name__)

_RESTART_PAUSE = 1.0
_STOP_SECONDS = 30
_READY = "ready\n"


def stop_signal() -> Event:
    """An event that SIGTERM or Ctrl-C sets."""
    stopping = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        gevent.signal_handler(number, stopping.set)
    return stopping


class _Worker:
    """A child process, and a line to it. Each side takes the line's end as the other's."""

    def __init__(self, settings: Settings, listener: socket.socket, number: int) -> None:
        self._line, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "turnery.commands._worker", str(theirs.fileno())],
                pass_fds=(theirs.fileno(), listener.fileno()),
            )
        # Sent over the line, since arguments would show the passwords to every local user.
        brief = [dataclasses.asdict(settings), listener.fileno(), number]
        self._line.sendall(json.dumps(brief, default=str).encode() + b"\n")

    def wait_until_ready(self) -> None:
        with self._line.makefile(encoding="utf-8") as line:
            report = line.readline()
        if report != _READY:
            raise StartupError(report.strip() or "A worker ended while starting; see the log.")

    def dismiss(self) -> None:
        self._line.close()

    def wait_or_kill(self) -> None:
        try:
            self.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()


def supervise(settings: Settings, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Keep `settings.workers` workers running until a signal says to stop."""
    stopping = stop_signal()
    workers = [_Worker(settings, listener, number) for number in range(settings.workers)]
    try:
        for worker in workers:
            worker.wait_until_ready()
        on_ready()
        while not stopping.wait(_RESTART_PAUSE):
            for number, worker in enumerate(workers):
                if (status := worker.process.poll()) is not None:
                    log.error("Replacing a worker", extra={"worker": number, "status": status})
                    worker.dismiss()
                    workers[number] = _Worker(settings, listener, number)
    finally:
        listener.close()
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            worker.wait_or_kill()


class Supervisor:
    """A worker's end of the line: what to serve, and when to stop."""

    def __init__(self, descriptor: int) -> None:
        self._line = socket.socket(fileno=descriptor)
        with self._line.makefile(encoding="utf-8") as line:
            values, listening, self.worker_number = json.loads(line.readline())
        values.update(data=Path(values["data"]), games=tuple(map(Path, values["games"])))
        self.settings = Settings(**values)
        self.listener = socket.socket(fileno=listening)

    def report(self, problem: str | None = None) -> None:
        """Say that this worker serves, or why it cannot."""
        report = _READY if problem is None else " ".join(problem.split()) + "\n"
        try:
            self._line.sendall(report.encode())
        except OSError:
            log.debug("The supervisor has gone")

    def wait_for_dismissal(self) -> None:
        """Return once the supervisor hangs up or dies, so that no worker is left behind."""
        try:
            self._line.recv(1)
        except OSError:
            log.debug("The supervisor has gone")
