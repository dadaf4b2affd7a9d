"""Tries a game's new files in a process of its own, where they cannot stall or crash the site."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any, TypedDict

from turnery.modules import GameModule, ModuleError
from turnery.storage.database import Database
from turnery.tables.preflight import try_change
from turnery.trial import Fault

IMPORT_SECONDS = 20.0
"""For the game's files to load."""
THOROUGH_SECONDS = 10.0
"""For drawing and playing every running table, rather than one of each sort."""
LONGEST_SECONDS = 300.0
_MOST_LINES = 20


class Report(TypedDict):
    """`faults` bar the reload. The version in service has the `old_faults` too."""

    faults: list[str]
    old_faults: list[str]


def refusal(fault: str) -> Report:
    return {"faults": [fault], "old_faults": []}


def run_trial(
    database: Database, game: str, package: str | None, new: Path, old: Path | None
) -> Report:
    """Try the files in `new`, where those in `old` are in service."""
    request = {
        "database": database.engine.url.render_as_string(hide_password=False),
        "game": game,
        "package": package,
        "new": str(new),
        "old": old and str(old),
        "import_seconds": IMPORT_SECONDS,
        "path": sys.path,
    }
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps(request).encode(),  # arguments would show the password to all users
            stdout=subprocess.PIPE,
            timeout=LONGEST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return refusal(f"The trial had not ended after {LONGEST_SECONDS:g} s")
    if done.returncode or not done.stdout:
        return refusal(f"The trial's process ended with status {done.returncode}: see the log")
    report: Report = json.loads(done.stdout)
    return report


def _load(request: dict[str, Any], which: str) -> GameModule:
    def interrupt(*_details: object) -> None:
        raise TimeoutError(f"still loading after {request['import_seconds']:g} s")

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, request["import_seconds"], 1)
    try:
        return GameModule(request["game"], Path(request[which]), request["package"], afresh=True)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _report(request: dict[str, Any]) -> Report:
    try:
        new = _load(request, "new")
    except ModuleError as error:
        return refusal(str(error).replace(f"{request['new']}/", ""))
    try:
        old = _load(request, "old") if request["old"] else None
    except ModuleError:
        old = None
    first: dict[Fault, tuple[str, bool]] = {}
    count: Counter[Fault] = Counter()
    for verdict, is_old in try_change(Database(request["database"]), new, old, THOROUGH_SECONDS):
        [fault], [line] = verdict.faults, verdict.lines()
        count[fault] += 1
        # A game that is out of service is better off with one faulty move than left out.
        is_old |= old is None and fault.stage == "move"
        if fault not in first or (first[fault][1] and not is_old):
            first[fault] = line, is_old
    report: Report = {"faults": [], "old_faults": []}
    for fault, (line, is_old) in first.items():
        lines = report["old_faults"] if is_old else report["faults"]
        if len(lines) < _MOST_LINES:
            lines.append(line + (f" ({count[fault]} tables)" if count[fault] > 1 else ""))
    return report


def main() -> None:
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a game prints goes to the log
    os.nice(5)
    request = json.load(sys.stdin)
    sys.path[:] = request["path"]
    print(json.dumps(_report(request)), file=answer, flush=True)
    os._exit(0)  # the game may have started threads


if __name__ == "__main__":
    main()
