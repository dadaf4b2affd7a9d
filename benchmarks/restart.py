"""Whether open pages get back in when their server restarts with little CPU."""

import json
import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from benchmarks.load import Effort
from benchmarks.processes import HERE, BenchmarkError, free_port, running
from benchmarks.report import table
from benchmarks.servers import THIS_BUILD, Build, checked_out, scratch, turnery
from turnery.site.accounts.identity import LOGIN_COOKIE

_SHARE_OF_A_CORE = 0.1
_GIVE_UP_SECONDS = 180


@contextmanager
def _starved(pid: int) -> Iterator[None]:
    over = threading.Event()

    def throttle() -> None:
        while not over.wait(0.2 * _SHARE_OF_A_CORE):
            os.kill(pid, signal.SIGSTOP)
            time.sleep(0.2 * (1 - _SHARE_OF_A_CORE))
            os.kill(pid, signal.SIGCONT)

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _measure(build: Build, tables: int) -> list[object]:
    with scratch() as data, ExitStack() as stack:
        port = free_port()
        with turnery(data=data, build=build, port=port) as server:
            wish = {"url": server.url, "source": str(build.source), "tables": tables}
            settings = json.dumps(wish | {"cookie": LOGIN_COOKIE})
            command = ["node", HERE / "driver" / "pages.js", settings]
            driver = stack.enter_context(running(command, stdout=subprocess.PIPE))
            assert driver.stdout
            reports = map(json.loads, driver.stdout)
            before = next((made for count, made in reports if count == 4 * tables), None)
        if before is None or not any(count == 0 for count, _made in reports):
            raise BenchmarkError("the pages' driver failed; its error is above")
        with turnery(data=data, build=build, port=port) as server, _starved(server.pid):
            began = time.monotonic()
            count, made = next(
                (count, made)
                for count, made in reports
                if count == 4 * tables or time.monotonic() - began > _GIVE_UP_SECONDS
            )
            return [count, round(time.monotonic() - began), made - before]


def restart(effort: Effort) -> str:
    """A restart under 500 open Hearts pages, on a tenth of a core"""
    tables = effort.sized(125)
    with checked_out(effort.baseline) as baseline:
        builds = {"baseline": baseline, "now": THIS_BUILD}
        rows = [[name, *_measure(builds[name], tables)] for name in effort.among(list(builds))]
    return table(["", f"Pages back in, of {4 * tables}", "After seconds", "Requests"], rows)
