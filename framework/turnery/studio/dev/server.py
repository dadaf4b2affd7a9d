"""Runs the studio: a thread that watches files, threads that answer, and one that plays."""

import gc
import logging
import queue
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import watchfiles
from werkzeug.serving import make_server

from turnery.modules.time_limit import Overdue
from turnery.studio.dev.app import create_app
from turnery.studio.dev.errors import StudioError
from turnery.studio.dev.workbench import Workbench
from turnery.views.assets.fonts import FONT_SUFFIXES
from turnery.views.assets.pictures import PICTURE_SUFFIXES
from turnery.views.assets.sounds import SOUND_TYPES

log = logging.getLogger(__name__)

HOST, USUAL_PORT = "127.0.0.1", 8100
# No suffix is a folder, which may be moved with all that is in it.
_WATCHED = {"", ".py", ".html", ".css", ".js", ".json", ".jsonc", ".csv", ".po"}
_WATCHED |= {*PICTURE_SUFFIXES, *FONT_SUFFIXES, *SOUND_TYPES}
_IDLE_SECONDS = 0.6  # by then the pages have fetched what a save changed
_UNWATCHED = {"tests", "build", "dist", "node_modules", "__pycache__"}


class _Jobs:
    """A game's code runs on the main thread alone: only there can an endless loop be stopped."""

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = (
            queue.SimpleQueue()
        )

    def add(self, job: Callable[[], Any]) -> Future[Any]:
        outcome: Future[Any] = Future()
        self._waiting.put((job, outcome))
        return outcome

    def run(self, job: Callable[[], Any]) -> Any:
        return self.add(job).result()

    def work(self, when_idle: Callable[[], None]) -> None:
        while True:
            try:  # waking up also lets Ctrl-C through on every system
                job, outcome = self._waiting.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                job, outcome = when_idle, Future()
            try:
                outcome.set_result(job())
            except Overdue:
                outcome.set_exception(StudioError("The game's code does not finish."))
            except Exception as error:
                outcome.set_exception(error)


def serve(bench: Workbench, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Until interrupted. Without a `port`, it takes the usual one or else any that is free."""
    jobs = _Jobs()

    def on_save(files: list[str]) -> None:
        jobs.add(partial(_reload, bench, files))

    with _listen(port) as listener, _watching(bench.folder, on_save):
        bench.reload()
        gc.freeze()  # or each save would wait while the collector goes through all the libraries
        app = create_app(bench, jobs.run)
        server = make_server(HOST, 0, app, threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        on_ready(f"http://{HOST}:{listener.getsockname()[1]}")
        with suppress(KeyboardInterrupt):
            jobs.work(when_idle=bench.finish_trial)


def _reload(bench: Workbench, files: list[str]) -> None:
    log.info("Saved: %s", ", ".join(files))
    bench.reload(files, trial_later=True)


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise StudioError(f"cannot listen on port {port}: {error.strerror}") from None


def _is_the_games(folder: Path, _change: watchfiles.Change, name: str) -> bool:
    path = Path(name).relative_to(folder)
    is_foreign = any(part.startswith(".") or part in _UNWATCHED for part in path.parts)
    return path.suffix.lower() in _WATCHED and not is_foreign


@contextmanager
def _watching(folder: Path, on_save: Callable[[list[str]], None]) -> Iterator[None]:
    """Within the block, no save is missed."""
    started, stop = threading.Event(), threading.Event()

    def watch() -> None:
        try:
            for changes in watchfiles.watch(
                folder,
                watch_filter=partial(_is_the_games, folder),
                debounce=400,
                step=40,
                rust_timeout=100,
                yield_on_timeout=True,
                stop_event=stop,
            ):
                started.set()
                if changes:
                    on_save(sorted({str(Path(name).relative_to(folder)) for _, name in changes}))
        except OSError as error:
            log.error("Saving a file will not reload the game: %s", error)
        finally:
            started.set()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    started.wait()
    try:
        yield
    finally:
        stop.set()
        watcher.join()
