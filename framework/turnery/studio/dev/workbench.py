"""What the studio holds: a game as it last loaded, one table of it, and what went wrong."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from turnery.config import ConfigError
from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Step
from turnery.modules import GameModule, load_module
from turnery.modules.records import Record
from turnery.modules.time_limit import SECONDS, Overdue, time_limit
from turnery.studio.check.findings import Finding
from turnery.studio.check.marks import misnamed_marks
from turnery.studio.check.source import Source
from turnery.studio.dev.debugging import DebugAction, debug_actions
from turnery.studio.dev.errors import StudioError
from turnery.studio.dev.machine import Edge, written_edges
from turnery.studio.dev.problems import Problem, from_error, from_text
from turnery.studio.dev.timeline import SetupCrash, Timeline, describe
from turnery.trial import Fault, Trial

log = logging.getLogger(__name__)

Opening = Callable[[GameModule], Timeline]
FAULTS = (Exception, Overdue, SystemExit)
"""All that an author's code may raise without stopping the studio."""
_TRIAL_MOVES = 20  # at a new table, on each save; `turnery check` plays whole games
_TRIAL_TITLES = {
    "load": "A file cannot be used",
    "keep its data": "Running tables would lose data",
    "start": "A new table cannot be set up",
    "render": "A page cannot be drawn",
    "move": "A move would fail",
}


@dataclass(frozen=True)
class LoadedGame:
    module: GameModule
    source: Source
    edges: list[Edge]
    debug_actions: dict[str, DebugAction]
    misnamed_marks: list[Finding]

    @classmethod
    def read(cls, folder: Path) -> "LoadedGame":
        with time_limit(SECONDS * 2):
            module = load_module(folder)
        source = Source(module)
        actions, marks = debug_actions(module.rules.game), list(misnamed_marks(source))
        return cls(module, source, written_edges(source), actions, marks)


class Workbench:
    """One thread changes it; any may wait for a change."""

    def __init__(self, folder: Path, opening: Opening, language: str = "en") -> None:
        """`opening` makes the first table, as soon as the game loads."""
        self.folder = folder
        self.game: LoadedGame | None = None
        self.timeline: Timeline | None = None
        self.language, self.theme = language, "system"
        self.prefs: dict[int, int] = {}
        self.chance = random.Random()
        self.load_problem: Problem | None = None
        self.problem: Problem | None = None
        """Why the last change failed."""
        self.trial_problems: list[Problem] = []
        """What the files last saved would break on a site."""
        self.failed_setup: Record | None = None
        """Of the last change, if it was a set-up that crashed."""
        self.notice = ""
        self.loads = 0
        self.saved_files: Sequence[str] = ()
        self.revision = self.first_revision = time.time_ns() // 1_000_000
        """Counts changes. It starts from the clock, so that a page notices a restart."""
        self.stepped = False
        """Whether the last change was one step forward, which seats can show as a move."""
        self._opening = opening
        self._due_trial: Callable[[], list[Fault]] | None = None
        self._changed = threading.Condition()

    @property
    def table(self) -> Timeline:
        if self.timeline is None:
            raise StudioError("There is no table yet.")
        return self.timeline

    def record(self) -> Record:
        """What the page saves: the set-up that has just crashed, or else the table."""
        return self.failed_setup or self.table.record()

    def wait_for_change(self, revision: int, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.revision != revision, seconds)

    def explain(self, title: str, error: BaseException) -> Problem:
        return from_error(title, error, self.folder, self.game.source if self.game else None)

    @contextmanager
    def changing(self, failure: str) -> Iterator[None]:
        """Tells the pages afterwards. An error in the game becomes a problem titled `failure`."""
        timeline, version = self.timeline, self.timeline.version if self.timeline else 0
        self.problem, self.notice = None, ""
        try:
            yield
        except (StudioError, Refusal):
            raise
        except FAULTS as error:
            self.failed_setup = error.record if isinstance(error, SetupCrash) else None
            self.problem = self.explain(failure, error)
            log.error("%s", self.problem)
        finally:
            is_same = timeline is not None and timeline is self.timeline
            if self.timeline and not ((is_same and self.table.version == version) or self.problem):
                self.failed_setup = None
            self.stepped = is_same and self.table.version == version + 1
            self._announce()

    def _announce(self) -> None:
        with self._changed:
            self.revision += 1
            self._changed.notify_all()

    def reload(self, saved_files: Sequence[str] = (), *, trial_later: bool = False) -> None:
        """Read the files again. If that fails, the game stays as it last loaded.

        With `trial_later` the save shows sooner, and `finish_trial` must follow.
        """
        with self.changing("The table fails with these files"):
            self.saved_files = saved_files
            try:
                self.game = LoadedGame.read(self.folder)
            except FAULTS as error:
                self.load_problem = from_error("The game does not load", error, self.folder)
                log.error("%s", self.load_problem)
                return
            self.load_problem = None
            self.loads += 1
            self.failed_setup = None
            old = self.timeline
            shown = old.steps[old.version - 1] if old else None
            self._due_trial = partial(self._trial, self.game.module, old, shown)
            if self.trial_problems or not trial_later:  # mended faults must not stay on the page
                self._run_trial()
            try:
                self._carry_over(self.game.module)
            except StudioError as error:
                if not saved_files:  # at the start, the command line is at fault
                    raise
                self.problem = Problem("The table cannot be opened", str(error))

    def finish_trial(self) -> None:
        if self._due_trial:
            self._run_trial()
            if self.trial_problems:
                self.stepped = False
                self._announce()

    def _run_trial(self) -> None:
        trial, self._due_trial = self._due_trial, None
        try:
            self.trial_problems = list(map(self._as_problem, trial() if trial else ()))
        except FAULTS as error:
            self.trial_problems = [self.explain("The table fails with these files", error)]

    def _trial(self, module: GameModule, old: Timeline | None, step: Step | None) -> list[Fault]:
        """The trial of a site's reload, on the position shown and on a new table like it."""
        trial = Trial(module, time_limit)
        faults = trial.files()
        try:
            if old and step and old.setup.players in module.info.players:
                with suppress(ValueError, ConfigError):  # the options may no longer allow it
                    setup = old.under(module).setup
                    found = trial.running_table(setup, step)
                    # The page says itself when the position does not load.
                    faults += [fault for fault in found if fault.stage != "load"]
                    faults += trial.new_table(setup, _TRIAL_MOVES)
        except Overdue as error:
            faults.append(Fault("move", "", error))
        return list(dict.fromkeys(faults))

    def _as_problem(self, fault: Fault) -> Problem:
        title = _TRIAL_TITLES[fault.stage]
        if fault.error is None or fault.stage == "load":
            return from_text(title, fault.text, self.folder)
        return self.explain(title, fault.error)

    def _carry_over(self, module: GameModule) -> None:
        old = self.timeline
        if old is None:
            self.open(self._opening)
            return
        if old.setup.players not in module.info.players:
            self.notice = f"The game is no longer for {old.setup.players}, so this is a new table."
            self.timeline = None
            self._opening = lambda module: Timeline.start(module, None, {}, old.setup.seed)
            self.timeline = self._opening(module)
        else:
            self.timeline = old.under(module)
            if len(old.steps) == 1 and not old.is_recorded:  # no move to lose: show the new set-up
                self.timeline = self.timeline.replayed()[0]
        self.mend()

    def open(self, opening: Opening) -> None:
        """Put another table in place of this one."""
        if self.game is None:
            raise StudioError("The game does not load.")
        self.timeline = opening(self.game.module)
        self.mend()
        self.table.retry_crashes()

    def mend(self) -> None:
        """If the position shown no longer fits the classes, come to it by its moves instead."""
        if self.table.fits_the_rules():
            return
        try:
            again, _ = self.table.replayed()
        except GameFault:
            return  # the page says why the position does not load
        if again.version == self.table.version:
            self.timeline = again
            self.notice = "The stored position no longer fits, so its moves were played again."

    def replay(self) -> None:
        """Play the table's moves again under today's rules. If one fails, stop before it."""
        old = self.table
        self.timeline, obstacle = old.replayed()
        self.notice = "The moves were played again under today's rules."
        if obstacle:
            step = old.steps[len(self.timeline.steps)]
            self.notice = f"Stopped before step {step.version}, {describe(step)}: {obstacle}"
        if isinstance(obstacle, GameFault):
            raise obstacle
