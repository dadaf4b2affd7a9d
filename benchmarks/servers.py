"""The servers under test. Each starts empty, on a free port of the loopback interface."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from benchmarks.processes import (
    HERE,
    BenchmarkError,
    cpu_seconds,
    free_port,
    running,
    wait_until_ready,
)


@dataclass(frozen=True)
class Server:
    kind: Literal["turnery", "boardgame"]
    url: str
    pid: int
    services: Sequence[int] = ()
    """The process ids of its own PostgreSQL and Redis."""

    def cpu(self) -> tuple[float, float]:
        """Seconds used so far by the server, and by its services."""
        return cpu_seconds(self.pid), sum(map(cpu_seconds, self.services))


@dataclass(frozen=True)
class Build:
    """A checkout of turnery, and the Python that runs it."""

    source: Path = HERE.parent
    python: str = sys.executable

    @property
    def games(self) -> list[str]:
        files = (self.source / "games" / "turnery_games").glob("*/game.py")
        return sorted(file.parent.name for file in files)

    @property
    def environment(self) -> dict[str, str]:
        return {"PYTHONPATH": f"{self.source / 'framework'}:{self.source / 'games'}"}


THIS_BUILD = Build()


@contextmanager
def checked_out(commit: str) -> Iterator[Build]:
    """An earlier turnery from git's history, on today's Python and libraries."""
    with scratch() as folder:
        command = ["git", "archive", "--output", folder / "source.tar", commit]
        with running(command, cwd=HERE.parent, stderr=subprocess.PIPE) as git:
            complaint = git.communicate()[1]
        if git.returncode:
            raise BenchmarkError(f"git cannot give {commit}; is this a full clone? {complaint}")
        subprocess.run(["tar", "xf", "source.tar"], cwd=folder, check=True)
        yield Build(folder)


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder on a real disk: /tmp is often memory, where a commit costs nothing."""
    with TemporaryDirectory(prefix="turnery-benchmark-", dir="/var/tmp") as folder:
        yield Path(folder)


@contextmanager
def turnery(
    *,
    postgres: bool = False,
    workers: int | None = None,
    data: Path | None = None,
    samples: Path | None = None,
    build: Build = THIS_BUILD,
    port: int = 0,
) -> Iterator[Server]:
    """`turnery serve`. `workers` adds Redis, and `samples` a profiler that writes there."""
    with ExitStack() as stack:
        data = data or stack.enter_context(scratch())
        program = ["benchmarks.sampler", samples] if samples else ["turnery"]
        command = [build.python, "-m", *program, "serve", "--port", port, "--no-rate-limits"]
        command += ["--data", data, "--games", HERE / "games", "--workers", workers or 1]
        services = []
        for wanted, flag, start in (
            (postgres, "--database", _postgres),
            (workers, "--redis", _redis),
        ):
            if wanted:
                url, pid = stack.enter_context(start())
                command += [flag, url]
                services.append(pid)
        process, found = stack.enter_context(
            _announcing(command, r"serving at (\S+)\n", cwd=HERE.parent, env=build.environment)
        )
        yield Server("turnery", found[1], process.pid, services)


@contextmanager
def studio(game: Path) -> Iterator[str]:
    """`turnery dev`. Gives its address."""
    command = [sys.executable, "-m", "turnery", "dev", game, "--port", 0]
    with _announcing(command, r"(http://\S+)\s") as (_process, found):
        yield found[1]


@contextmanager
def boardgame(
    storage: Literal["memory", "flatfile", "postgres"], *, compress: bool = False
) -> Iterator[Server]:
    with ExitStack() as stack:
        settings: dict[str, object] = {"compress": compress}
        services = []
        if storage == "flatfile":
            settings["folder"] = str(stack.enter_context(scratch()))
        elif storage == "postgres":
            settings["postgres"], pid = stack.enter_context(_postgres())
            services.append(pid)
        command = ["node", HERE / "boardgame" / "server.js", json.dumps(settings)]
        process, found = stack.enter_context(_announcing(command, r"serving at (\S+)\n"))
        yield Server("boardgame", found[1], process.pid, services)


@contextmanager
def _announcing(
    command: Sequence[object], announcement: str, **options: Any
) -> Iterator[tuple[subprocess.Popen[str], re.Match[str]]]:
    with (
        scratch() as folder,
        (log := folder / "log").open("w") as output,
        running(command, stdout=output, stderr=output, **options) as process,
    ):
        found = wait_until_ready(process, log, lambda: re.search(announcement, log.read_text()))
        yield process, found


@contextmanager
def _postgres() -> Iterator[tuple[str, int]]:
    """An instance of its own, with default settings, so that all its CPU time can be counted."""
    initdb = shutil.which("initdb") or max(
        map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None
    )
    if initdb is None:
        raise BenchmarkError("this benchmark needs PostgreSQL's initdb on PATH")
    with scratch() as folder:
        options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        create = [initdb, "--no-sync", "--no-locale", "-EUTF8", "-Atrust", "-Upostgres", "."]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **options)
        port = free_port()
        program = Path(initdb).with_name("postgres")
        command = [program, "-D", ".", "-h", "127.0.0.1", "-p", port, "-k", folder]
        with _announcing(command, "ready to accept", **options) as (process, _found):
            try:
                yield f"postgresql://postgres@127.0.0.1:{port}/postgres", process.pid
            finally:
                process.send_signal(signal.SIGQUIT)  # its data is not worth a checkpoint


@contextmanager
def _redis() -> Iterator[tuple[str, int]]:
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with _announcing(command, "Ready to accept") as (process, _found):
        yield f"redis://127.0.0.1:{port}", process.pid
