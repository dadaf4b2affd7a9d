"""`turnery` with a sampling profiler. SIGUSR1 starts it, and SIGUSR2 writes what it counted."""

import json
import runpy
import signal
import sys
from collections import Counter
from pathlib import Path
from types import FrameType

OTHER = "Checks, locks and clocks"

# A sample counts for the first part that has a function, or a file, anywhere on its stack.
PARTS = {
    "Creating, joining, starting, watching and scoring tables": (
        *("flask/app.py", "gevent/pywsgi.py", "sockets/subscriptions.py"),
        "TableWriter._store_with_table",
    ),
    "The rules and the engine": ("Play.judge",),
    "Each viewer's view, or page and patch": ("table/feeds.py",),
    "Storing the move": ("storage/group_commit.py",),
    "Reading, encoding and sending, and the event loop": (
        *(
            "Event.__init__",
            "Connection.deliver",
            "Connection.acknowledge",
            "WebSocket._read_frames",
        ),
        *("web/payload.py", "gevent/hub.py"),
    ),
}


def part_of(frame: FrameType | None) -> str:
    stack = set()
    while frame:
        code = frame.f_code
        stack |= {code.co_qualname, "/".join(code.co_filename.rsplit("/", 2)[1:])}
        frame = frame.f_back
    return next((part for part, signs in PARTS.items() if not stack.isdisjoint(signs)), OTHER)


def main() -> None:
    counts: Counter[str] = Counter()
    output = Path(sys.argv.pop(1))
    signal.signal(signal.SIGPROF, lambda _number, frame: counts.update([part_of(frame)]))
    signal.signal(signal.SIGUSR1, lambda *_: signal.setitimer(signal.ITIMER_PROF, 0.004, 0.004))

    def write(*_: object) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)
        output.write_text(json.dumps(counts))

    signal.signal(signal.SIGUSR2, write)
    runpy.run_module("turnery", run_name="__main__")


if __name__ == "__main__":
    main()
