"""Lets games' bots think in other processes, where they cannot hold up any table but their own."""

import json
import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from turnery.bots.player import Question
from turnery.modules import GameModule

THINKING_SECONDS = 5.0
STARTING_SECONDS = 30.0
PROCESSES = 2

# Run as a script, because importing this package would load the whole storage layer.
_SCRIPT = Path(__file__).with_name("process.py")


class BotError(Exception):
    """The bot crashed or took too long."""


class _BotProcess:
    """One child process, which ends when its parent does.

    Requests are pickled, so that a bot gets the very view that it gets in tests, integer keys
    included. Each answer is a line of JSON.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: dict[str, GameModule] = {}

    def ask(self, module: GameModule, request: dict[str, Any], seconds: float) -> Any:
        if self._loaded.get(module.name, module) is not module:  # the game was reloaded
            self.stop()
        if module.name not in self._loaded:
            source = {"folder": str(module.folder), "package": module.package}
            self._ask({"game": module.name, **source}, STARTING_SECONDS)
            self._loaded[module.name] = module
        return self._ask({"game": module.name, **request}, seconds)

    def stop(self) -> None:
        process, self._process, self._loaded = self._process, None, {}
        if process:
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()

    def interrupt(self) -> None:
        if process := self._process:
            process.kill()

    def _ask(self, request: dict[str, Any], seconds: float) -> Any:
        timer = threading.Timer(seconds, self.interrupt)
        timer.daemon = True
        timer.start()
        try:
            answer = json.loads(self._exchange(pickle.dumps(request)))
        except (OSError, ValueError):
            self.stop()
            raise BotError(f"the bot's process died, or took over {seconds:g} s") from None
        finally:
            timer.cancel()
        if "error" in answer:
            raise BotError(answer["error"])
        return answer["answer"]

    def _exchange(self, request: bytes) -> bytes:
        if self._process is None:
            command = [sys.executable, "-P", str(_SCRIPT), str(os.getpid())]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        requests.write(request)
        requests.flush()
        return answers.readline()


class BotPool:
    """A few processes, each started when it is first needed."""

    def __init__(self) -> None:
        self._processes = [_BotProcess() for _ in range(PROCESSES)]
        self._idle: queue.LifoQueue[_BotProcess] = queue.LifoQueue()
        self.is_closed = False
        for process in self._processes:
            self._idle.put(process)

    def choose(self, module: GameModule, kind: str, question: Question, seconds: float) -> Any:
        """The bot's move, or None if no process came free in time."""
        request = {"kind": kind, "question": question, "seconds": seconds}
        # A process that has not yet tried this game's worlds does that first.
        return self._ask(module, request, STARTING_SECONDS if question.mask else THINKING_SECONDS)

    def is_fair(self, module: GameModule, players: int, options: dict[int, int]) -> bool | None:
        """Whether a bot may be given a mask of such a table; None if no process came free."""
        verdict = self._ask(module, {"audit": (players, options)}, STARTING_SECONDS)
        return None if verdict is None else bool(verdict)

    def _ask(self, module: GameModule, request: dict[str, Any], seconds: float) -> Any:
        try:
            process = self._idle.get(timeout=THINKING_SECONDS)
        except queue.Empty:
            return None
        try:
            return None if self.is_closed else process.ask(module, request, seconds)
        finally:
            if self.is_closed:
                process.stop()
            self._idle.put(process)

    def close(self) -> None:
        """End the processes, in mid-thought if need be."""
        self.is_closed = True
        for process in self._processes:
            process.interrupt()
        with suppress(queue.Empty):
            while True:
                self._idle.get_nowait().stop()
