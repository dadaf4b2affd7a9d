"""The process in which bots think. It is told a seat's view, moves and mask, and no more."""

import json
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from turnery.modules import GameModule

_LONGEST_REQUEST_SECONDS = 60
_PARENT_CHECK_SECONDS = 1


def answer(request: dict[str, Any], games: dict[str, GameModule]) -> Any:
    """Load a game; or, for one that is loaded, try its worlds or choose a move."""
    if "folder" in request:
        name, folder = request["game"], Path(request["folder"])
        games[name] = GameModule(name, folder, request["package"], afresh=True)
        return None
    bots = games[request["game"]].bots
    if "audit" in request:
        return bots.audit(*request["audit"]).problem is None
    move = bots.answer(request["kind"], request["question"], random.Random(), request["seconds"])
    return {"action": move["action"], "args": move["args"]}


def end_with(parent: int) -> None:
    """Stop even in mid-thought once the parent is killed, since nobody else will see to it."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


def main() -> None:
    """Answer each request on standard input until the parent goes away."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a bot prints goes to the log
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(15)
    threading.Thread(target=end_with, args=(int(sys.argv[1]),), daemon=True).start()
    alarm = getattr(signal, "alarm", lambda seconds: None)
    games: dict[str, GameModule] = {}
    while True:
        try:
            request = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            return
        alarm(_LONGEST_REQUEST_SECONDS)  # for an orphan that is stuck in a call into C
        try:
            reply = json.dumps({"answer": answer(request, games)})
        except Exception:
            reply = json.dumps({"error": traceback.format_exc()})
        alarm(0)
        try:
            print(reply, file=answers, flush=True)
        except BrokenPipeError:
            os._exit(0)  # an orderly exit would try to send the reply again


if __name__ == "__main__":
    main()
